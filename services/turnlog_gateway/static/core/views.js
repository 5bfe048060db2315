// What the gateway says of any match or tournament. The protocol's page describes the fields.

/**
 * @typedef {object} View
 * @property {string} game
 * @property {string} match_id
 * @property {"lobby" | "playing" | "finished" | "aborted"} status
 * @property {number} version
 * @property {string[]} players
 * @property {string | null} to_move
 * @property {number[]} scores
 * @property {string[]} winners
 * @property {any} table
 * @property {number} [seats]
 * @property {Record<string, unknown>} [options]
 * @property {Record<string, string>} [labels]
 * @property {string[]} [awaiting]
 * @property {string[]} [retired]
 * @property {string} [reason]
 * @property {{remaining_ms: number[], as_of: number, paused: boolean, deadline: number | null}} [clock]
 * @property {import("../screens/words.js").TimeControl} [time_control]
 * @property {number} [deadline]
 * @property {string} [imported_from]
 * @property {number} [seat]
 * @property {(string | null)[]} [keys]
 */

/** @param {{status: string}} view */
export function isOver({ status }) {
  return status === "finished" || status === "aborted";
}
