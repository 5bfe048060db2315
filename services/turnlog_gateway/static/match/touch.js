// What fingers and small screens need.

const DOUBLE_TAP = { ms: 500, px: 40 };
const MARGIN_PX = 8;

/**
 * The second half of a double tap would land on a choice that was not there for the first.
 * @param {HTMLElement[]} areas
 */
export function ignoreDoubleTaps(...areas) {
  /** @type {MouseEvent | undefined} */
  let first;
  const guard = (/** @type {MouseEvent} */ tap) => {
    if (!tap.detail) return; // It was a key.
    const near = first && Math.hypot(tap.clientX - first.clientX, tap.clientY - first.clientY) < DOUBLE_TAP.px;
    if (first && near && tap.timeStamp - first.timeStamp < DOUBLE_TAP.ms) {
      tap.stopPropagation();
      tap.preventDefault();
    } else first = tap;
  };
  for (const area of areas) area.addEventListener("click", guard, { capture: true });
}

/**
 * Whether the panel that holds this element lies over the picture, as on a phone.
 * @param {Element} element
 */
export function floats(element) {
  return getComputedStyle(element.closest(".deck") ?? element).position === "sticky";
}

/**
 * Scrolls just enough to bring parts of the picture out from under the panel. It leaves alone a
 * player who is typing, or who has scrolled on to what is below and is not `picking`.
 * @param {Element[]} parts
 * @param {HTMLElement} panel
 * @param {boolean} picking
 */
export function uncover(parts, panel, picking) {
  if (!floats(panel) || document.activeElement?.matches("input:not([type])")) return;
  // A panel that has shrunk gives its room back to the picture.
  if (picking) scrollBy(0, Math.min(0, panel.getBoundingClientRect().bottom - innerHeight));
  const floor = panel.getBoundingClientRect();
  if (!parts.length || floor.bottom < innerHeight - 1) return;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const down = Math.max(...boxes.map((box) => box.bottom)) + MARGIN_PX - floor.top;
  const up = Math.min(...boxes.map((box) => box.top)) - MARGIN_PX;
  scrollBy(0, Math.max(down, Math.min(up, 0)));
}
