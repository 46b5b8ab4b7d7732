// The list of documents, a page at a time.

import { get } from "./api.js";
import { byId, html } from "./dom.js";
import { date, documents, fieldValue, nameOf, number } from "./format.js";
import { Panel } from "./panel.js";
import { isNarrowed, linkTo, linkToDocument, linkToggling, selectionOf } from "./state.js";

const PAGE_SIZE = 10;
const LAST_PAGE = 1000; // the engine pages through 10,000 results
const PHRASES_SHOWN = 4;
const panel = new Panel(byId("results"));

export function showResults(state, index) {
  const page = Math.min(Math.max(parseInt(state.page) || 1, 1), LAST_PAGE);
  const field = [index.timeline, index.faceted[0]];
  const parameters = { ...selectionOf(state), field, size: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
  const load = (signal) =>
    get("search", parameters, signal).catch((error) => {
      if (!signal.aborted) byId("total").textContent = "No results";
      throw error;
    });
  return panel.show(parameters, load, ({ total, hits }) => {
    byId("total").textContent = documents(total);
    if (!hits.length) return nothing(state, total);
    return [
      html(
        "ol",
        { class: "hits" },
        hits.map((hit) => item(hit, state, index)),
      ),
      pager(page, total),
    ];
  });
}

function item(hit, state, index) {
  const facts = [date(fieldValue(hit.fields[index.timeline])), fieldValue(hit.fields[index.faceted[0]])];
  const title = hit.title ? highlighted(hit.title_segments) : nameOf(hit);
  const tag = (phrase) =>
    html(
      "a",
      { class: "tag", href: linkToggling("phrase", phrase), "aria-current": state.phrase.includes(phrase) },
      phrase,
    );
  return html(
    "li",
    {},
    html("h3", { dir: "auto" }, html("a", { href: linkToDocument(hit.id) }, title)),
    html("p", { class: "facts" }, facts.filter(Boolean).join(" · ")),
    html("p", { class: "snippet", dir: "auto" }, highlighted(hit.snippet)),
    html("div", { class: "tags" }, hit.phrases.slice(0, PHRASES_SHOWN).map(tag)),
  );
}

/** Matches with only a space between them are marked as one. */
function highlighted(segments) {
  const parts = [];
  segments.forEach(({ text, match }, place) => {
    const isMarked = match || (text === " " && segments[place - 1]?.match && segments[place + 1]?.match);
    if (isMarked && parts.at(-1) instanceof Element) parts.at(-1).append(text);
    else parts.push(isMarked ? html("mark", {}, text) : text);
  });
  return parts;
}

function pager(page, total) {
  const pages = Math.min(Math.ceil(total / PAGE_SIZE), LAST_PAGE);
  const step = (name, to) =>
    html("a", { class: "button", href: to >= 1 && to <= pages && linkTo({ page: to > 1 && to }) }, name);
  const place = html("span", {}, `Page ${number(page)} of ${number(pages)}`);
  const attributes = { class: "pager", "aria-label": "Pages" };
  return pages > 1 && html("nav", attributes, step("Previous", page - 1), place, step("Next", page + 1));
}

const notice = (title, ...advice) => html("div", { class: "notice" }, html("strong", {}, title), advice);

function nothing(state, total) {
  if (total) return notice("This page is past the end", html("a", { href: linkTo({ page: "" }) }, "Go to the first"));
  if (!isNarrowed(state)) return notice("This index is empty", html("p", {}, "Add documents with kephex index."));
  const startOver = html("a", { class: "button", href: "?" }, "Show all documents");
  return notice("Nothing matches", html("p", {}, "Try fewer words, or remove a part of the selection."), startOver);
}
