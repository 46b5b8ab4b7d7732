// A pasted text's keyphrases and nearest documents. The text stays out of the URL, and so out of the history.

import { post } from "./api.js";
import { byId, fill } from "./dom.js";
import { keyphrasesAndText } from "./marked-text.js";
import { Panel } from "./panel.js";
import { relativeList } from "./relatives.js";

const panel = new Panel(byId("analysis"));
let text = "";
let isWarm = false;

export function setUpPaste() {
  const form = byId("paste-form");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    text = byId("pasted").value.toWellFormed();
    analyse();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

export function showPaste(state, index) {
  document.title = `Try a text · ${index.name}`;
  // The server loads its model for the first text, which takes seconds that are best spent before anyone waits.
  if (!isWarm) post("analyse", { text: "warm" }).catch(() => {});
  isWarm = true;
  return text && analyse();
}

function analyse() {
  const load = (signal) => {
    fill(byId("nearest"));
    return post("analyse", { text }, signal);
  };
  return panel.show(text, load, (analysis) => {
    fill(byId("nearest"), relativeList(analysis.related));
    return keyphrasesAndText(analysis);
  });
}
