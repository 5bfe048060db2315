// What the players of a finished match are offered.
import { send } from "../core/commands.js";
import { h, update } from "../core/dom.js";
import { get } from "../core/http.js";
import { poll, refused } from "../screens/parts.js";
import { rematch } from "../screens/seating.js";

/** @import { View } from "../core/views.js" */

/**
 * @param {View} old
 * @param {string} me
 */
export function rematchButtons(old, me) {
  const element = h("div.choices");
  /** @type {View | undefined} */
  let offer;
  let [busy, refusal] = [false, ""];

  async function look() {
    /** @type {{matches: View[]}} */
    const { matches } = await get("/v1/matches", { query: { game: old.game, player: me, status: "lobby" } });
    offer = matches.find(({ labels, awaiting }) => labels?.rematch_of === old.match_id && awaiting?.includes(me));
    draw();
  }

  /** @param {() => Promise<unknown>} sending */
  async function attempt(sending) {
    if (busy) return;
    [busy, refusal] = [true, ""];
    await sending().catch((error) => {
      refusal = refused(error).message;
    });
    busy = false;
    await look();
  }

  function draw() {
    const id = offer?.match_id;
    const decline = () => attempt(() => send(old.game, id ?? "", { type: "leave", decline: true }));
    update(
      element,
      h(
        id ? "button.primary" : "button",
        { onclick: () => attempt(() => rematch(old, me)) },
        id ? "Accept the rematch" : "Rematch",
      ),
      id && h("button", { onclick: decline }, "Decline"),
      refusal && h("p.refusal", { role: "alert" }, refusal),
    );
  }

  draw();
  look();
  poll(look);
  return element;
}
