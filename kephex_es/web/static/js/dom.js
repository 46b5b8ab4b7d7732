// Building elements. Strings only ever become text nodes, so a document's text cannot become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's children. Arrays are spread, and absent children left out. */
export function fill(element, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(Infinity).filter(isGiven)) content.append(child);
  element.replaceChildren(content);
  return element;
}

/** A name that starts with `on` is a listener, and one that starts with `--` is a CSS variable. */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (isGiven(value)) element.setAttribute(name, value);
  }
  return children.length ? fill(element, children) : element;
}

const isGiven = (value) => value !== false && value !== null && value !== undefined;
