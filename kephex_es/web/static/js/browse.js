// The main view: results, facets, map and timeline of the current selection.

import { showChips } from "./chips.js";
import { byId, fill, html } from "./dom.js";
import { showFacets } from "./facets.js";
import { showMap } from "./map.js";
import { showResults } from "./results.js";
import { isDistinctive, isNarrowed, linkTo } from "./state.js";

const TABS = { "": "Documents", refine: "Refine", charts: "Map" };

export function showBrowse(state, index) {
  document.title = [state.q, ...state.phrase, index.name].filter(Boolean).join(" · ");
  showChips(state, index);
  showTabs(state);
  showOrder(state);
  return Promise.all([showResults(state, index), showFacets(state, index), showMap(state)]);
}

/** A narrow screen shows one of the three columns at a time. */
function showTabs(state) {
  const chosen = Object.hasOwn(TABS, state.tab) ? state.tab : "";
  byId("browse").dataset.tab = chosen;
  fill(
    byId("tabs"),
    Object.entries(TABS).map(([tab, name]) => choice(name, { tab }, tab === chosen)),
  );
}

function showOrder(state) {
  const why = "What sets a selection apart from the whole. Search or choose a phrase first.";
  fill(
    byId("order"),
    choice("Frequent", { order: "" }, !isDistinctive(state)),
    isNarrowed(state)
      ? choice("Distinctive", { order: "distinctive" }, isDistinctive(state))
      : html("a", { role: "link", "aria-disabled": "true", title: why }, "Distinctive"),
  );
}

const choice = (name, changes, isChosen) => html("a", { href: linkTo(changes), "aria-current": isChosen }, name);
