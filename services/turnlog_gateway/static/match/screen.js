// A match's page: live while it lasts, and a replay at any time.
import { pathOf } from "../core/commands.js";
import { h, update } from "../core/dom.js";
import { get } from "../core/http.js";
import { watch } from "../core/live.js";
import { coalesced } from "../core/timing.js";
import { isOver } from "../core/views.js";
import { Theatre } from "../replay/theatre.js";
import { lobby } from "../screens/lobby.js";
import { stateTag } from "../screens/parts.js";
import { ownSigner } from "../signing/key.js";
import { checkHere } from "./checking.js";
import { Clocks } from "./clocks.js";
import { playersCard } from "./players.js";
import { rematchButtons } from "./rematch.js";
import { followRulings, tournamentOf } from "./rulings.js";
import { Seat } from "./seat.js";
import { Signatures } from "./signatures.js";

/** @import { View } from "../core/views.js" */
/** @import { Scene, Story } from "../replay/types.js" */

/** @type {import("../main.js").Screen} */
export async function open(main, me, game, matchId) {
  const path = pathOf(game, matchId);
  /** @type {[View, Story, {name: string, help: string}[]]} */
  const [view, story, games] = await Promise.all([get(path), get(`${path}/story`), me ? get("/v1/games") : []]);
  const help = games.find(({ name }) => name === view.game)?.help ?? "";
  const signatures = me === null ? null : new Signatures(path, me, await ownSigner());
  new MatchScreen(main, me, view, help, signatures).start(story);
}

class MatchScreen {
  #clocks = new Clocks();
  #lobby = h("div.lobby");
  #next = h("div.choices");
  #toLive = h("button.primary", { hidden: true, onclick: () => this.#theatre.go(Infinity) }, "Back to the live match");
  /** What is in sight. Drawing the same again would lose the picks made so far. */
  #drawn = "";
  #setAside = false;
  #finished = false;
  #stopWatching = () => {};
  #latest;
  #path;
  #theatre;
  #seat;
  #signatures;

  /**
   * @param {HTMLElement} main
   * @param {string | null} me
   * @param {View} view
   * @param {string} help
   * @param {Signatures | null} signatures
   */
  constructor(main, me, view, help, signatures) {
    this.#latest = view;
    this.#path = pathOf(view.game, view.match_id);
    this.#theatre = new Theatre(main, view.match_id, (version, viewer) => this.#load(version, viewer));
    Object.assign(this.#theatre, { me, live: !isOver(view) });
    this.#theatre.controls.append(this.#clocks.element, this.#toLive, this.#lobby, this.#next);
    this.#signatures = signatures;
    if (signatures) {
      this.#theatre.controls.prepend(signatures.warning);
      this.#theatre.deck.after(signatures.element);
    }
    this.#seat = me === null ? null : new Seat(this.#theatre, view, help);
  }

  /** @param {Story} story */
  start(story) {
    const { game, match_id: matchId, version } = this.#latest;
    // The story may be the older of the two.
    const known = Math.min(version, story.beats.length);
    this.#theatre.tell(story);
    this.#theatre.refresh();
    this.#announce();
    this.#offerLog(null);
    if (isOver(this.#latest) && known === version) this.#finish();
    else this.#stopWatching = watch(game, matchId, known, (latest) => this.#onChange(latest));
  }

  /** @param {number} version */
  #onChange(version) {
    if (this.#theatre.wanted === null && this.#theatre.shown < version) this.#theatre.refresh();
    this.#readOn();
  }

  #readOn = coalesced(async () => {
    const theatre = this.#theatre;
    const query = { after: theatre.story.beats.length };
    // In this order, so that the story of a match that has ended is whole.
    this.#latest = await get(this.#path);
    this.#announce();
    theatre.tell(await get(`${this.#path}/story`, { query }));
    this.#seat?.uncover();
    if (isOver(this.#latest)) this.#finish();
  });

  async #finish() {
    if (this.#finished) return;
    this.#finished = true;
    this.#stopWatching();
    this.#theatre.live = false;
    this.#toLive.hidden = true;
    if (this.#drawn) this.#theatre.refresh();
    const [view, { me, controls }] = [this.#latest, this.#theatre];
    if (me !== null && view.status === "finished" && view.players.includes(me) && !tournamentOf(view))
      controls.append(rematchButtons(view, me));
    this.#theatre.scores.after(playersCard(this.#theatre.story));
    followRulings(view, me, (note, setAside, next) => {
      update(this.#next, next);
      update(this.#theatre.notes, note);
      if (setAside === this.#setAside) return;
      this.#setAside = setAside;
      this.#theatre.refresh();
    });
    this.#offerLog(await checkHere(view, await this.#signatures?.finish()));
  }

  /**
   * @param {number | null} version
   * @param {string | null} player
   */
  async #load(version, player) {
    /** @type {Scene} */
    const scene = await get(`${this.#path}/scene`, { query: { version, player } });
    const { view } = scene;
    const live = version === null;
    const drawn = [view.version, scene.head, view.seat, live, this.#setAside].join();
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#theatre.paint({ version: view.version, status: this.#statusOf(scene), svg: scene.svg });
    this.#clocks.set(view, live ? scene.now : null, scene.names);
    this.#toLive.hidden = live || !this.#theatre.live;
    const attempt = (/** @type {() => Promise<unknown>} */ sending) => this.#seat?.attempt(sending);
    update(this.#lobby, live && view.status === "lobby" && lobby(view, this.#theatre.me, attempt, scene.names));
    this.#seat?.show(live ? scene : null);
    this.#signatures?.show(scene);
  }

  /** @param {Scene} scene */
  #statusOf({ view, status, moves }) {
    if (moves.length) return "Your move.";
    return this.#setAside && isOver(view) ? `Set aside by a ruling. As played: ${status}` : status;
  }

  #announce() {
    const view = this.#latest;
    const { me, story, tags } = this.#theatre;
    const tournament = tournamentOf(view);
    document.title = `${me !== null && view.to_move === me ? "● Your move · " : ""}${story.title} · ${view.match_id}`;
    update(
      tags,
      !isOver(view) && stateTag(view.status),
      view.imported_from && h("span.tag", "Imported"),
      tournament && h("a.tag", { href: `/tournaments/${encodeURIComponent(tournament)}` }, "Tournament"),
    );
  }

  /** @param {import("../replay/findings.js").Checked | null} checked */
  #offerLog(checked) {
    const { game, match_id: matchId } = this.#latest;
    this.#theatre.offerLog(`${this.#path}/log`, `${game}-${matchId}.jsonl`, checked);
  }
}
