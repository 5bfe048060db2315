// Waiting, and work that must not overlap.

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Runs `job` one call at a time. Calls made meanwhile lead to one more run, not one each.
 * @param {() => unknown} job
 */
export function coalesced(job) {
  /** @type {Promise<void> | null} */
  let running = null;
  let again = false;
  const run = async () => {
    while (again) {
      again = false;
      await job();
    }
  };
  return () => {
    again = true;
    running ??= run().finally(() => {
      running = null;
    });
    return running;
  };
}

/** Calls back if it is not fed in time. It starts with its first meal. */
export class Watchdog {
  #timer = 0;

  /**
   * @param {number} ms
   * @param {() => void} bark
   */
  constructor(ms, bark) {
    this.ms = ms;
    this.bark = bark;
  }

  feed() {
    this.stop();
    this.#timer = setTimeout(this.bark, this.ms);
  }

  stop() {
    clearTimeout(this.#timer);
  }
}
