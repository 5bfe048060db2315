// What a file holds, as docs/log-format.md has it, and what the verifier makes of it.

/** @typedef {{type: string, [field: string]: any}} Message A command or an event. */
/** @typedef {{key: string, signature: string}} Signed */
/** @typedef {Signed & {head: string}} Seal */
/** @typedef {Seal & {game: string, match_id: string, version: number}} Receipt */
/**
 * @typedef {{game: string, match_id: string, version: number, at: number, command_id: string, player: string | null,
 *   command: Message, events: Message[], prev: string | null, said?: string, signed?: Signed, via?: string}} LogRecord
 */
/** @typedef {{record: LogRecord, text: string} | {seal: Seal} | {receipt: Receipt}} Entry `text` is canonical. */

/**
 * What the reader knows from elsewhere than the file.
 * @typedef {object} Trust
 * @property {string[]} [keys] The server's public keys. With none, the signer is named but not checked.
 * @property {Receipt[] | import("./reading.js").Source} [receipts] Or a file of them.
 * @property {Record<string, string[]>} [players] Keys, one of which must have signed each command of that player.
 */

/**
 * `rewritten` is a true receipt that the log contradicts; `receipt` is any other trouble with one.
 * @typedef {"chain" | "unfinished" | "commitment" | "seed" | "seal" | "signature" | "receipt" | "rewritten" | "bundle"} Check
 * @typedef {{check: Check, game: string, match_id: string, version: number | null, message: string}} Problem
 */

/**
 * @typedef {object} Tally
 * @property {string} player
 * @property {number} commands
 * @property {number} signed Those whose signature was found good.
 * @property {string[]} keys That made those signatures.
 * @property {number} relayed Sent in the player's name under an operator's token.
 */

/**
 * @typedef {object} Summary
 * @property {string} game
 * @property {string} match_id
 * @property {number} records
 * @property {string | null} head
 * @property {string | null} seed
 * @property {"fair" | "server" | "fixed" | null} deal Who could choose it, once it is revealed.
 * @property {string | null} signer The key of a seal that was found good.
 * @property {boolean} imported
 */

/**
 * @typedef {object} Report
 * @property {"verified" | "failed" | "incomplete"} outcome `incomplete` if nothing failed, but see `lacks`.
 * @property {"WebCrypto" | "Ed25519" | null} lacks What this platform would need to check everything.
 * @property {Problem[]} problems Of each log, the first of each check; then those of receipts.
 * @property {Omit<Problem, "check">[]} incidents What is allowed, but should be judged.
 * @property {Summary[]} logs
 * @property {Tally[]} players
 * @property {number} receipts How many were found good, and agree with their log.
 * @property {boolean} signer_checked Whether keys were given.
 */

export {};
