// Documents over time. A click chooses one period, and a drag chooses several.

import { withArrowKeys } from "./arrows.js";
import { on, without } from "./conditions.js";
import { byId, fill, html } from "./dom.js";
import { date, documents } from "./format.js";
import { go, linkToResults } from "./state.js";

const DIGITS = { year: 4, quarter: 7, month: 7, week: 10, day: 10 }; // of an ISO date
const DAY = 86_400_000;

export function showTimeline(timeline, state) {
  byId("timeline-card").hidden = !timeline?.periods.length;
  if (!timeline?.periods.length) return;
  const { field, interval, periods } = timeline;
  const firstOf = ({ start }) => start.slice(0, DIGITS[interval]);
  const lastOf = ({ end }) => new Date(Date.parse(end) - DAY).toISOString().slice(0, DIGITS[interval]);
  const nameOf = (period) => [...new Set([firstOf(period), lastOf(period)])].map(date).join(" – ");
  const note = (text = `By ${interval}. Click or drag to narrow`) => (byId("timeline-note").textContent = text);

  function linkToSpan(from, to) {
    const [first, last] = [firstOf(periods[from]), lastOf(periods[to])];
    const span = first === last ? [`${field}=${first}`] : [`${field}>=${first}`, `${field}<=${last}`];
    return linkToResults({ where: [...without(on(field, state.where), state.where), ...span] });
  }

  const most = Math.max(...periods.map(({ count }) => count));
  const bars = periods.map((period, place) => {
    const label = `${nameOf(period)}: ${documents(period.count)}`;
    return html("a", {
      href: period.count > 0 && linkToSpan(place, place),
      draggable: "false",
      "aria-label": period.count > 0 && label,
      "--share": period.count / most,
      onpointerenter: () => note(label),
      onfocus: () => note(label),
    });
  });
  const chart = html("div", { class: "bars", "--periods": periods.length, onpointerleave: () => note() }, bars);
  onDrag(chart, bars, (from, to) => go(linkToSpan(from, to)));
  const ends = new Set([firstOf(periods[0]), lastOf(periods.at(-1))]);
  const axis = html(
    "div",
    { class: "axis" },
    [...ends].map((end) => html("span", {}, date(end))),
  );
  fill(byId("timeline"), withArrowKeys(chart), axis);
  note();
}

function onDrag(chart, bars, choose) {
  chart.onpointerdown = (press) => {
    const start = bars.indexOf(press.target);
    if (start < 0 || press.button) return;
    let [from, to] = [start, start];
    const drag = new AbortController();
    const shade = (isOn) => bars.forEach((bar, at) => bar.classList.toggle("dragged", isOn && from <= at && at <= to));

    function move({ clientX }) {
      const passed = bars.findLastIndex((bar) => bar.getBoundingClientRect().left <= clientX);
      [from, to] = [Math.min(start, Math.max(passed, 0)), Math.max(start, passed)];
      shade(true);
    }

    function end({ type }) {
      drag.abort();
      shade(false);
      if (type === "pointerup" && from < to) choose(from, to);
    }

    for (const [type, listener] of Object.entries({ pointermove: move, pointerup: end, pointercancel: end })) {
      addEventListener(type, listener, { signal: drag.signal });
    }
  };
}
