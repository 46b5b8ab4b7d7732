// A list of related documents, each with what it shares.

import { html } from "./dom.js";
import { nameOf } from "./format.js";
import { lighting } from "./marked-text.js";
import { linkToDocument } from "./state.js";

const PHRASES_SHOWN = 4;

export function relativeList(relatives) {
  if (!relatives.length) return html("p", { class: "quiet" }, "No document has enough in common with this text.");
  return html(
    "ol",
    { class: "relatives" },
    relatives.map((relative) => item(relative, relatives[0].score)),
  );
}

function item(relative, best) {
  const { id, score, shared, words, copies } = relative;
  const facts = [
    shared.length < 2 && words.length && `Words in common: ${words.join(", ")}`,
    copies.length && `${copies.length} near-${copies.length === 1 ? "copy" : "copies"}`,
  ];
  return html(
    "li",
    lighting(shared),
    html("span", { class: "meter", title: `Score ${score.toFixed(1)}`, "--share": score / best }),
    html("h3", { dir: "auto" }, html("a", { href: linkToDocument(id) }, nameOf(relative))),
    html(
      "div",
      { class: "tags" },
      shared.slice(0, PHRASES_SHOWN).map((phrase) => html("span", { class: "tag" }, phrase)),
    ),
    html("p", { class: "facts" }, facts.filter(Boolean).join(" · ")),
  );
}
