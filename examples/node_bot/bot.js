// A chat bot for one match of any game. It knows no rules, and standard input is its chat room.
//
//     npm install && node bot.js REDIS_URL GAME/ID [KEY_FILE]
//
//     ann: join                  takes a seat
//     ann: hand                  also: board, moves, help, resign
//     ann: play r5 draw deck     anything else is a move, in the words that `moves` lists
//     #17 ann: resign            with the chat's message id, a message delivered twice counts once
//
// It signs its players' commands with the key in KEY_FILE (bot.key), which it makes if there is none.
// All else that it remembers is in Redis, so it can be killed and started again at any time.
import { createPrivateKey, createPublicKey, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { crc32 } from "node:zlib";
import { createClient } from "@redis/client";

/** @typedef {{type: string, [field: string]: unknown}} Command */

const A_MONTH = { EX: 30 * 24 * 3600 };

const [url, name = "", keyFile = "bot.key"] = process.argv.slice(2);
const [game, match_id] = name.split("/");
if (!match_id) fail("Usage: node bot.js REDIS_URL GAME/ID [KEY_FILE]");

const privateKey = loadKey();
const key = createPublicKey(privateKey).export({ type: "spki", format: "der" }).subarray(-32).toString("hex");
console.log(`This bot signs with the key ${key}.`);

// A blocking read holds its connection, so replies and the log have one each.
const [redis, logReader] = await Promise.all([connect(), connect()]);
const partitions = await redis.hGet("turnlog:partitions", game);
if (!partitions) fail(`No worker for ${game} has ever run on this Redis.`);
const prefix = `turnlog:{${game}:${crc32(match_id) % Number(partitions)}}`;
const reply_to = `node-${randomUUID()}`;
const replies = { key: `${prefix}:replies:${reply_to}`, id: "0" };
const toldKey = `node-bot:told:${name}`;
let told = Number(await redis.get(toldKey));

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

function connect() {
  const client = createClient({ url });
  return client.on("error", (error) => console.error(error.message)).connect();
}

/** From a file, and not from Redis: the server must not be able to sign. */
function loadKey() {
  try {
    if (!existsSync(keyFile)) {
      const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
      writeFileSync(keyFile, pem, { mode: 0o600, flag: "wx" });
    }
    const found = createPrivateKey(readFileSync(keyFile));
    if (found.asymmetricKeyType !== "ed25519") throw new Error(`it is for ${found.asymmetricKeyType}`);
    return found;
  } catch (error) {
    fail(`${keyFile} is no Ed25519 key in PEM: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * RFC 8785 form, which for commands is JSON with sorted keys.
 * @param {any} value
 * @returns {string}
 */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const fields = Object.keys(value).sort();
  return `{${fields.map((field) => `${JSON.stringify(field)}:${canonical(value[field])}`)}}`;
}

/**
 * Silence means "unknown". Sending the same id again is safe: it is never played twice.
 * @param {Command} command
 * @param {{player?: string, id?: string, expect_version?: number, signed?: object}} [envelope]
 * @returns {Promise<any>}
 */
async function send(command, { player, id = randomUUID(), ...more } = {}) {
  const __data__ = JSON.stringify({ id, match_id, player, reply_to, include: ["text", "legal"], command, ...more });
  for (let tries = 0; tries < 20; tries++) {
    await redis.xAdd(`${prefix}:commands`, "*", { __data__ });
    for (let reply = await nextReply(); reply; reply = await nextReply()) {
      // Ids are each player's own. Matching on less could show a hand to the wrong player.
      if (reply.id === id && reply.player === (player ?? null)) return reply;
    }
  }
  fail(`No reply. Is a worker for ${game} running?`);
}

async function nextReply() {
  /** @type {any} */
  const found = await redis.xRead(replies, { COUNT: 1, BLOCK: 3000 });
  if (!found) return null;
  const [entry] = found[0].messages;
  replies.id = entry.id;
  return JSON.parse(entry.message.__data__);
}

/**
 * Signs what a player means after the latest record. If another comes first, it looks and signs again.
 * @param {string} player
 * @param {string} messageId
 * @param {string} words
 */
async function sendSigned(player, messageId, words) {
  for (let tries = 0; ; tries++) {
    const id = `${messageId}.${tries}`;
    const look = await firstLook(player, id);
    if (!look.ok) return look;
    const command = commandFor(words, look);
    if (!command) {
      const message = look.legal.length ? "That is none of your moves. To list them: moves" : "Not your turn.";
      return { ok: false, error: { message } };
    }
    const statement = canonical(["turnlog-command-v1", game, match_id, player, look.head, command]);
    const signature = sign(null, Buffer.from(statement), privateKey).toString("hex");
    const reply = await send(command, { player, id, expect_version: look.version, signed: { key, signature } });
    if (reply.error?.code !== "version_conflict") return reply;
  }
}

/**
 * The match as it stood when this id was first heard, so that a repeat becomes the same command.
 * @param {string} player
 * @param {string} id
 */
async function firstLook(player, id) {
  const heardKey = `node-bot:heard:${name}:${player}:${id}`;
  const version = Number(await redis.get(heardKey)) || undefined;
  const look = await send({ type: "view", version }, { player });
  if (look.ok) await redis.set(heardKey, look.version, A_MONTH);
  return look;
}

/**
 * A `say` cannot be signed, so the words are looked up among the legal moves.
 * @param {string} words
 * @param {{legal: Command[], text: {moves: string[]}}} look
 * @returns {Command | undefined}
 */
function commandFor(words, { legal, text }) {
  if (["join", "resign"].includes(words)) return { type: words };
  return legal.find((_, at) => text.moves[at].toLowerCase() === words);
}

/** Tells the room of every record once, whoever sent it and however long the bot was away. */
async function narrate() {
  for (const _ of await redis.xRange(`${prefix}:log:${match_id}`, String(told + 1), "+")) {
    const { text } = await send({ type: "view", version: told + 1 });
    for (const sentence of text.sentences) console.log(sentence);
    await redis.set(toldKey, ++told, A_MONTH);
  }
}

/** @param {string} line */
async function hear(line) {
  const [, id = randomUUID(), player, text] = line.trim().match(/^(?:#(\S+) +)?([^\s:]+): *(.+)$/) ?? [];
  if (!player) return console.log("Write NAME: MESSAGE, such as ann: help");
  const whisper = (/** @type {string} */ words) => console.log(words.replace(/^/gm, `[to ${player}] `));
  const words = text.toLowerCase().replace(/\s+/g, " ");
  let reply;
  if (["hand", "board", "moves"].includes(words)) {
    reply = await send({ type: "view" }, words === "board" ? {} : { player });
    if (reply.ok && words === "board") console.log(reply.text.board);
    if (reply.ok && words === "hand") whisper(reply.text.board);
    if (reply.ok && words === "moves") whisper(reply.text.moves.join("\n") || "Not your turn.");
  } else if (words === "help") {
    reply = await send({ type: "help" }, { player });
    if (reply.ok) whisper(reply.help);
  } else {
    if (words === "join") await send({ type: "create", seats: 2 }, { id: "open" });
    reply = await sendSigned(player, id, words);
  }
  // A refusal can name a card in the hand, so it is not for the room.
  if (!reply.ok) whisper(reply.error.message);
}

// One job at a time, since they share the stream of replies.
let jobs = Promise.resolve();
const inTurn = (/** @type {() => Promise<void>} */ job) => (jobs = jobs.then(job));

async function followLog() {
  for (;;) {
    await logReader.xRead({ key: `${prefix}:log:${match_id}`, id: `${told}-0` }, { BLOCK: 0 });
    await inTurn(narrate);
  }
}

await inTurn(narrate);
followLog();
for await (const line of createInterface({ input: process.stdin })) {
  await inTurn(() => hear(line));
  await inTurn(narrate);
}
process.stdout.write("", () => process.exit(0));
