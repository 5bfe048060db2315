// Checks who signed each command, and keeps count for each player.
import { canonical } from "./canonical.js";

/** @import { Cryptography } from "./crypto.js" */
/** @import { LogCheck } from "./log.js" */
/** @import { LogRecord, Report, Tally } from "./types.js" */

/**
 * The text that a player signs.
 * @param {Pick<LogRecord, "game" | "match_id" | "player" | "prev" | "command">} record
 */
export function commandText({ game, match_id, player, prev, command }) {
  return canonical(["turnlog-command-v1", game, match_id, player, prev, command]);
}

export class SignatureCheck {
  /** @type {Map<string, Omit<Tally, "keys"> & {keys: Set<string>}>} */
  #tallies = new Map();
  /** @type {Report["incidents"]} */
  incidents = [];
  /** The keys that the current log's `create` gave to its seats.
   * @type {Map<string, unknown>} */
  #seats = new Map();
  #known;
  #cryptography;

  /**
   * @param {Record<string, string[]>} players
   * @param {Cryptography} cryptography
   */
  constructor(players, cryptography) {
    this.#known = new Map(Object.entries(players));
    this.#cryptography = cryptography;
  }

  /** @returns {Tally[]} */
  get tallies() {
    return Array.from(this.#tallies.values(), (tally) => ({ ...tally, keys: [...tally.keys] }));
  }

  /**
   * @param {LogCheck} log
   * @param {LogRecord} record Its latest.
   */
  async add(log, record) {
    const { game, match_id, player, command, signed, via } = record;
    const version = log.hashes.length;
    if (version === 1) this.#seats = keysOfSeats(record);
    if (player === null) {
      if (signed) log.fail("signature", version, "It is signed, but by no player.");
      return;
    }
    const good = signed && (await this.#cryptography.holds(signed, commandText(record)));
    const wrong = good === false ? `The signature on ${player}'s command is wrong.` : this.#wrongKey(player, record);
    if (wrong) log.fail("signature", version, wrong);

    const tally = this.#tallies.get(player) ?? { player, commands: 0, signed: 0, keys: new Set(), relayed: 0 };
    this.#tallies.set(player, tally);
    tally.commands++;
    if (via) tally.relayed++;
    if (good) tally.signed++;
    if (good) tally.keys.add(signed.key);
    if (via && command.type === "resign")
      this.incidents.push({ game, match_id, version, message: `The operator relayed ${player}'s resignation.` });
  }

  /**
   * @param {string} player
   * @param {LogRecord} record
   */
  #wrongKey(player, { signed }) {
    const [seat, known] = [this.#seats.get(player), this.#known.get(player)];
    if (!signed) return (seat || known) && `${player}'s command is not signed.`;
    if (seat && seat !== signed.key) return `${player}'s command is signed by ${signed.key}, not by the seat's key.`;
    if (known && !known.includes(signed.key))
      return `${player}'s command is signed by ${signed.key}, which is not a key that you gave for them.`;
  }
}

/** @param {LogRecord} first */
function keysOfSeats({ command: { players, keys } }) {
  const seats = Array.isArray(players) && Array.isArray(keys) ? players : [];
  return new Map(seats.map((player, seat) => [player, keys[seat]]));
}
