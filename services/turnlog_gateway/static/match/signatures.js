// A player's key and receipts, on the page of a match that they sit in.
import { card, h, update } from "../core/dom.js";
import { saveReceipts } from "../signing/alarm.js";
import { keptFor } from "../signing/receipts.js";
import { Witness } from "../signing/witness.js";
import { aboutKey, lockedOut } from "../signing/words.js";
import { tournamentOf } from "./rulings.js";

const FINDINGS = { agrees: ", and the final log fits it.", disagrees: ", but the log does not fit." };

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

  finish() {
    this.#witness.finish();
  }

  #draw() {
    const { receipts = [], log } = keptFor(this.#path) ?? {};
    const version = Math.max(...receipts.map((receipt) => receipt.version));
    const held = `It keeps the server’s receipt for version ${version}`;
    const finding = log ? FINDINGS[log] : ".";
    update(
      this.#receipt,
      receipts.length > 0 && [
        h("p.receipt", held, isSecureContext ? finding : ", but cannot check it."),
        h("div", h("button", { onclick: () => saveReceipts(this.#path) }, "Download the receipt")),
      ],
    );
  }
}
