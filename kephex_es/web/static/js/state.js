// The page's state, which lives in its URL and nowhere else.

const SINGLE = ["q", "order", "page", "tab", "view", "id"];
const REPEATED = ["phrase", "where"];

export function current() {
  const parameters = new URLSearchParams(location.search);
  return Object.fromEntries([
    ...SINGLE.map((name) => [name, parameters.get(name) ?? ""]),
    ...REPEATED.map((name) => [name, [...new Set(parameters.getAll(name))]]),
  ]);
}

/** Arrays become repeated parameters, and empty values are left out. */
export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return `?${new URLSearchParams(pairs.filter(([, value]) => value || value === 0))}`;
}

/** The address of this page with some changes. */
export const linkTo = (changes) => queryString({ ...current(), ...changes });

/** The address of the first page of results for a changed selection. */
export const linkToResults = (changes) => linkTo({ page: "", view: "", id: "", ...changes });

export const linkToDocument = (id) => linkTo({ view: "", id });

/** The address with `value` added to the selection's phrases or conditions, or taken out if it is there. */
export function linkToggling(name, value) {
  const values = current()[name];
  const others = values.filter((each) => each !== value);
  return linkToResults({ [name]: others.length < values.length ? others : [...values, value] });
}

export const selectionOf = ({ q, phrase, where }) => ({ q, phrase, where });

export const isNarrowed = ({ q, phrase, where }) => Boolean(q || phrase.length || where.length);

export const isDistinctive = (state) => state.order === "distinctive" && isNarrowed(state);

export function go(address) {
  if (address !== (location.search || "?")) history.pushState(null, "", address === "?" ? location.pathname : address);
  dispatchEvent(new Event("moved"));
}

/** Follow the page's own links without loading it anew. */
export function captureLinks() {
  addEventListener("click", (event) => {
    const address = event.target.closest("a[href^='?']")?.getAttribute("href");
    if (!address || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(address);
  });
}
