// Starts the theatre of a replay that was saved as one file.
import { examine } from "./findings.js";
import { Theatre } from "./theatre.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const packed = Uint8Array.from(atob(main.dataset.reel ?? ""), (byte) => byte.charCodeAt(0));
const reel = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

/** @type {Theatre} */
const theatre = new Theatre(main, reel.matchId, (wanted, viewer) => {
  const version = wanted ?? reel.frames.length;
  /** @type {{status: string, pictures: number[][]}} */
  const { status, pictures } = reel.frames[version - 1];
  const picture = pictures[reel.story.players.indexOf(viewer) + 1] ?? pictures[0];
  theatre.paint({ version, status, svg: picture.map((tag) => reel.tags[tag]).join("") });
});
theatre.tell(reel.story);
theatre.refresh();
const saved = new Blob([reel.log]);
const checked = { report: await examine(saved), audit: reel.audit, auditor: "whoever made this page" };
theatre.offerLog(URL.createObjectURL(saved), reel.file, checked);
