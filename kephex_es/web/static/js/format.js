// Numbers, dates and field values as people read them.

const NUMBER = new Intl.NumberFormat("en");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export const number = (value) => NUMBER.format(value);

export const documents = (count) => `${number(count)} document${count === 1 ? "" : "s"}`;

/** An ISO month, day or instant, to the day at most. Anything else is left as it is. */
export function date(text) {
  const [, year, month, day] = /^(\d{4})-(0[1-9]|1[0-2])(?:$|-(\d\d))/.exec(text) ?? [];
  return year ? [day && Number(day), MONTHS[month - 1], year].filter(Boolean).join(" ") : text;
}

export function fieldValue(value) {
  if (Array.isArray(value)) return value.map(fieldValue).join(", ");
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** What to call a document. A file with no title has its path as its id. */
export const nameOf = ({ id, title }) => title || id.split(/[/\\]/).pop() || id;
