// Opens the screen that the gateway names for this address: see `SCREENS` in its `web/pages.py`.
import { h, put } from "./dom.js";
import { Refused } from "./http.js";
import { notify } from "./notices.js";

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const { screen, route = "" } = main.dataset;

/** Whether the page is made for another site's frame. */
export const embedded = route.startsWith("/embed/");
/** This page's address, or that of the page which it is a part of. */
export const fullAddress = location.origin + location.pathname.replace(/^\/+embed/, "");

/**
 * Shows why, if `opening` fails.
 * @param {(module: string, parameters: string[]) => Promise<unknown>} opening Takes a path under `static/`.
 */
export async function openScreen(opening) {
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refused)) return;
    event.preventDefault();
    notify("refused", event.reason.message);
    addEventListener("click", () => notify("refused", null), { once: true });
  });
  const parts = location.pathname.split("/").filter(Boolean);
  const holes = route.split("/").filter(Boolean);
  try {
    await opening(String(screen), parts.filter((_, index) => holes[index]?.startsWith("{")).map(decodeURIComponent));
  } catch (error) {
    const why = error instanceof Refused ? error.message : "This page could not be loaded. Try reloading it.";
    main.className = "page";
    put(main, h("section.card", h("h1", "Nothing to show"), h("p", why), h("a.button", { href: "/" }, "All matches")));
    if (!(error instanceof Refused)) throw error;
  }
}
