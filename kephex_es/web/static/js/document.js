// One document, beside those related to it.

import { get } from "./api.js";
import { byId, html } from "./dom.js";
import { date, fieldValue, nameOf } from "./format.js";
import { keyphrasesAndText, marked } from "./marked-text.js";
import { Panel } from "./panel.js";
import { relativeList } from "./relatives.js";

const RELATIVES = 8;
const LONGEST_VALUE = 2000;
const article = new Panel(byId("article"));
const related = new Panel(byId("related"));

export function showDocument({ id }, index) {
  return Promise.all([
    article.show(
      id,
      (signal) => get("document", { id }, signal),
      (reply) => draw(reply, index),
    ),
    related.show(id, (signal) => get("related", { id, size: RELATIVES }, signal), relativeList),
  ]);
}

function draw(reply, index) {
  const stored = reply.document;
  document.title = `${nameOf(stored)} · ${index.name}`;
  const facts = [date(fieldValue(stored.fields[index.timeline])), fieldValue(stored.fields[index.faceted[0]])];
  const fields = Object.entries({ id: stored.id, ...stored.fields }).map(([name, value]) => [name, fieldValue(value)]);
  return [
    html("h1", { dir: "auto" }, stored.title ? marked(stored.title, reply.title_marks) : nameOf(stored)),
    html("p", { class: "facts" }, facts.filter(Boolean).join(" · ")),
    keyphrasesAndText(reply),
    html(
      "dl",
      {},
      fields.filter(([, value]) => value).map(([name, value]) => [html("dt", {}, name), definition(value)]),
    ),
  ];
}

/** Only a web address becomes a link. */
function definition(value) {
  if (/^https?:\/\/\S+$/i.test(value)) return html("dd", {}, html("a", { href: value, rel: "noreferrer" }, value));
  return html("dd", {}, value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value);
}
