// Requests to the JSON API. A failure is an Error whose message can be shown.

import { queryString } from "./state.js";

export const get = (endpoint, parameters, signal) => send(`api/${endpoint}${queryString(parameters)}`, { signal });

export const post = (endpoint, body, signal) =>
  send(`api/${endpoint}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

async function send(address, options) {
  const reply = await fetch(address, options).catch(() => {
    throw new Error("The explorer's server does not answer. Is kephex serve still running?");
  });
  if (reply.ok) return reply.json();
  const problem = await reply.json().catch(() => ({}));
  throw new Error(problem.error ?? `The server failed with status ${reply.status}.`);
}
