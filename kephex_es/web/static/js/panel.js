// A part of the page that loads on its own, with its loading and error states.

import { Refusal } from "./api.js";
import { fill, html } from "./dom.js";

const NOTICEABLE = 250; // milliseconds

export class Panel {
  #element;
  #key;
  #request;
  #timer;

  constructor(element) {
    this.#element = element;
  }

  /**
   * Show what `draw` makes of what `load` fetches. A later call cancels an earlier one.
   * Nothing is fetched again while `key` stays the same, but links are drawn anew, since they carry the state.
   */
  async show(key, load, draw) {
    if (JSON.stringify(key) !== this.#key) {
      this.#request?.controller.abort();
      const controller = new AbortController();
      this.#key = JSON.stringify(key);
      this.#request = { controller, reply: load(controller.signal) };
    }
    const request = this.#request;
    this.#setBusy(true);
    try {
      const data = await request.reply;
      if (request === this.#request) fill(this.#element, draw(data));
    } catch (error) {
      if (request === this.#request) this.#fail(error);
    }
    if (request === this.#request) this.#setBusy(false);
  }

  #setBusy(isBusy) {
    this.#element.ariaBusy = isBusy;
    clearTimeout(this.#timer);
    if (isBusy) this.#timer = setTimeout(() => this.#element.classList.add("slow"), NOTICEABLE);
    else this.#element.classList.remove("slow");
  }

  #fail(error) {
    this.#key = undefined;
    const retry = html("button", { type: "button", onclick: () => dispatchEvent(new Event("retry")) }, "Try again");
    const content = [html("p", {}, error.message), !(error instanceof Refusal) && retry];
    fill(this.#element, html("div", { class: "notice failure", role: "alert" }, content));
  }
}
