// A text with its keyphrases marked, and the list of those keyphrases.

import { html } from "./dom.js";
import { linkToResults } from "./state.js";

/** The server's offsets count code points, and a JavaScript string counts UTF-16 units. */
export function marked(text, marks) {
  const points = [...text];
  const slice = (start, end) => points.slice(start, end).join("");
  const parts = marks.map(({ start, end, phrase }, place) => [
    slice(marks[place - 1]?.end ?? 0, start),
    html("mark", { "data-phrase": phrase }, slice(start, end)),
  ]);
  return [parts, slice(marks.at(-1)?.end ?? 0)];
}

export function keyphrasesAndText({ document: { keyphrases, text }, text_marks }) {
  const tag = ({ phrase, score }) =>
    html(
      "a",
      {
        class: "tag scored",
        href: linkToResults({ q: "", phrase: [phrase], where: [], tab: "" }),
        title: `Score ${score.toFixed(2)}. Show the documents with this keyphrase`,
        "--share": score / keyphrases[0].score,
        ...lighting([phrase]),
      },
      phrase,
    );
  return [
    keyphrases.length
      ? html("nav", { class: "tags keyphrases", "aria-label": "Keyphrases" }, keyphrases.map(tag))
      : html("p", { class: "quiet keyphrases" }, "This text has no keyphrases."),
    html("div", { class: "text", dir: "auto" }, marked(text, text_marks)),
  ];
}

/** Listeners that light up these phrases in the text, while their element is pointed at or has the focus. */
export function lighting(phrases) {
  const light = (isOn) => () => {
    for (const mark of document.querySelectorAll("mark[data-phrase]")) {
      mark.classList.toggle("lit", isOn && phrases.includes(mark.dataset.phrase));
    }
  };
  return {
    onpointerenter: light(true),
    onfocusin: light(true),
    onpointerleave: light(false),
    onfocusout: light(false),
  };
}
