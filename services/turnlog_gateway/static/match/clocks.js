// The players' clocks, counted down between records.
import { h, name, update } from "../core/dom.js";
import { nameIn } from "../core/names.js";

const LOW_MS = 20_000;

/** @param {number} ms */
function duration(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export class Clocks {
  element = h("div.clocks");
  #timer = 0;

  /**
   * @param {import("../core/views.js").View} view
   * @param {number | null} now The gateway's time, or null for a past version, whose clocks stand still.
   * @param {import("../core/names.js").Names} [names]
   */
  set({ clock, players, to_move }, now, names) {
    clearInterval(this.#timer);
    if (!clock) return update(this.element);
    const deadline = now === null || clock.deadline === null ? null : Date.now() + clock.deadline - now;
    const tick = () => {
      const faces = players.map((player, seat) => {
        const running = deadline !== null && player === to_move;
        const left = running ? deadline - Date.now() : clock.remaining_ms[seat];
        const state = running && (left < LOW_MS ? "running low" : "running");
        return h("span", { class: state }, name(nameIn(names, player)), h("b", duration(left)));
      });
      return update(this.element, faces);
    };
    if (deadline !== null) this.#timer = setInterval(tick, 250);
    return tick();
  }
}
