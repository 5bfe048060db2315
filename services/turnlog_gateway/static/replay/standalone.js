// Starts the theatre of a replay that was saved as one file.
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
theatre.offerLog(URL.createObjectURL(new Blob([reel.log])), reel.file, reel.audit, "whoever made this page");
theatre.refresh();
