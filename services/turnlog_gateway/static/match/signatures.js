// A player's key and receipts, on the page of a match that they sit in.
import { card, h, update } from "../core/dom.js";
import { saveReceipts } from "../signing/alarm.js";
import { keptFor, latestOf } from "../signing/receipts.js";
import { Witness } from "../signing/witness.js";
import { aboutKey, lockedOut } from "../signing/words.js";
import { tournamentOf } from "./rulings.js";

export class Signatures {
  /** Says so if the seat needs a key that this browser lacks. */
  warning = h("div");
  #receipt = h("div.stack");
  #witness;
  #path;
  #me;
  #signer;

  /**
   * @param {string} path
   * @param {string} me
   * @param {Awaited<ReturnType<typeof import("../signing/key.js").ownSigner>>} signer
   */
  constructor(path, me, signer) {
    this.#path = path;
    this.#me = me;
    this.#witness = new Witness(path, () => this.#draw());
    this.#signer = signer;
    this.element = card("Your signature", aboutKey(signer), this.#receipt);
    this.element.classList.add("signature");
    this.element.hidden = true;
  }

  /** @param {import("../replay/types.js").Scene} scene */
  show({ view, head }) {
    const seat = view.players.indexOf(this.#me);
    if (seat >= 0) this.element.hidden = false;
    update(this.warning, head && lockedOut(this.#signer, view.keys?.[seat], Boolean(tournamentOf(view))));
    if (head) this.#witness.see({ version: view.version, head });
  }

  /** Checks the final log, and gives the receipts that it must fit. */
  async finish() {
    await this.#witness.finish();
    return keptFor(this.#path)?.receipts;
  }

  #draw() {
    const kept = keptFor(this.#path);
    update(
      this.#receipt,
      kept && [
        h("p.receipt", inWords(kept)),
        h("div", h("button", { onclick: () => saveReceipts(this.#path) }, "Download the receipt")),
      ],
    );
  }
}

/** @param {import("../signing/receipts.js").Kept} kept */
function inWords({ receipts, log }) {
  const held = `It keeps the server’s receipt for version ${latestOf(receipts)}`;
  if (!isSecureContext) return `${held}, but cannot check it.`;
  if (log === "disagrees") return `${held}, and any that the log contradicts.`;
  return log === "agrees" ? `${held}, and the final log fits it.` : `${held}.`;
}
