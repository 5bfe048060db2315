// The legal moves as a tree of steps. A path in it is a list of the steps' keys.

export class MoveTree {
  /** @param {import("../replay/types.js").Move[]} moves */
  constructor(moves) {
    this.moves = moves;
  }

  /** @param {string[]} path */
  under(path) {
    return this.moves.filter(({ steps }) => path.every((key, depth) => steps[depth]?.key === key));
  }

  /**
   * The distinct steps that can follow. There are none once the path is a whole move.
   * @param {string[]} path
   */
  choices(path) {
    const steps = this.under(path).flatMap((move) => move.steps[path.length] ?? []);
    return [...new Map(steps.map((step) => [step.key, step])).values()];
  }

  /**
   * Where a key leads: a step on, or a change of mind about an earlier one.
   * @param {string[]} path
   * @param {string} key
   */
  route(path, key) {
    for (let depth = path.length; depth >= 0; depth--) {
      const start = path.slice(0, depth);
      if (this.choices(start).some((step) => step.key === key)) return [...start, key];
    }
    return null;
  }

  /**
   * Takes steps that leave no choice, but never the last: a move is made only by a click.
   * @param {string[]} path
   * @returns {string[]}
   */
  forced(path) {
    const [only, other] = this.choices(path);
    const next = only && !other && [...path, only.key];
    return next && this.choices(next).length ? this.forced(next) : path;
  }

  /**
   * Back to the last step that was a choice.
   * @param {string[]} path
   */
  back(path) {
    let start = path.slice(0, -1);
    while (start.length && this.choices(start).length < 2) start = start.slice(0, -1);
    return start;
  }

  /** @param {string[]} path */
  words(path) {
    const steps = this.under(path)[0].steps.slice(0, path.length);
    return steps.map((step) => step.label).join(" › ");
  }
}
