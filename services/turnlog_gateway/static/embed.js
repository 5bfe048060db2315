// Starts a page under `/embed/`. Another site frames it, and could steer a player's clicks. So it
// never takes up a session: everyone is a visitor, and links open a tab of their own.
import { h } from "./core/dom.js";
import { fullAddress, main, openScreen } from "./core/screen.js";

document.head.append(h("base", { target: "_blank" }));
main.after(h("footer.source", h("a", { href: fullAddress }, "Open in turnlog")));

await openScreen(async (screen, parameters) => {
  /** @type {{open: import("./main.js").Screen}} */
  const { open } = await import(`./${screen}`);
  await open(main, null, ...parameters);
});
