// Checks one log, record by record: its chain, its reveal and its seal.
import { canonical } from "./canonical.js";
import { Unreadable } from "./reading.js";

/** @import { Cryptography } from "./crypto.js" */
/** @import { Check, LogRecord, Message, Problem, Seal, Summary } from "./types.js" */

export class LogCheck {
  /** @type {Problem[]} */
  problems = [];
  /** Of each record, by version from 1.
   * @type {(string | null)[]} */
  hashes = [];
  /** @type {Seal | null} */
  seal = null;
  /** @type {Message | null} */
  ended = null;
  /** @type {string[]} */
  #entropy = [];
  #commands = new Set();
  #at = -Infinity;
  #drawn = false;
  #cryptography;

  /**
   * @param {LogRecord} first
   * @param {Cryptography} cryptography
   */
  constructor(first, cryptography) {
    this.game = first.game;
    this.match_id = first.match_id;
    /** @type {Message} */
    this.created = first.events[0]?.type === "match_created" ? first.events[0] : { type: "" };
    this.#cryptography = cryptography;
    if (!this.created.type) this.fail("chain", 1, "The log does not begin with the match's creation.");
    else if (this.created.format_version !== 1) throw new Unreadable("It is in another log format than 1.");
  }

  /**
   * @param {Check} check
   * @param {number | null} version
   * @param {string} message
   */
  fail(check, version, message) {
    if (this.problems.some((problem) => problem.check === check)) return;
    this.problems.push({ check, game: this.game, match_id: this.match_id, version, message });
  }

  /**
   * @param {LogRecord} record
   * @param {string} text
   */
  async add(record, text) {
    const version = this.hashes.length + 1;
    const broken = this.#breach(record, version);
    if (broken) this.fail("chain", version, broken);
    this.hashes.push(await this.#cryptography.hash(text));
    this.#at = record.at;
    this.#commands.add(commandOf(record));
    this.ended ??= record.events.find(({ type }) => type === "match_ended") ?? null;
    this.#gatherEntropy(record, version);
  }

  /**
   * @param {string[]} keys Those that are trusted, if any.
   * @returns {Promise<Summary>}
   */
  async finish(keys) {
    const { game, match_id, hashes, ended } = this;
    if (!ended) this.fail("unfinished", hashes.length, "The log stops before the end of the match.");
    return {
      game,
      match_id,
      records: hashes.length,
      head: hashes.at(-1) ?? null,
      ...(ended ? await this.#reveal(ended) : { seed: null, deal: null }),
      signer: ended && (await this.#signer(keys)),
      imported: Boolean(this.created.imported_from),
    };
  }

  /**
   * @param {LogRecord} record
   * @param {number} version
   */
  #breach(record, version) {
    if (record.game !== this.game || record.match_id !== this.match_id) return "It belongs to another match.";
    if (record.version !== version) return `Version ${record.version} stands in its place.`;
    const before = this.hashes.at(-1);
    if (version === 1 ? record.prev !== null : before !== null && record.prev !== before)
      return "Its prev is not the hash of the record before: one of the two was changed.";
    if (record.at < this.#at) return "Its time is before that of the record before.";
    if (this.#commands.has(commandOf(record))) return "Its player has used that command id before.";
    return this.ended && "It comes after the end of the match.";
  }

  /**
   * The seed is made from events, but a player signs the command. So the two must agree.
   * @param {LogRecord} record
   * @param {number} version
   */
  #gatherEntropy({ command, events }, version) {
    const added = events
      .filter(({ type, entropy }) => entropy && ["player_joined", "entered", "lots_drawn"].includes(type))
      .map(({ entropy }) => entropy);
    if (!this.#drawn) this.#entropy.push(...added.slice(0, 1));
    this.#drawn ||= events.some(({ type }) => type === "lots_drawn");
    if (canonical(added) !== canonical(command.entropy ? [command.entropy] : []))
      this.fail("seed", version, "The entropy that went into the seed is not what the command gave.");
    if (command.type === "join" && command.commitment && command.commitment !== this.created.commitment)
      this.fail("commitment", version, "The player joined under another commitment than the log's.");
  }

  /**
   * @param {Message} ended
   * @returns {Promise<Pick<Summary, "seed" | "deal">>}
   */
  async #reveal({ secret, deal = null }) {
    const hashOf = (/** @type {unknown[]} */ ...parts) => this.#cryptography.hash(canonical(parts));
    const commitment = await hashOf("turnlog-commitment-v1", this.game, this.match_id, secret, deal);
    if (commitment !== null && commitment !== this.created.commitment)
      this.fail("commitment", this.hashes.length, "The secret that is revealed is not the one committed to.");
    const fixed = Boolean(this.created.fixed_deal);
    if (deal !== null && !fixed) this.fail("commitment", this.hashes.length, "The deal was fixed, but not declared.");
    const seed = await hashOf("turnlog-seed-v1", secret, this.#entropy);
    if (fixed) return { seed, deal: "fixed" };
    return { seed, deal: this.#entropy.length ? "fair" : "server" };
  }

  /** @param {string[]} keys */
  async #signer(keys) {
    const { seal, hashes } = this;
    const refuse = (/** @type {string} */ why) => {
      this.fail("seal", null, why);
      return null;
    };
    if (!seal && !this.created.imported_from) return refuse("The log has no seal.");
    if (!seal) return keys.length ? refuse("It was imported, so no trusted key vouches for it.") : null;
    if (seal.head !== (hashes.at(-1) ?? seal.head)) {
      this.fail("seal", hashes.length, "It was changed, or the seal is another log's.");
      return null;
    }
    const good = await this.#cryptography.holds(seal, `turnlog-seal-v1:${seal.head}`);
    if (good === false) return refuse("The seal's signature is wrong.");
    if (keys.length && !keys.includes(seal.key)) return refuse(`The seal's key is not one that you trust: ${seal.key}`);
    return good ? seal.key : null;
  }
}

/** @param {LogRecord} record */
function commandOf({ player, command_id }) {
  return JSON.stringify([player, command_id]);
}
