// The selection's leading keyphrases as a network: sized by count, coloured by community.

import { get } from "./api.js";
import { withArrowKeys } from "./arrows.js";
import { byId, fill, html, svg } from "./dom.js";
import { documents } from "./format.js";
import { Panel } from "./panel.js";
import { place } from "./placement.js";
import { current, isDistinctive, linkToggling, selectionOf } from "./state.js";

const PHRASES = 36;
const COLOURS = 8;
const LONGEST_LABEL = 34;
const MARGIN = 9;
const frame = byId("map");
const panel = new Panel(frame);
const FONT = getComputedStyle(frame).fontFamily;
const ruler = document.createElement("canvas").getContext("2d");
let area = { width: 0, height: 0 };
let drawn;

export function showMap(state) {
  const parameters = { ...selectionOf(state), size: PHRASES, distinctive: isDistinctive(state) };
  return panel.show(parameters, (signal) => get("map", parameters, signal), draw);
}

new ResizeObserver(([{ contentRect }]) => {
  if (!contentRect.width || frame.querySelector(".notice")) return;
  area = contentRect;
  if (drawn) fill(frame, draw(drawn));
}).observe(frame);

function draw(topics) {
  drawn = topics;
  if (!topics.phrases.length) return html("p", { class: "notice" }, "No phrases to map.");
  const { width, height } = area;
  const spots = new Map(place(boxesOf(topics, width < height), area).map((spot) => [spot.phrase, spot]));
  const links = topics.links
    .filter(({ source, target }) => spots.has(source) && spots.has(target))
    .map((link) => ({ ...link, element: line(spots.get(link.source), spots.get(link.target), link.strength) }));
  const nodes = new Map([...spots].map(([phrase, spot]) => [phrase, node(spot)]));
  const chart = svg(
    "svg",
    { width, height },
    links.map(({ element }) => element),
    [...nodes.values()],
  );

  function spotlight(phrase) {
    const near = links.filter(({ source, target }) => source === phrase || target === phrase);
    const lit = new Set(near.flatMap(({ element, source, target }) => [element, nodes.get(source), nodes.get(target)]));
    lit.add(nodes.get(phrase));
    for (const element of chart.children) element.classList.toggle("dim", phrase !== null && !lit.has(element));
  }

  for (const [phrase, element] of nodes) {
    element.onpointermove = element.onfocus = () => spotlight(phrase);
    element.onpointerleave = element.onblur = () => spotlight(null);
  }
  return withArrowKeys(chart);
}

/** A chosen phrase is in every document, so it does not set the scale. A few phrases keep to the middle. */
function boxesOf({ phrases, links }, isUpright) {
  const chosen = current().phrase;
  const linked = new Set(links.flatMap(({ source, target }) => [source, target]));
  const most = Math.max(3, ...phrases.filter(({ phrase }) => !chosen.includes(phrase)).map(({ count }) => count));
  const spread = (share) => 0.5 + (share - 0.5) * Math.min(1, Math.sqrt(phrases.length / 20));
  return phrases.map(({ phrase, count, community, x, y }) => {
    const weight = Math.min(count / most, 1);
    const [radius, size] = [3 + 11 * weight ** 0.7, 11 + 3 * weight];
    const letters = [...phrase];
    const label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : phrase;
    ruler.font = `500 ${size}px ${FONT}`;
    return {
      phrase,
      count,
      label,
      radius,
      size,
      isChosen: chosen.includes(phrase),
      colour: linked.has(phrase) && community < COLOURS ? `var(--community-${community})` : "var(--faint)",
      x: spread(isUpright ? y : x),
      y: spread(isUpright ? x : y),
      width: Math.max(ruler.measureText(label).width, 2 * radius) + MARGIN,
      height: 2 * radius + size + MARGIN,
    };
  });
}

/** The dot stands above its label. */
const dotOf = ({ x, y, size }) => [x, y - size / 2 - 1];

function node(spot) {
  const [x, y] = dotOf(spot);
  const width = spot.width - MARGIN / 2;
  return svg(
    "a",
    { href: linkToggling("phrase", spot.phrase), "aria-current": spot.isChosen, "--colour": spot.colour },
    svg("title", {}, `${spot.phrase}: ${documents(spot.count)}`),
    svg("rect", { x: x - width / 2, y: y + spot.radius + 2, width, height: spot.size + 2, rx: 4 }),
    svg("circle", { cx: x, cy: y, r: spot.radius }),
    svg("text", { x, y: y + spot.radius + spot.size + 1, "font-size": spot.size }, spot.label),
  );
}

function line(from, to, strength) {
  const [[x1, y1], [x2, y2]] = [dotOf(from), dotOf(to)];
  const bend = [(x1 + x2) / 2 + (y2 - y1) / 10, (y1 + y2) / 2 - (x2 - x1) / 10];
  const isInner = from.colour === to.colour;
  return svg("path", {
    d: `M${x1},${y1} Q${bend} ${x2},${y2}`,
    class: isInner ? "inner" : "outer",
    "stroke-width": 0.8 + 2 * strength,
    "--colour": isInner ? from.colour : "var(--faint)",
  });
}
