// Builds elements. Strings become text nodes and never markup, so users' text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

/** Replaces an element's children. Lists are flattened, and null and false left out. */
export function put(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
}

/** `h("a.button", {href}, "text")`; the attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const element = fill(document.createElement(tag), attributes, rest);
  element.classList.add(...classes);
  return element;
}

export function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function name(text) {
  return h("bdi.name", { title: text }, text);
}

export function card(title, ...children) {
  return h("section.card", h("h2", title), ...children);
}

export function parseSvg(markup) {
  return new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
}

/** Runs `job` one call at a time. Calls made meanwhile lead to one more run, not one each. */
export function coalesced(job) {
  let running = null;
  let again = false;
  return () => {
    again = true;
    running ??= (async () => {
      try {
        while (again) {
          again = false;
          await job();
        }
      } finally {
        running = null;
      }
    })();
    return running;
  };
}
