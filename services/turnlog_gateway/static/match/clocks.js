// @ts-nocheck
// The players' clocks, counted down between records.
import { h, name, put } from "../core/dom.js";

function duration(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export class Clocks {
  constructor() {
    this.element = h("div.clocks");
    setInterval(() => this.tick(), 250);
  }

  /** `now` is the gateway's time, or null for a past version, whose clocks stand still. */
  set(view, now) {
    this.view = view;
    this.skew = now === null ? null : now - Date.now();
    this.faces = view.clock ? view.players.map(() => h("b")) : [];
    put(this.element, this.faces.map((face, seat) => h("span", name(view.players[seat]), face)));
    this.tick();
  }

  tick() {
    this.faces?.forEach((face, seat) => {
      const { clock, players, to_move } = this.view;
      const running = this.skew !== null && clock.deadline !== null && players[seat] === to_move;
      const left = running ? clock.deadline - Date.now() - this.skew : clock.remaining_ms[seat];
      face.textContent = duration(left);
      face.parentNode.className = running ? (left < 20_000 ? "running low" : "running") : "";
    });
  }
}
