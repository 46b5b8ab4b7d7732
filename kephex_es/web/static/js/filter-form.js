// The form that adds a condition on any field.

import { OPERATORS } from "./conditions.js";
import { byId, fill, html } from "./dom.js";
import { current, go, linkToResults } from "./state.js";

const EXAMPLES = { keyword: "Value", number: "Number", date: "2021-04-05", boolean: "true or false" };

export function setUpFilterForm(fields) {
  byId("more-filters").hidden = !fields.length;
  const form = byId("filter");
  const { field, operator, value } = form.elements;
  fill(
    field,
    [...new Set(fields.map(({ name }) => name))].map((name) => html("option", { value: name }, name)),
  );

  field.onchange = () => {
    const kinds = fields.filter(({ name }) => name === field.value).map(({ kind }) => kind);
    const isOrdered = kinds.includes("number") || kinds.includes("date");
    const offered = Object.entries(OPERATORS).slice(0, isOrdered ? undefined : 2);
    fill(
      operator,
      offered.map(([sign, name]) => html("option", { value: sign }, name)),
    );
    value.placeholder = EXAMPLES[kinds[0]] ?? "";
  };
  field.onchange();

  form.onsubmit = (event) => {
    event.preventDefault();
    go(linkToResults({ where: [...current().where, `${field.value}${operator.value}${value.value}`] }));
    value.value = "";
  };
}
