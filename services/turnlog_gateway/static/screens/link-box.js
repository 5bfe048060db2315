// A link or a key to pass on, with a button that copies it.
import { h, update } from "../core/dom.js";

/**
 * It keeps references to its parts, so make it once and draw that same element.
 * @param {string} label
 * @param {string} address
 */
export function linkBox(label, address, deed = "Copy the link") {
  const link = h("input", { readonly: true, value: address, onfocus: (event) => event.currentTarget.select() });
  const said = h("p.faint", { role: "status" });
  async function copy() {
    // The clipboard's own interface needs HTTPS, which a club's network may lack.
    const copied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    if (!copied) link.select();
    update(said, copied || document.execCommand("copy") ? "Copied." : "It is selected: copy it from the box.");
  }
  return h(
    "div.invitation",
    { "data-key": address },
    h("label.field", h("span", label), link),
    h("button", { onclick: copy }, deed),
    said,
  );
}
