// What a player is told of their key.
import { h } from "../core/dom.js";
import { linkBox } from "../screens/link-box.js";

/** @import { NoSigner, Signer } from "./key.js" */

/** @param {string} key */
export function fingerprint(key) {
  return h("code.fingerprint", { title: key }, key.slice(0, 16).replace(/.{4}(?!$)/g, "$& "));
}

/**
 * It holds a `linkBox`, so make it once.
 * @param {Signer | NoSigner} signer
 */
export function aboutKey({ key, lack }) {
  if (key === undefined)
    return h("p.unsigned", `This browser cannot sign, since ${lack}. You can play unsigned, where that is allowed.`);
  return h(
    "div.stack",
    h("p", "This browser signs your commands with the key ", fingerprint(key), "."),
    h(
      "details",
      h("summary", "The whole key"),
      h(
        "p.faint",
        "Give it to an organiser for a roster, or to anyone who checks your matches. ",
        "Each device has its own, and clearing this site’s data deletes it.",
      ),
      linkBox("Your public key", key, "Copy the key"),
    ),
  );
}

/**
 * Why this browser cannot act for a player who is bound to a key, if so, and what they can do.
 * @param {Signer | NoSigner} signer
 * @param {string | null | undefined} needed
 * @param {boolean} inTournament
 */
export function lockedOut({ key, lack }, needed, inTournament) {
  if (!needed || needed === key) return null;
  const otherwise = inTournament
    ? ["ask the organiser to replace it with ", key ? h("a", { href: "/me" }, "this browser’s key") : "another"]
    : "start another match";
  return h(
    "p.locked",
    { role: "alert" },
    ["Here your commands must be signed with the key ", fingerprint(needed), ", but this browser "],
    key ? ["has ", fingerprint(key), ". "] : `cannot sign, since ${lack}. `,
    ["Use the browser or program that has that key, or ", otherwise, "."],
  );
}
