// The search box. Enter searches for the words; a suggestion is added to the selection as a keyphrase.

import { get } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { number } from "./format.js";
import { current, go, linkToResults } from "./state.js";

const SUGGESTIONS = 8;
const input = byId("words");
const list = byId("suggestions");
let request;
let offered = [];
let active = -1;

export function setUpSearchBox() {
  input.addEventListener("input", suggest);
  input.addEventListener("keydown", steer);
  input.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the list closes before the click
  byId("search").addEventListener("submit", (event) => {
    event.preventDefault();
    if (active >= 0) choose(offered[active].phrase);
    else go(linkToResults({ q: input.value.trim(), tab: "" }));
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  addEventListener("moved", reset);
  addEventListener("popstate", reset);
  reset();
}

function reset() {
  input.value = current().q;
  offer([]);
}

function choose(phrase) {
  go(linkToResults({ q: "", tab: "", phrase: [...new Set([...current().phrase, phrase])] }));
}

async function suggest() {
  const prefix = input.value.trim();
  if (!prefix) return offer([]);
  activate(-1);
  request?.abort();
  const { signal } = (request = new AbortController());
  const { phrase, where } = current();
  list.ariaBusy = "true";
  // Typing goes on undisturbed if this fails; the search itself reports what is wrong.
  const found = await get("suggest", { prefix, phrase, where, size: SUGGESTIONS }, signal).catch(() => []);
  if (!signal.aborted) offer(found.filter((facet) => !phrase.includes(facet.phrase)));
}

function offer(facets) {
  request?.abort();
  offered = facets;
  const option = ({ phrase, count }, place) =>
    html(
      "li",
      { id: `suggestion-${place}`, role: "option", onclick: () => choose(phrase) },
      html("span", { class: "name" }, phrase),
      html("span", { class: "count" }, number(count)),
    );
  fill(list, facets.map(option));
  list.hidden = !facets.length;
  list.ariaBusy = "false";
  input.ariaExpanded = !list.hidden;
  activate(-1);
}

function activate(place) {
  active = place;
  [...list.children].forEach((option, at) => (option.ariaSelected = at === place));
  input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
}

/** The arrow keys go round the suggestions and the typed words. */
function steer(event) {
  const step = { ArrowDown: 1, ArrowUp: offered.length }[event.key];
  if (list.hidden || event.isComposing || !(step || event.key === "Escape")) return;
  event.preventDefault();
  if (step) activate(((active + 1 + step) % (offered.length + 1)) - 1);
  else offer([]);
}
