// The selection, as chips that remove their part of it.

import { OPERATORS, on, parse, without } from "./conditions.js";
import { byId, fill, html } from "./dom.js";
import { date } from "./format.js";
import { linkToggling, linkToResults } from "./state.js";

export function showChips(state, index) {
  const period = periodOf(on(index.timeline, state.where));
  const chips = [
    state.q && chip("", `“${state.q}”`, linkToResults({ q: "" })),
    ...state.phrase.map((phrase) => chip("", phrase, linkToggling("phrase", phrase))),
    ...without(period, state.where).map(conditionChip),
    period.length &&
      chip(
        index.timeline,
        period.map((condition) => date(parse(condition).value)).join(" – "),
        linkToResults({ where: without(period, state.where) }),
      ),
  ].filter(Boolean);
  const clear = html("a", { class: "clear", href: linkToResults({ q: "", phrase: [], where: [] }) }, "Clear all");
  fill(byId("chips"), chips, chips.length > 1 && html("li", {}, clear));
}

/** The conditions, if they are a first and a last date. */
const periodOf = (conditions) => (conditions.map((each) => parse(each).operator).join() === ">=,<=" ? conditions : []);

function conditionChip(condition) {
  const { field, operator, value } = parse(condition);
  const label = operator === "=" ? field : `${field} ${OPERATORS[operator]}`;
  return chip(label, date(value), linkToggling("where", condition));
}

function chip(label, value, href) {
  const attributes = { class: "chip", href, "aria-label": `Remove ${label} ${value}` };
  return html("li", {}, html("a", attributes, label && html("small", {}, label), html("span", {}, value)));
}
