// Shows what a route answered: a picture as a picture, and text with a word about any that is left out.
import { h, put, update } from "../../core/dom.js";
import { save } from "../download.js";

const FIRST_SHOWN = 20_000;
/** In characters. A stream has no end, and a bundle may be larger than a tab can hold. */
const MOST_KEPT = 5_000_000;

/**
 * @param {HTMLElement} output
 * @param {Response} response
 * @param {AbortController} stop
 */
export async function showAnswer(output, response, stop) {
  const kind = response.headers.get("content-type") ?? "";
  const status = () => h("p", { role: "status" }, h("b", response.status), ` ${kind}`);
  if (kind.startsWith("image/")) {
    const src = URL.createObjectURL(await response.blob());
    return put(output, status(), h("img", { src, alt: "The picture that was sent" }));
  }
  let [text, ending, shown] = ["", "", FIRST_SHOWN];
  let reading = true;
  const showAll = () => {
    shown = Number.POSITIVE_INFINITY;
    draw();
  };
  function draw() {
    const cut = text.length > shown;
    const [some, all] = [shown, text.length].map((count) => count.toLocaleString("en"));
    update(
      output,
      status(),
      text && h("pre", { tabindex: 0 }, text.slice(0, shown)),
      h(
        "div.choices",
        cut && [
          h("p", `These are the first ${some} of ${all} characters.`),
          h("button", { type: "button", onclick: showAll }, "Show all"),
        ],
        ending && h("p", ending),
        reading
          ? h("button", { type: "button", "data-key": "stop", onclick: () => stop.abort() }, "Stop")
          : cut && h("button", { type: "button", onclick: () => save(new Blob([text]), "answer.txt") }, "Save"),
      ),
    );
  }

  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  try {
    draw();
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      text += part.value;
      if (text.length > MOST_KEPT) stop.abort();
      draw();
    }
    if (kind.startsWith("application/json") && text) text = JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    const why = stop.signal.aborted ? "Stopped" : "The connection was lost";
    ending =
      text.length > MOST_KEPT ? "Stopped: the rest is too long for this page." : `${why} before the end of the answer.`;
  }
  reading = false;
  draw();
}
