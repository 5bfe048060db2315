// The scores over a match. Each line ends in its seat's number, so colour is not needed.
import { h, name, put, shape } from "../core/dom.js";
import { nameIn } from "../core/names.js";

/** @import { Story } from "./types.js" */

const PLOT = { width: 400, height: 140, left: 34, right: 36, top: 10, bottom: 12 };

/**
 * @param {number} low
 * @param {number} high
 */
export function ticksBetween(low, high) {
  const rough = (high - low) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, ([1, 2, 5].find((times) => times * unit >= rough) ?? 10) * unit);
  const first = Math.ceil(low / step) * step;
  return Array.from({ length: Math.floor((high - first) / step) + 1 }, (_, n) => first + n * step);
}

/**
 * @param {number} seat
 * @param {string} colour As `#rgb` or `#rrggbb`.
 * @param {number} x
 * @param {number} y
 */
function seatMark(seat, colour, x, y) {
  const parts = colour.match(colour.length > 4 ? /\w\w/g : /\w/g) ?? [];
  const [red, green, blue] = parts.map((part) => parseInt(part.padEnd(2, part), 16));
  const ink = red * 0.3 + green * 0.6 + blue * 0.1 > 150 ? "#26221c" : "#fff";
  return shape(
    "g",
    { transform: `translate(${x} ${y})` },
    shape("circle", { r: 7.5, fill: colour, stroke: "#26221c" }),
    shape("text", { y: 3.7, fill: ink, "text-anchor": "middle", "font-size": 10.5, "font-weight": 700 }, seat + 1),
  );
}

export class Plot {
  versions = 1;

  /** @param {(version: number) => void} onPick */
  constructor(onPick) {
    const viewBox = `0 0 ${PLOT.width} ${PLOT.height}`;
    this.svg = shape("svg", { class: "plot", viewBox, role: "img", "aria-label": "The scores, move by move" });
    this.cursor = shape("line", { class: "cursor", y1: 0, y2: PLOT.height });
    this.legend = h("ul.legend");
    this.element = h("div", this.svg, this.legend);
    this.svg.addEventListener("click", ({ clientX }) => {
      const box = this.svg.getBoundingClientRect();
      const x = ((clientX - box.left) / box.width) * PLOT.width - PLOT.left;
      onPick(1 + Math.round(x / (this.x(2) - this.x(1))));
    });
  }

  /** @param {number} version */
  x(version) {
    const across = PLOT.width - PLOT.left - PLOT.right;
    return PLOT.left + (across * (version - 1)) / Math.max(1, this.versions - 1);
  }

  /** @param {Story} story */
  draw(story) {
    this.versions = story.beats.length;
    const all = story.beats.flatMap((beat) => beat.scores);
    const low = all.reduce((a, b) => Math.min(a, b), 0);
    const high = all.reduce((a, b) => Math.max(a, b), low + 10);
    const y = (/** @type {number} */ score) =>
      PLOT.top + ((PLOT.height - PLOT.top - PLOT.bottom) * (high - score)) / (high - low);
    const right = PLOT.width - PLOT.right;
    const grid = ticksBetween(low, high).map((tick) => [
      shape("line", { class: tick ? "grid" : "axis", x1: PLOT.left, x2: right, y1: y(tick), y2: y(tick) }),
      shape("text", { class: "tick", x: PLOT.left - 6, y: y(tick) + 4 }, tick),
    ]);
    const ends = story.players.map((_, seat) => y(story.beats.at(-1)?.scores[seat] ?? 0));
    const lines = story.colours.map((colour, seat) => {
      const steps = story.beats.map((beat) => `H${this.x(beat.version)}V${y(beat.scores[seat] ?? 0)}`);
      const d = `M${PLOT.left} ${y(0)}${steps.join("")}`;
      const crowded = ends.slice(0, seat).filter((other) => Math.abs(other - ends[seat]) < 14).length;
      return [
        shape("path", { class: "edge", d }),
        shape("path", { class: "line", d, stroke: colour }),
        seatMark(seat, colour, right + 10 + 16 * (crowded % 2), ends[seat]),
      ];
    });
    put(this.svg, grid, lines, this.cursor);
  }

  /**
   * @param {Story} story
   * @param {number} version
   */
  mark({ beats, players, colours, names }, version) {
    const beat = beats[version - 1];
    for (const end of ["x1", "x2"]) this.cursor.setAttribute(end, String(this.x(version)));
    put(
      this.legend,
      players.map((player, seat) =>
        h(
          "li",
          shape("svg", { viewBox: "-9 -9 18 18", "aria-hidden": "true" }, seatMark(seat, colours[seat], 0, 0)),
          name(nameIn(names, player)),
          h("b", beat.scores[seat] ?? 0),
        ),
      ),
    );
  }
}
