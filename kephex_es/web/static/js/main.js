// Starts the page, and shows the view that the URL names.

import { get } from "./api.js";
import { showBrowse } from "./browse.js";
import { showDocument } from "./document.js";
import { byId } from "./dom.js";
import { setUpFilterForm } from "./filter-form.js";
import { Panel } from "./panel.js";
import { setUpPaste, showPaste } from "./paste.js";
import { setUpSearchBox } from "./search-box.js";
import { captureLinks, current, linkTo } from "./state.js";

const VIEWS = { browse: showBrowse, document: showDocument, paste: showPaste };
const start = new Panel(byId("start"));
let index;

function adopt(overview) {
  index = overview;
  byId("index-name").textContent = index.name;
  setUpFilterForm(index.fields);
}

/** Returns the view's element. */
async function render() {
  if (!index) await start.show("index", (signal) => get("index", {}, signal), adopt);
  if (!index) return null;
  const state = current();
  const view = state.id ? "document" : state.view === "paste" ? "paste" : "browse";
  for (const name of Object.keys(VIEWS)) byId(name).hidden = name !== view;
  byId("to-browse").ariaCurrent = view === "paste" ? null : "page";
  byId("to-paste").ariaCurrent = view === "paste" ? "page" : null;
  byId("to-browse").href = byId("back").href = linkTo({ view: "", id: "" });
  byId("to-paste").href = linkTo({ view: "paste", id: "" });
  await VIEWS[view](state, index);
  return byId(view);
}

/** After a step forward: start at the top, and keep the keyboard's place if what it was on has gone. */
async function arrive() {
  scrollTo(0, 0);
  const view = await render();
  if (document.activeElement === document.body || !document.activeElement.checkVisibility()) {
    view?.querySelector("[tabindex='-1'], textarea").focus({ preventScroll: true });
  }
}

captureLinks();
setUpSearchBox();
setUpPaste();
addEventListener("moved", arrive);
addEventListener("popstate", render);
addEventListener("retry", render);
render();
