// Tells screens when a match or a tournament has moved on.
//
// A browser allows six connections to a host, so its tabs share one stream. The tab that was last
// looked at holds it, since a phone freezes the others, and passes on what it hears. Web Locks and
// shared workers would be simpler, but the first needs HTTPS and many phones lack the second.
import { pathOf } from "./commands.js";
import { AWAY, get } from "./http.js";
import { notify } from "./notices.js";
import { openStream, SILENCE_MS } from "./stream.js";
import { Watchdog } from "./timing.js";

/** Time for the other tabs to answer a claim. */
const GATHER_MS = 50;

/** @typedef {{claim?: number, wants?: string[], news?: import("./stream.js").News, leaving?: true}} Message */

/** @type {Set<{topic: string, path: string, version: number, onChange: (version: number) => unknown}>} */
const watchers = new Set();
const channel = new BroadcastChannel("turnlog.live");
/** The highest claim heard. Its tab holds the stream. */
let highest = 0;
/** All tabs' topics, while this one holds the stream.
 * @type {Set<string> | null} */
let held = null;
let closeStream = () => {};
const gathering = new Watchdog(GATHER_MS, connect);
// The holder reports a silent stream itself, so a longer silence means that the holder is gone.
const holderSilent = new Watchdog(SILENCE_MS + 2000, claim);

/**
 * Calls back whenever the log is longer than it was, perhaps by several records. Gives the function
 * that stops it.
 * @param {string} game Or "tournaments".
 * @param {string} matchId
 * @param {number} version The one that the caller has.
 * @param {(version: number) => unknown} onChange
 */
export function watch(game, matchId, version, onChange) {
  const watcher = { topic: `${game}/${matchId}`, path: pathOf(game, matchId), version, onChange };
  watchers.add(watcher);
  claim();
  return () => {
    watchers.delete(watcher);
    if (watchers.size) return;
    notify("stream", null);
    leave();
  };
}

/** @param {Message} message */
function post(message) {
  channel.postMessage(message);
}

function ownTopics() {
  return [...watchers].map(({ topic }) => topic);
}

function claim() {
  if (!watchers.size) return;
  release();
  // The fraction settles a tie.
  highest = Math.max(Date.now(), Math.floor(highest) + 1) + Math.random();
  held = new Set(ownTopics());
  post({ claim: highest });
  gathering.feed();
}

function connect() {
  closeStream();
  closeStream = openStream([...(held ?? [])], (news) => {
    post({ news });
    hear(news);
  });
}

function release() {
  held = null;
  gathering.stop();
  holderSilent.stop();
  closeStream();
}

function leave() {
  if (held) post({ leaving: true });
  release();
}

/** @param {import("./stream.js").News} news */
function hear({ away, topic, version = 0 }) {
  notify("stream", away && watchers.size ? AWAY : null);
  for (const watcher of watchers) {
    if (watcher.topic !== topic) continue;
    if (version < watcher.version) reloadIfAhead(watcher);
    if (version <= watcher.version) continue;
    watcher.version = version;
    watcher.onChange(version);
  }
}

/**
 * Restoring a backup shortens a log, and screens only ever add to theirs. But the news may just be late.
 * @param {{path: string, version: number}} shown
 */
async function reloadIfAhead({ path, version }) {
  if ((await get(path)).version < version) location.reload();
}

channel.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
  if (data.claim && data.claim > highest) {
    highest = data.claim;
    release();
    post({ wants: ownTopics() });
  }
  if (held && data.wants?.some((topic) => !held?.has(topic))) {
    held = new Set([...held, ...data.wants]);
    gathering.feed();
  }
  if (data.news) hear(data.news);
  if (held) return;
  if (data.leaving) claim();
  else holderSilent.feed();
};
addEventListener("visibilitychange", () => document.hidden || claim());
addEventListener("pageshow", ({ persisted }) => persisted && claim());
addEventListener("online", claim);
addEventListener("pagehide", leave);
