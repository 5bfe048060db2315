// @ts-nocheck
// A match's page: live while it lasts, and a replay at any time.
import { h, put, update } from "../core/dom.js";
import { get } from "../core/http.js";
import { watch } from "../core/live.js";
import { coalesced } from "../core/timing.js";
import { isOver } from "../core/views.js";
import { Theatre } from "../replay/theatre.js";
import { lobby } from "../screens/lobby.js";
import { Clocks } from "./clocks.js";
import { Seat } from "./seat.js";

export async function open(main, me, game, matchId) {
  const path = `/v1/${game}/matches/${matchId}`;
  const [view, story, games] = await Promise.all([get(path), get(`${path}/story`), me && get("/v1/games")]);
  const clocks = new Clocks();
  let latest = view;
  let drawn = "";

  async function fetchFrame(version, viewer) {
    const scene = await get(`${path}/scene`, { query: { version, player: theatre.story.hands ? viewer : null } });
    // Drawing the same again would lose the picks made so far, or a click under way.
    if (drawn === (drawn = [scene.view.version, scene.view.seat, version === null].join())) return null;
    return { ...scene, version: scene.view.version, live: version === null };
  }

  function onFrame(frame) {
    clocks.set(frame.view, frame.live ? frame.now : null);
    seat?.show(frame, frame.live);
    update(waiting, frame.live && frame.view.status === "lobby" && lobby(frame.view, me, (sending) => seat.attempt(sending)));
    toLive.hidden = frame.live || isOver(latest);
  }

  function announce() {
    const due = me !== null && latest.to_move === me;
    document.title = `${due ? "● Your move · " : ""}${story.title} · ${matchId}`;
    const { tournament } = view.labels ?? {};
    put(theatre.tags,
      !isOver(latest) && h("span.tag.playing", "Live"),
      view.imported_from && h("span.tag", "Imported"),
      matchId.startsWith("t.") && tournament && h("a.tag", { href: `/tournaments/${encodeURIComponent(tournament)}` }, "Tournament"));
  }

  async function offerLog() {
    const audit = isOver(latest) ? await get(`${path}/verdict`) : null;
    theatre.offerLog(`${path}/log`, `${game}-${matchId}.jsonl`, audit, "this server");
  }

  const readOn = coalesced(async () => {
    theatre.tell(await get(`${path}/story`, { query: { after: theatre.story.beats.length } }));
    if (!theatre.story.hands) return;
    theatre.revealHands(me);
    theatre.refresh();
  });

  const theatre = new Theatre(main, matchId, fetchFrame, onFrame);
  const toLive = h("button.primary", { hidden: true, onclick: () => theatre.seek(Infinity) }, "Back to the live match");
  const waiting = h("div.lobby");
  theatre.controls.append(clocks.element, toLive, waiting);
  const seat = me && new Seat(theatre, path, me, games.find(({ name }) => name === game).help, theatre.refresh);
  theatre.tell(story);
  theatre.revealHands(me);
  theatre.refresh();
  announce();
  offerLog();
  if (isOver(view)) return;
  // The story may be the older of the two.
  const stop = watch(game, matchId, Math.min(view.version, story.beats.length), coalesced(async () => {
    latest = await get(path);
    announce();
    if (theatre.wanted === null && theatre.shown < latest.version) theatre.refresh();
    readOn();
    if (!isOver(latest)) return;
    stop();
    offerLog();
  }));
}
