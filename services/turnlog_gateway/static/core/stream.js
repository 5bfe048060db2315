// Reads the gateway's stream of versions, and connects again when it ends or falls silent.
import { open, RETRY_MS } from "./http.js";
import { pause } from "./timing.js";

/** The gateway speaks every 3 s. */
export const SILENCE_MS = 8000;
const MOST_TOPICS = 100;

/** @typedef {{away: boolean, topic?: string, version?: number}} News A topic is `<game>/<match_id>`. */

/**
 * Gives the function that closes the stream.
 * @param {string[]} topics
 * @param {(news: News) => void} tell
 */
export function openStream(topics, tell) {
  let closed = false;
  let stop = new AbortController();

  async function read() {
    const response = await open("/v1/feed/versions", { query: { of: topics.slice(0, MOST_TOPICS) } }, SILENCE_MS, stop);
    for await (const { of: topic, version, error } of dataOf(response)) {
      if (!error) tell({ away: false, topic, version });
    }
  }

  (async () => {
    while (!closed) {
      stop = new AbortController();
      await read().catch(() => {});
      if (!closed) tell({ away: true });
      await pause(RETRY_MS);
    }
  })();
  return () => {
    closed = true;
    stop.abort();
  };
}

/**
 * The JSON of each server-sent event.
 * @param {Response} response
 */
export async function* dataOf(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
  }
}
