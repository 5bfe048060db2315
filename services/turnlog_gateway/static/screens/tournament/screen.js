// A tournament's page. This file keeps it up to date; each part is drawn by a file of its own.
import { pathOf, send } from "../../core/commands.js";
import { h, update } from "../../core/dom.js";
import { get } from "../../core/http.js";
import { watch } from "../../core/live.js";
import { coalesced, pause } from "../../core/timing.js";
import { isOver } from "../../core/views.js";
import { ownSigner } from "../../signing/key.js";
import { Witness } from "../../signing/witness.js";
import { download } from "../download.js";
import { getGames } from "../games.js";
import { poll, refused } from "../parts.js";
import { entry, keyNote, maySignUp } from "./entry.js";
import { heading } from "./heading.js";
import { keys } from "./keys.js";
import { cupOf, openTables } from "./model.js";
import { brackets, rounds } from "./rounds.js";
import { rulings } from "./rulings.js";
import { entrants, standings } from "./standings.js";

/** Between reads of the view, which grows with the field. */
const REST_MS = 300;

/** @type {import("../../main.js").Screen} */
export async function open(main, me, id) {
  const path = pathOf("tournaments", id);
  const [first, firstLive, games] = await Promise.all([get(path), get(`${path}/live`), getGames()]);
  let cup = cupOf(first, firstLive, me);
  const signer = me !== null && cup.settings.signed ? await ownSigner() : null;
  const witness = me === null ? null : new Witness(path);
  /** @type {boolean | null} */
  let welcome = null;
  let refusal = "";
  /** The labels of the deeds under way.
   * @type {Set<string>} */
  const busy = new Set();

  function draw() {
    const { view, settings } = cup;
    const getBundle = () => attempt("The download", () => download(`${path}/bundle`, `${id}.bundle.jsonl`));
    document.title = settings.title || id;
    main.className = "page narrow stack";
    update(
      main,
      heading(
        cup,
        games.find((game) => game.name === settings.game),
      ),
      h(
        "div.choices.own",
        entry(cup, welcome, (command, label) =>
          attempt(label, () => send("tournaments", id, command, { label }).then(reload)),
        ),
        h(
          "button",
          { "data-key": "bundle", onclick: getBundle },
          busy.has("The download") ? "Downloading…" : "Download the bundle",
        ),
      ),
      signer && keyNote(cup, signer),
      h("p.refusal", { role: "alert" }, refusal || null),
      brackets(cup),
      view.status === "lobby" ? entrants(cup) : standings(cup),
      rounds(cup, draw),
      rulings(cup),
      keys(cup),
    );
  }

  /**
   * @param {string} label
   * @param {() => Promise<unknown>} deed
   */
  async function attempt(label, deed) {
    if (busy.has(label)) return;
    busy.add(label);
    refusal = "";
    draw();
    await deed().catch((error) => {
      refusal = `${label} failed. ${refused(error).message}`;
    });
    busy.delete(label);
    draw();
  }

  // Apart from the rest, since it needs a worker, and reading does not.
  const askWelcome = coalesced(async () => {
    welcome = await maySignUp(cup);
    draw();
  });

  const reload = coalesced(async () => {
    const [view, live] = await Promise.all([get(path), get(`${path}/live`)]);
    const before = cup;
    cup = cupOf(view, live, me);
    if (view.version !== before.view.version) refusal = "";
    if (stageOf(cup) !== stageOf(before)) {
      // A yes stands until the answer comes, so that the button keeps the focus.
      welcome ||= null;
      askWelcome();
    }
    draw();
    if (isOver(view)) {
      stop();
      witness?.finish();
    }
    await pause(REST_MS);
  });

  // A check-in or a pause is in the match's log, not in the tournament's.
  const lookAtMatches = coalesced(async () => {
    if (isOver(cup.view) || !openTables(cup).some(({ matches }) => matches.length)) return;
    const live = await get(`${path}/live`);
    cup = cupOf(cup.view, live, me);
    draw();
  });

  draw();
  // On a phone, only the latest round or two are in sight.
  for (const bracket of main.querySelectorAll(".bracket")) bracket.scrollLeft = bracket.scrollWidth;
  if (isOver(first)) return witness?.finish();
  witness?.see();
  const stop = watch("tournaments", id, first.version, reload);
  poll(lookAtMatches);
  askWelcome();
}

/**
 * All that can open or close entries.
 * @param {import("./model.js").Cup} cup
 */
function stageOf({ view, rounds, entrants }) {
  return [view.status, rounds.length, entrants.length].join();
}
