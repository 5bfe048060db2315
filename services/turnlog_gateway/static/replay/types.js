// What the gateway's `views/story.py` gives.

/** @import { Names } from "../core/names.js" */
/** @typedef {{version: number, player: string | null, sentences: string[], scores: number[]}} Beat */
/** @typedef {{title: string, players: string[], colours: string[], hands: boolean, beats: Beat[], names?: Names}} Story */
/** @typedef {{version: number, status: string, svg: string}} Frame One version, drawn. */
/** @typedef {{prompt: string, key: string, label: string}} Step */
/** @typedef {{command: {type: string}, steps: Step[]}} Move */
/** @typedef {{view: import("../core/views.js").View, status: string, svg: string, moves: Move[], now: number, head?: string, names?: Names}} Scene */
/** @typedef {{verdict: {ok: boolean}, lines: string[]}} Audit */

export {};
