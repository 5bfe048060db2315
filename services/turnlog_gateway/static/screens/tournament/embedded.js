// A tournament's standings alone, live, for another site to frame.
import { pathOf } from "../../core/commands.js";
import { update } from "../../core/dom.js";
import { get } from "../../core/http.js";
import { watch } from "../../core/live.js";
import { coalesced, pause } from "../../core/timing.js";
import { isOver } from "../../core/views.js";
import { title } from "./heading.js";
import { cupOf } from "./model.js";
import { entrants, standings } from "./standings.js";

/** Between reads of the view, which grows with the field. */
const REST_MS = 1000;

/** @type {import("../../main.js").Screen} */
export async function open(main, _, id) {
  async function load() {
    const cup = cupOf(await get(pathOf("tournaments", id)), [], null);
    document.title = cup.settings.title || id;
    main.className = "page narrow stack";
    update(main, title(cup), cup.view.status === "lobby" ? entrants(cup) : standings(cup));
    return cup.view;
  }

  const reload = coalesced(async () => {
    if (isOver(await load())) stop();
    await pause(REST_MS);
  });

  const first = await load();
  if (isOver(first)) return;
  const stop = watch("tournaments", id, first.version, reload);
}
