// Builds and updates elements. Strings become text nodes and never markup, so users' text stays text.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {{[name: `on${string}`]: (event: any) => unknown, [name: string]: unknown}} Attributes */
/**
 * @template {string} S
 * @typedef {(S extends `${infer Tag}.${string}` ? Tag : S) extends infer Tag extends keyof HTMLElementTagNameMap
 *   ? HTMLElementTagNameMap[Tag] : HTMLElement} ElementOf
 */

/** What each element was built with, as against what its user has made of it since.
 * @type {WeakMap<Node, Attributes>} */
const described = new WeakMap();

/**
 * `h("a.button", {href}, "text")`. The attributes may be left out.
 * @template {string} S
 * @param {S} selector
 * @param {Attributes | Child} [first]
 * @param {Children} children
 */
export function h(selector, first, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = /** @type {Attributes} */ (first?.constructor === Object ? first : {});
  if (attributes !== first) children.unshift(/** @type {Child} */ (first));
  const element = document.createElement(tag);
  describe(element, { ...attributes, class: [...classes, attributes.class].filter(Boolean).join(" ") || null });
  return /** @type {ElementOf<S>} */ (put(element, children));
}

/**
 * An SVG element.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Children} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  describe(element, attributes);
  return put(element, children);
}

/**
 * Replaces an element's children. Lists are flattened, and null and false left out.
 * @template {Element} E
 * @param {E} element
 * @param {Children} children
 */
export function put(element, ...children) {
  element.replaceChildren();
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

/**
 * Like `put`, but changes only what differs. So focus, scroll, typed text, open `details` and a
 * click under way all survive. Siblings are matched by `data-key` or `id`, or else by their order.
 *
 * The children only describe what is wanted, and most are thrown away: keep no reference to them.
 * A handler finds its own element as `event.currentTarget`.
 * @template {Element} E
 * @param {E} element
 * @param {Children} children
 */
export function update(element, ...children) {
  /** @type {Map<string, Node[]>} */
  const spare = new Map();
  for (const node of [...element.childNodes].reverse()) {
    const kind = kindOf(node);
    if (!spare.get(kind)?.push(node)) spare.set(kind, [node]);
  }
  const wanted = nodesOf(children).map((fresh) => patch(spare.get(kindOf(fresh))?.pop(), fresh));
  for (const node of [...spare.values()].flat()) element.removeChild(node);
  const focused = document.activeElement;
  let next = element.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else element.insertBefore(node, next);
  }
  // An element that had to move has lost the focus.
  if (focused !== document.activeElement && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  return element;
}

/** @param {string} text A player's name, which may be long or run from right to left. */
export function name(text) {
  return h("bdi.name", { title: text }, text);
}

/**
 * @param {string} title
 * @param {Children} children
 */
export function card(title, ...children) {
  return h("section.card", { "data-key": title }, h("h2", title), children);
}

/**
 * @param {Child} child
 * @returns {Node[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child == null || child === false) return [];
  return [child instanceof Node ? child : new Text(String(child))];
}

/** @param {Node} node */
function kindOf(node) {
  const attributes = described.get(node);
  return `${node.nodeName} ${attributes?.["data-key"] ?? attributes?.id ?? ""}`;
}

/**
 * @param {Node | undefined} old
 * @param {Node} fresh
 */
function patch(old, fresh) {
  if (!old || old === fresh) return fresh;
  if (old instanceof Element) {
    describe(old, described.get(fresh) ?? {});
    update(old, [...fresh.childNodes]);
  } else if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  return old;
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
function describe(element, attributes) {
  const before = described.get(element) ?? {};
  described.set(element, attributes);
  for (const key of Object.keys({ ...before, ...attributes })) {
    const value = attributes[key];
    if (value === before[key]) continue;
    if (key.startsWith("on")) Object.assign(element, { [key]: value ?? null });
    else if (value == null || value === false) element.removeAttribute(key);
    else element.setAttribute(key, value === true ? "" : String(value));
  }
}
