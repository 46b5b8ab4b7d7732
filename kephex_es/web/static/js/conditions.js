// Conditions on fields, written as the API takes them: `section=energy`, `date>=2021-04`.

export const OPERATORS = { "=": "is", "!=": "is not", ">=": "≥", "<=": "≤", ">": ">", "<": "<" };

export function parse(condition) {
  const [, field = condition, operator = "=", value = ""] = /^(.+?)(>=|<=|!=|=|>|<)(.*)$/s.exec(condition) ?? [];
  return { field, operator, value };
}

export const on = (field, conditions) => conditions.filter((condition) => parse(condition).field === field);

export const without = (unwanted, conditions) => conditions.filter((condition) => !unwanted.includes(condition));
