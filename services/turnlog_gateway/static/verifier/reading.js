// Reads the JSON objects of a file, a little at a time, however it was saved.

const MIB = 2 ** 20;
const FILE_LIMIT = { bytes: 512 * MIB, length: 32 * MIB, parts: 500_000, depth: 200 };
const SLICE_BYTES = MIB / 4;
const BUSY_MS = 20;

/** @typedef {Blob | Uint8Array<ArrayBuffer> | ArrayBuffer | string} Source */

/** The input is not what it should be, so nothing can be said of it. */
export class Unreadable extends Error {}

/**
 * Each object, and the line on which it starts. They may stand one after another, or in one array.
 * @param {Source} source
 * @returns {AsyncGenerator<{value: any, line: number}>}
 */
export async function* objectsIn(source) {
  const splitter = new Splitter();
  let rested = performance.now();
  for await (const text of textOf(source)) {
    for (const found of splitter.feed(text)) {
      yield found;
      if (performance.now() - rested > BUSY_MS) rested = await letOthersRun();
    }
  }
  splitter.end();
}

/** @param {number} bytes Of a file, or of as much as has come of it. */
export function checkSize(bytes) {
  if (bytes > FILE_LIMIT.bytes) throw new Unreadable(`It is over ${FILE_LIMIT.bytes / MIB} MiB.`);
}

/**
 * UTF-8, or UTF-16 in either order, with or without a byte order mark.
 * @param {Source} source
 */
export async function* textOf(source) {
  const file = source instanceof Blob ? source : new Blob([source]);
  checkSize(file.size);
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first === 0x1f && second === 0x8b) throw new Unreadable("It is compressed. Unpack it first.");
  let encoding = "utf-8";
  if (first === 0xff || second === 0) encoding = "utf-16le";
  if (first === 0xfe || first === 0) encoding = "utf-16be";
  const decoder = new TextDecoder(encoding, { fatal: true });
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    const bytes = await file.slice(start, start + SLICE_BYTES).arrayBuffer();
    try {
      yield decoder.decode(bytes, { stream: start + SLICE_BYTES < file.size });
    } catch {
      throw new Unreadable("It is not text in UTF-8 or UTF-16.");
    }
  }
}

/** Finds where each object ends, and what `JSON.parse` would pass in silence or choke on. */
class Splitter {
  #line = 1;
  #firstLine = 1;
  /** The text of the open object and of the latest string, as far as earlier slices had them. */
  #object = "";
  #string = "";
  #inString = false;
  #escaped = false;
  #inList = false;
  #parts = 0;
  /** For each open bracket, the keys met so far.
   * @type {(Set<string> | null)[]} */
  #open = [];

  /** @param {string} text */
  *feed(text) {
    let [objectStart, stringStart] = [0, 0];
    for (let at = 0; at < text.length; at++) {
      const character = text[at];
      if (character === "\n") this.#line++;
      if (this.#inString) {
        if (character === "\n") this.#refuse("is not JSON");
        this.#inString = this.#escaped || character !== '"';
        this.#escaped = !this.#escaped && character === "\\";
        if (!this.#inString) this.#string += text.slice(stringStart, at + 1);
      } else if (!this.#open.length) {
        this.#between(character);
        objectStart = at;
      } else if (character === '"') {
        [this.#inString, this.#string, stringStart] = [true, "", at];
      } else if (this.#within(character)) {
        const value = this.#parse(this.#object + text.slice(objectStart, at + 1));
        this.#object = "";
        yield { value, line: this.#firstLine };
      }
    }
    if (this.#inString) this.#string += text.slice(stringStart);
    if (this.#open.length) this.#object += text.slice(objectStart);
    if (this.#object.length > FILE_LIMIT.length) this.#refuse(`is over ${FILE_LIMIT.length / MIB} MiB`);
  }

  end() {
    if (this.#open.length || this.#inList) this.#refuse("is cut short");
  }

  /** @param {string} character */
  #between(character) {
    // Files that were joined may each have had a byte order mark.
    if (" \t\r\n\ufeff".includes(character) || (character === "," && this.#inList)) return;
    this.#firstLine = this.#line;
    if (character === "{") [this.#open, this.#parts] = [[new Set()], 1];
    else if (character === (this.#inList ? "]" : "[")) this.#inList = !this.#inList;
    else this.#refuse("is not a JSON object");
  }

  /**
   * Whether this closes the object.
   * @param {string} character
   */
  #within(character) {
    if (character === "}" || character === "]") this.#open.pop();
    else if (character === ":") this.#noteKey();
    else if (character === "," || character === "{" || character === "[") {
      if (character !== ",") this.#open.push(character === "{" ? new Set() : null);
      if (++this.#parts > FILE_LIMIT.parts) this.#refuse(`has over ${FILE_LIMIT.parts.toLocaleString("en")} parts`);
      if (this.#open.length > FILE_LIMIT.depth) this.#refuse(`is nested over ${FILE_LIMIT.depth} deep`);
    }
    return !this.#open.length;
  }

  #noteKey() {
    const [keys, key] = [this.#open.at(-1), this.#parse(this.#string)];
    if (keys?.has(key)) this.#refuse(`has the key ${JSON.stringify(key.slice(0, 40))} twice`);
    keys?.add(key);
    this.#string = "";
  }

  /** @param {string} text */
  #parse(text) {
    try {
      return JSON.parse(text);
    } catch {
      this.#refuse("is not JSON");
    }
  }

  /** @param {string} why */
  #refuse(why) {
    throw new Unreadable(`Line ${this.#firstLine} ${why}.`);
  }
}

/**
 * A timer would do, but browsers slow those down in a tab that is out of sight.
 * @returns {Promise<number>} The time after.
 */
function letOthersRun() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve(performance.now());
    };
    port2.postMessage(null);
  });
}
