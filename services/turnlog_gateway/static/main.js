// Starts every page but those under `/embed/`: finds out who is here, and opens the screen for them.
import { sendLeftovers } from "./core/commands.js";
import { main, openScreen } from "./core/screen.js";
import { identify, takeOffer } from "./core/sign-in.js";

/**
 * What a screen's module exports as `open`. `me` is the player who is signed in, and `parameters`
 * are the parts of the address that its route leaves open.
 * @typedef {(main: HTMLElement, me: string | null, ...parameters: string[]) => Promise<void>} Screen
 */

await openScreen(async (screen, parameters) => {
  const offer = takeOffer();
  const module = offer ? "screens/members/welcome.js" : screen;
  /** @type {[Awaited<ReturnType<typeof identify>>, {open: Screen}]} */
  const [who, { open }] = await Promise.all([identify(), import(`./${module}`)]);
  if (who) sendLeftovers();
  await open(main, who?.player ?? null, ...(offer ?? parameters));
});
