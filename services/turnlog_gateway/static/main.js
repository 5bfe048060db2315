// Opens the screen that the gateway names for this address: see `SCREENS` in its `web/pages.py`.
import { sendLeftovers } from "./core/commands.js";
import { h, put } from "./core/dom.js";
import { Refused } from "./core/http.js";
import { notify } from "./core/notices.js";
import { identify, takeOffer } from "./core/sign-in.js";

/**
 * What a screen's module exports as `open`. `me` is the player who is signed in, and `parameters`
 * are the parts of the address that its route leaves open.
 * @typedef {(main: HTMLElement, me: string | null, ...parameters: string[]) => Promise<void>} Screen
 */

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refused)) return;
  event.preventDefault();
  notify("refused", event.reason.message);
  addEventListener("click", () => notify("refused", null), { once: true });
});

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const { screen, route = "" } = main.dataset;
const parts = location.pathname.split("/").filter(Boolean);
const holes = route.split("/").filter(Boolean);
try {
  const offer = takeOffer();
  const module = offer ? "screens/members/welcome.js" : screen;
  /** @type {[Awaited<ReturnType<typeof identify>>, {open: Screen}]} */
  const [who, { open }] = await Promise.all([identify(), import(`./${module}`)]);
  if (who) sendLeftovers();
  const parameters = parts.filter((_, index) => holes[index]?.startsWith("{")).map(decodeURIComponent);
  await open(main, who?.player ?? null, ...(offer ?? parameters));
} catch (error) {
  const why = error instanceof Refused ? error.message : "This page could not be loaded. Try reloading it.";
  main.className = "page";
  put(main, h("section.card", h("h1", "Nothing to show"), h("p", why), h("a.button", { href: "/" }, "All matches")));
  if (!(error instanceof Refused)) throw error;
}
