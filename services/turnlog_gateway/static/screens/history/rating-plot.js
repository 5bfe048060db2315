// A rating after each rated match. Where it is provisional the line is dashed, so colour is not needed.
import { card, h, shape } from "../../core/dom.js";
import { ticksBetween } from "../../replay/plot.js";
import { sheet } from "../parts.js";
import { counted } from "../words.js";
import { figure, ratingOf, signed } from "./answers.js";

/** @import { RatingPoint } from "./answers.js" */

const PLOT = { width: 400, height: 170, left: 30, right: 392, top: 8, bottom: 146 };
const MOST_DOTS = 50;
const LEAST_SPAN = 4;

/**
 * @param {string} game Its title.
 * @param {RatingPoint[]} points The oldest first.
 */
export function ratingPlot(game, points) {
  const last = points.at(-1);
  if (!last) return null;
  const ratings = points.map(({ rating }) => rating);
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const span = points.length < last.played ? `the latest ${points.length} rated matches` : "each rated match";
  const summary =
    `${game} rating after ${span}: from ${figure(ratings[0])} to ${figure(last.rating)}, ` +
    `at best ${figure(high)} and at worst ${figure(low)}.`;
  const rows = points.toReversed().map((point) => ({
    cells: [point.played, day(point), signed(point.change), ratingOf(point)],
  }));
  return card(
    `${game} rating`,
    shape(
      "svg",
      { class: "plot", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": summary },
      drawing(points, low, high),
    ),
    h("p.faint", `After ${span}.`, points[0].provisional && " Dashed or hollow while provisional."),
    h(
      "details",
      h("summary", `As a table of ${counted(points.length, "rating")}`),
      sheet(`${game} ratings`, ["#", "Day", "Change", "Rating"], rows),
    ),
  );
}

/**
 * @param {RatingPoint[]} points
 * @param {number} low
 * @param {number} high
 */
function drawing(points, low, high) {
  const margin = Math.max(LEAST_SPAN - (high - low), (high - low) / 8) / 2;
  const [floor, ceiling, end] = [low - margin, high + margin, points.length - 1];
  const { left, right, top, bottom } = PLOT;
  const y = (/** @type {number} */ rating) => top + ((bottom - top) * (ceiling - rating)) / (ceiling - floor);
  const placed = points.map((point, n) => ({
    ...point,
    cx: left + 6 + (right - left - 12) * (end ? n / end : 0.5),
    cy: y(point.rating),
  }));
  /**
   * @param {typeof placed} part
   * @param {string} kind
   */
  const line = (part, kind) =>
    part.length > 1 && shape("path", { class: `line ${kind}`, d: `M${part.map(({ cx, cy }) => [cx, cy]).join(" ")}` });
  const unsettled = points.filter(({ provisional }) => provisional).length;
  return [
    ticksBetween(floor, ceiling).map((tick) => [
      shape("line", { class: tick ? "grid" : "axis", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      shape("text", { class: "tick", x: left - 6, y: y(tick) + 4 }, tick),
    ]),
    shape("text", { class: "tick first", x: left, y: PLOT.height - 4 }, day(points[0])),
    end > 0 && shape("text", { class: "tick", x: right, y: PLOT.height - 4 }, day(points[end])),
    line(placed.slice(0, unsettled + 1), "provisional"),
    line(placed.slice(unsettled), "settled"),
    placed
      .slice(points.length > MOST_DOTS ? -1 : 0)
      .map(({ cx, cy, provisional }) =>
        shape("circle", { class: provisional ? "provisional" : "settled", cx, cy, r: 3 }),
      ),
  ];
}

/** @param {RatingPoint} point */
function day({ ended_at: at }) {
  return new Date(at).toLocaleDateString([], { dateStyle: "medium" });
}
