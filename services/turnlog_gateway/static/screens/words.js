// Counts, times and clocks in words.

/** @typedef {{seconds?: number, increment?: number, max_seconds?: number, move_seconds?: number}} TimeControl */

/** @type {[string, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} at In milliseconds. */
export function ago(at) {
  const minutes = Math.floor((Date.now() - at) / 60_000);
  if (minutes >= 24 * 60) return new Date(at).toLocaleDateString();
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ago`;
  return minutes < 1 ? "just now" : `${minutes} min ago`;
}

/** @param {number} deadline In milliseconds. */
export function timeLeft(deadline) {
  const minutes = Math.floor((deadline - Date.now()) / 60_000);
  if (minutes >= 48 * 60) return `${Math.floor(minutes / (24 * 60))} days`;
  if (minutes >= 120) return `${Math.floor(minutes / 60)} h`;
  return minutes < 1 ? "under a minute" : `${minutes} min`;
}

/** @param {number} seconds Given in the largest unit that is exact. */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, each]) => seconds % each === 0) ?? ["second", 1];
  return counted(seconds / size, unit);
}

/** @param {TimeControl | null} clock */
export function clockInWords(clock) {
  if (clock?.move_seconds) return `${duration(clock.move_seconds)} a move`;
  if (!clock?.seconds) return "No clock";
  const gain = clock.increment && `plus ${duration(clock.increment)} a move`;
  const cap = clock.max_seconds && `up to ${duration(clock.max_seconds)}`;
  return [`${duration(clock.seconds)} each`, gain, cap].filter(Boolean).join(", ");
}
