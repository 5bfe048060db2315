// A chat bot for one match of any game. It knows no rules, and standard input is its chat room.
//
//     npm install && node bot.js REDIS_URL GAME/ID
//
//     ann: join                  takes a seat
//     ann: hand                  also: board, moves, help, resign
//     ann: play r5 draw deck     anything else is passed on as a move
//     #17 ann: resign            with the chat's message id, a message delivered twice counts once
//
// All that it remembers is in Redis, so it can be killed and started again at any time.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { crc32 } from "node:zlib";
import { createClient } from "@redis/client";

const [url, name = ""] = process.argv.slice(2);
const [game, match_id] = name.split("/");
if (!match_id) fail("Usage: node bot.js REDIS_URL GAME/ID");

// A blocking read holds its connection, so replies and the log have one each.
const connect = () => createClient({ url }).on("error", (e) => console.error(e.message)).connect();
const [redis, logReader] = await Promise.all([connect(), connect()]);
const partitions = await redis.hGet("turnlog:partitions", game);
if (!partitions) fail(`No worker for ${game} has ever run on this Redis.`);
const prefix = `turnlog:{${game}:${crc32(match_id) % Number(partitions)}}`;
const reply_to = `node-${randomUUID()}`;
const replies = { key: `${prefix}:replies:${reply_to}`, id: "0" };
const toldKey = `node-bot:told:${name}`;
let told = Number(await redis.get(toldKey));

function fail(message) {
  console.error(message);
  process.exit(1);
}

// Silence means "unknown". Sending the same id again is safe: it is never played twice.
async function send(command, { player, id = randomUUID() } = {}) {
  const __data__ = JSON.stringify({ id, match_id, player, reply_to, include: ["text"], command });
  for (let tries = 0; tries < 20; tries++) {
    await redis.xAdd(`${prefix}:commands`, "*", { __data__ });
    for (let found; (found = await redis.xRead(replies, { COUNT: 1, BLOCK: 3000 })); ) {
      const [entry] = found[0].messages;
      replies.id = entry.id;
      const reply = JSON.parse(entry.message.__data__);
      // Ids are each player's own. Matching on less could show a hand to the wrong player.
      if (reply.id === id && reply.player === (player ?? null)) return reply;
    }
  }
  fail(`No reply. Is a worker for ${game} running?`);
}

// Tells the room of every record once, whoever sent it and however long the bot was away.
async function narrate() {
  for (const _ of await redis.xRange(`${prefix}:log:${match_id}`, String(told + 1), "+")) {
    const { text } = await send({ type: "view", version: told + 1 });
    for (const sentence of text.sentences) console.log(sentence);
    await redis.set(toldKey, ++told, { EX: 30 * 24 * 3600 });
  }
}

async function hear(line) {
  const [, id, player, text] = line.trim().match(/^(?:#(\S+) +)?([^\s:]+): *(.+)$/) ?? [];
  if (!player) return console.log("Write NAME: MESSAGE, such as ann: help");
  const whisper = (words) => console.log(words.replace(/^/gm, `[to ${player}] `));
  const word = text.toLowerCase();
  let reply;
  if (["hand", "board", "moves"].includes(word)) {
    reply = await send({ type: "view" }, word === "board" ? {} : { player });
    if (reply.ok && word === "board") console.log(reply.text.board);
    if (reply.ok && word === "hand") whisper(reply.text.board);
    if (reply.ok && word === "moves") whisper(reply.text.moves.join("\n") || "Not your turn.");
  } else if (word === "join") {
    await send({ type: "create", seats: 2 }, { id: "open" });
    reply = await send({ type: "join" }, { player, id });
  } else {
    const command = ["help", "resign"].includes(word) ? { type: word } : { type: "say", text };
    reply = await send(command, { player, id });
    if (reply.help) whisper(reply.help);
  }
  // A refusal can name a card in the hand, so it is not for the room.
  if (!reply.ok) whisper(reply.error.message);
}

// One job at a time, since they share the stream of replies.
let jobs = Promise.resolve();
const inTurn = (job) => (jobs = jobs.then(job));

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
