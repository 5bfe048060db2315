// What the browser remembers. Where storage is forbidden or full, a value lasts as long as the page.

class Store {
  /** @type {Map<string, string>} */
  #unsaved = new Map();
  /** @type {Storage | undefined} */
  #storage;

  /** @param {"localStorage" | "sessionStorage"} kind */
  constructor(kind) {
    try {
      this.#storage = window[kind];
    } catch {}
  }

  /** @param {string} key */
  get(key) {
    return this.#unsaved.get(key) ?? this.#storage?.getItem(key) ?? null;
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  set(key, value) {
    try {
      /** @type {Storage} */ (this.#storage).setItem(key, value);
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, value);
    }
  }

  /** @param {string} key */
  remove(key) {
    this.#unsaved.delete(key);
    this.#storage?.removeItem(key);
  }

  /** @param {string} prefix */
  keys(prefix) {
    return [...Object.keys(this.#storage ?? {}), ...this.#unsaved.keys()].filter((key) => key.startsWith(prefix));
  }
}

/** Shared by all tabs, and kept when they close. */
export const browserStore = new Store("localStorage");
/** This tab's own. It survives a reload. */
export const tabStore = new Store("sessionStorage");
