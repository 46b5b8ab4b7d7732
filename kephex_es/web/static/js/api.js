// Requests to the JSON API. A failure is an Error whose message can be shown.

import { queryString } from "./state.js";

/** A failure that trying again would not mend. */
export class Refusal extends Error {}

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
  if (reply.status === 413) throw new Refusal("This text is too long. Try a part of it.");
  const { error = `The server failed with status ${reply.status}.` } = await reply.json().catch(() => ({}));
  throw reply.status < 500 ? new Refusal(error) : new Error(error);
}
