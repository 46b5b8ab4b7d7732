// Keyphrases and field values with their counts. The timeline comes in the same reply.

import { get } from "./api.js";
import { on, parse, without } from "./conditions.js";
import { byId, fill, html } from "./dom.js";
import { documents, number } from "./format.js";
import { Panel } from "./panel.js";
import { isDistinctive, linkToggling, selectionOf } from "./state.js";
import { showTimeline } from "./timeline.js";

const FETCHED = 40;
const PHRASES_SHOWN = 14;
const VALUES_SHOWN = 5;
const panel = new Panel(byId("facets"));
const unfolded = new Set();

export function showFacets(state, index) {
  const parameters = { ...selectionOf(state), size: FETCHED, distinctive: isDistinctive(state) };
  return panel.show(
    parameters,
    (signal) => load(parameters, index, signal),
    ({ facets, fields, timeline }) => {
      showTimeline(timeline, state);
      return [phraseList(facets, state), index.faceted.map((field) => valueList(field, fields[field], state))];
    },
  );
}

/** Values of one field are alternatives, so a field with a chosen value is counted as if it had none. */
async function load(parameters, index, signal) {
  const chosen = (field) => on(field, parameters.where).filter((each) => parse(each).operator === "=");
  const apart = (field) => ({
    ...parameters,
    distinctive: false,
    field,
    where: without(chosen(field), parameters.where),
  });
  const [all, ...others] = await Promise.all([
    get("facets", { ...parameters, field: index.faceted, timeline: index.timeline }, signal),
    ...index.faceted.filter((field) => chosen(field).length).map((field) => get("facets", apart(field), signal)),
  ]).catch((error) => {
    if (!signal.aborted) showTimeline(null);
    throw error;
  });
  return { ...all, fields: Object.assign(all.fields, ...others.map((other) => other.fields)) };
}

function phraseList(facets, state) {
  const rows = facets
    .filter(({ phrase }) => !state.phrase.includes(phrase))
    .map(({ phrase, count, overall }) => ({ name: phrase, count, overall, href: linkToggling("phrase", phrase) }));
  if (!rows.length) return html("p", { class: "quiet" }, isDistinctive(state) ? "None stands out." : "None here.");
  return list("", rows, PHRASES_SHOWN);
}

function valueList(field, values, state) {
  const rows = values.map(({ value, count }) => {
    const condition = `${field}=${value}`;
    return { name: value, count, href: linkToggling("where", condition), isChosen: state.where.includes(condition) };
  });
  const heading = html("div", { class: "heading" }, html("h2", {}, field));
  return rows.length > 0 && html("section", { class: "values" }, heading, list(field, rows, VALUES_SHOWN));
}

/** Rows past the first few are folded away, unless they are chosen. */
function list(key, rows, shown) {
  const most = Math.max(...rows.map(({ count }) => count));
  const element = html("ul", { class: "counts" });
  const button = html("button", { class: "unfold", type: "button", onclick: () => unfold(!unfolded.has(key)) });
  function unfold(isOpen) {
    unfolded[isOpen ? "add" : "delete"](key);
    const visible = rows.filter((row, place) => isOpen || place < shown || row.isChosen);
    const items = visible.map((row) => html("li", {}, link(row, most)));
    fill(element, items);
    button.ariaExpanded = isOpen;
    button.textContent = isOpen ? "Show fewer" : "Show more";
  }
  unfold(unfolded.has(key));
  return [element, rows.length > shown && button];
}

function link({ name, count, overall, href, isChosen }, most) {
  const title = `${name}: ${documents(count)}${overall ? ` here, of ${number(overall)} in the index` : ""}`;
  return html(
    "a",
    { href, title, "aria-current": isChosen, "--share": count / most },
    html("span", { class: "name" }, name),
    html("span", { class: "count" }, number(count), overall && html("small", {}, ` / ${number(overall)}`)),
  );
}
