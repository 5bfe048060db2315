// SHA-256 and Ed25519 from WebCrypto, over text and in hex.

/** The y of each point of small order, little-endian. WebCrypto takes these as keys, for which anyone can sign. */
const SMALL_ORDER = new Set([
  "0000000000000000000000000000000000000000000000000000000000000000",
  "0100000000000000000000000000000000000000000000000000000000000000",
  "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
  "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
  "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
]);
/** A y of 2^255 - 19 or more: a second spelling of a smaller one. */
const UNREDUCED = /^(e[d-f]|f.)f{60}7f$/;
const BASE_POINT = `58${"66".repeat(31)}`;

/** What a platform may lack. Each method gives null where it cannot tell. */
export class Cryptography {
  /** Browsers give it only to secure pages. */
  #subtle = /** @type {SubtleCrypto | undefined} */ (globalThis.crypto?.subtle);
  #encoder = new TextEncoder();
  #knowsEd25519 = this.#import(BASE_POINT).then(Boolean, () => false);

  /** @returns {Promise<"WebCrypto" | "Ed25519" | null>} */
  async lacks() {
    if (!this.#subtle) return "WebCrypto";
    return (await this.#knowsEd25519) ? null : "Ed25519";
  }

  /** @param {string} text */
  async hash(text) {
    if (!this.#subtle) return null;
    return hexOf(await this.#subtle.digest("SHA-256", this.#encoder.encode(text)));
  }

  /**
   * Whether that key signed this text.
   * @param {{key: string, signature: string}} signed
   * @param {string} text
   */
  async holds({ key, signature }, text) {
    if (!isKey(key) || !/^[0-9a-f]{128}$/.test(signature)) return false;
    if (isWeak(key) || isWeak(signature.slice(0, 64))) return false;
    if (!this.#subtle || !(await this.#knowsEd25519)) return null;
    const imported = await this.#import(key).catch(() => null);
    if (!imported) return false;
    return this.#subtle.verify("Ed25519", imported, bytesOfHex(signature), this.#encoder.encode(text));
  }

  /** @param {string} key */
  async #import(key) {
    return this.#subtle?.importKey("raw", bytesOfHex(key), "Ed25519", false, ["verify"]);
  }
}

/** @param {string} text */
export function isKey(text) {
  return /^[0-9a-f]{64}$/.test(text);
}

/** @param {string} point */
function isWeak(point) {
  const top = Number.parseInt(point.slice(62), 16) & 0x7f;
  const y = point.slice(0, 62) + top.toString(16).padStart(2, "0");
  return SMALL_ORDER.has(y) || UNREDUCED.test(y);
}

/** @param {ArrayBuffer} bytes */
export function hexOf(bytes) {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} hex */
function bytesOfHex(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}
