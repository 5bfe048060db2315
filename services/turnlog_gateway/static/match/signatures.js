// A player's key and receipts, on the page of a match that they sit in.
import { card, h, update } from "../core/dom.js";
import { coalesced } from "../core/timing.js";
import { saveReceipts } from "../signing/alarm.js";
import { keptFor } from "../signing/receipts.js";
import { checkLatest, checkLog } from "../signing/witness.js";
import { aboutKey, lockedOut } from "../signing/words.js";
import { tournamentOf } from "./rulings.js";

export class Signatures {
  /** Says so if the seat needs a key that this browser lacks. */
  warning = h("div");
  #receipt = h("div.stack");
  /** @type {import("../signing/records.js").Point | undefined} */
  #shown;
  #agrees = false;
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
    if (!head) return;
    this.#shown = { version: view.version, head };
    this.check();
  }

  check = coalesced(async () => {
    await checkLatest(this.#path, this.#shown);
    this.#draw();
  });

  async finish() {
    this.#agrees = await checkLog(this.#path);
    this.#draw();
  }

  #draw() {
    const { receipts = [], log } = keptFor(this.#path) ?? {};
    const version = Math.max(...receipts.map((receipt) => receipt.version));
    const held = `It keeps the server’s receipt for version ${version}`;
    const finding = log === "disagrees" ? ", but the log does not fit." : this.#agrees ? ", and the final log fits." : ".";
    update(
      this.#receipt,
      receipts.length > 0 && [
        h("p.receipt", held, isSecureContext ? finding : ", but cannot check it."),
        h("div", h("button", { onclick: () => saveReceipts(this.#path) }, "Download the receipt")),
      ],
    );
  }
}
