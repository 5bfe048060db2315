// In one's own lobby: links with which newcomers sign up and take its open seats.
import { pathOf } from "../../core/commands.js";
import { h, update } from "../../core/dom.js";
import { get, once, Refused } from "../../core/http.js";
import { linkBox } from "../link-box.js";
import { Errands } from "./errands.js";

/**
 * It stays empty for a player who may invite nobody.
 * @param {import("../../core/views.js").View} view
 */
export function friends({ game, match_id: matchId }) {
  const path = `${pathOf(game, matchId)}/invitations`;
  const element = h("div.stack.friends", { "data-key": "friends" });
  const errands = new Errands(draw);
  /** @type {HTMLElement[]} */
  let links = [];
  /** Perhaps from an earlier visit: a link is shown only once. */
  let given = false;

  async function invite() {
    const { url } = await once(path, { body: {} }).catch((error) => {
      given ||= error instanceof Refused && error.code === "no_open_seat";
      throw error;
    });
    links.push(linkBox("Link for one newcomer", url));
    given = true;
  }

  async function withdraw() {
    await once(path, { method: "DELETE" });
    [links, given] = [[], false];
  }

  function draw() {
    update(
      element,
      h(
        "div.choices",
        h("button", { onclick: () => errands.run(invite) }, "Invite a newcomer"),
        given && h("button", { onclick: () => errands.run(withdraw) }, "Withdraw unused links"),
      ),
      errands.refusal(),
      links,
    );
  }

  get("/v1/me").then((me) => me.friends && draw());
  return element;
}
