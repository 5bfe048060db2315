// Checks who signed each command, and keeps count for each player.
import { TOURNAMENTS } from "./bundle.js";
import { canonical } from "./canonical.js";

/** @import { Cryptography } from "./crypto.js" */
/** @import { LogCheck } from "./log.js" */
/** @import { LogRecord, Report, Tally } from "./types.js" */

const GIVING_UP = new Map([
  ["resign", "resignation"],
  ["withdraw", "withdrawal"],
]);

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
  /** The key to which the current log binds each player.
   * @type {Map<string, unknown>} */
  #bound = new Map();
  #met = new Set();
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
    if (version === 1) this.#seat(log, command);
    for (const event of record.events) {
      if (event.type === "entered") this.#enter(event.player, event.name);
      if (["entered", "key_replaced"].includes(event.type)) this.#bound.set(event.player, event.key);
    }
    if (game === TOURNAMENTS && record.events.some(({ type }) => type === "match_ended")) this.#checkEntrants(log);
    if (player === null) {
      if (signed) log.fail("signature", version, "It is signed, but by no player.");
      return;
    }
    this.#met.add(player);
    if (signed && (record.said !== undefined || Object.keys(signed).length > 2))
      log.fail("signature", version, "It is signed, and has a field that no signed record can have.");
    const good = signed && (await this.#cryptography.holds(signed, commandText(record)));
    const wrong = good === false ? `The signature on ${player}'s command is wrong.` : this.#wrongKey(player, record);
    if (wrong) log.fail("signature", version, wrong);

    const tally = this.#tallies.get(player) ?? { player, commands: 0, signed: 0, keys: new Set(), relayed: 0 };
    this.#tallies.set(player, tally);
    tally.commands++;
    if (via) tally.relayed++;
    if (good) tally.signed++;
    if (good) tally.keys.add(signed.key);
    const act = via && GIVING_UP.get(command.type);
    if (!act) return;
    const message = `The operator sent ${player}'s ${act}, ${signed ? "with a" : "without their"} signature.`;
    this.incidents.push({ game, match_id, version, message });
  }

  /** Those for whom keys were given in vain. A slip in a name must not pass for a check. */
  get strangers() {
    return [...this.#known.keys()].filter((player) => !this.#met.has(player));
  }

  /**
   * A key that is not theirs shuts a player out, and leaves no command to find fault with.
   * @param {LogCheck} tournament
   */
  #checkEntrants(tournament) {
    for (const [player, keys] of this.#known) {
      const key = this.#bound.get(player);
      if (key && !keys.some((known) => known === key))
        tournament.fail("signature", null, `It binds ${player} to ${key}, which is not a key that you gave for them.`);
    }
  }

  /**
   * @param {LogCheck} log
   * @param {LogRecord["command"]} create
   */
  #seat(log, create) {
    const { players, keys } = log.created;
    this.#bound.clear();
    for (const [seat, player] of Array.isArray(players) ? players.entries() : []) {
      this.#bound.set(player, keys?.[seat]);
      if ((keys?.[seat] ?? null) !== (create.keys?.[seat] ?? null))
        log.fail("signature", 1, `${player}'s seat has another key than the command gave it.`);
    }
  }

  /**
   * Readers know an entrant by name, and a member's id is random letters.
   * @param {string} player
   * @param {string} name
   */
  #enter(player, name) {
    this.#met.add(player).add(name);
    const keys = [player, name].flatMap((each) => this.#known.get(each) ?? []);
    if (keys.length) this.#known.set(player, [...new Set(keys)]);
  }

  /**
   * @param {string} player
   * @param {LogRecord} record
   */
  #wrongKey(player, { signed }) {
    const [seat, known] = [this.#bound.get(player), this.#known.get(player)];
    if (!signed) return (seat || known) && `${player}'s command is not signed.`;
    if (seat && seat !== signed.key)
      return `${player}'s command is signed by ${signed.key}, not by their key in this log.`;
    if (known && !known.includes(signed.key))
      return `${player}'s command is signed by ${signed.key}, which is not a key that you gave for them.`;
  }
}
