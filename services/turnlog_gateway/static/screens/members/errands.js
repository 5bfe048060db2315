// Runs a screen's requests one at a time, and keeps the last refusal to show.
import { h } from "../../core/dom.js";
import { refused } from "../parts.js";

export class Errands {
  busy = false;
  #refusal = "";
  #draw;

  /** @param {() => unknown} draw Called as each begins and ends. */
  constructor(draw) {
    this.#draw = draw;
  }

  /** @param {() => Promise<unknown>} deed */
  async run(deed) {
    if (this.busy) return;
    [this.busy, this.#refusal] = [true, ""];
    this.#draw();
    await deed().catch((error) => {
      this.#refusal = refused(error).message;
    });
    this.busy = false;
    this.#draw();
  }

  refusal() {
    return h("p.refusal", { role: "alert", "data-key": "refusal" }, this.#refusal || null);
  }
}
