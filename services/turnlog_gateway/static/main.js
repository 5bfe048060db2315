// Finds out who is here, and opens the page that the address names.
import { api, forgetToken, token, trouble } from "./api.js";
import { h, name, put } from "./dom.js";

async function identify() {
  try {
    return token ? await api("/v1/me") : null;
  } catch (error) {
    if (error.code !== "unauthorized") throw error;
    forgetToken();
    trouble("Your link is not valid any more, so you are only watching. Ask the organiser for a new one.");
    return null;
  }
}

function signOut() {
  forgetToken();
  location.reload();
}

addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
addEventListener("unhandledrejection", (event) => {
  if (!event.reason?.code) return;
  event.preventDefault();
  if (event.reason.code === "unauthorized" && token) location.reload();
  else trouble(event.reason.message);
});

const main = document.querySelector("main");
const [section, ...rest] = location.pathname.split("/").filter(Boolean);
const page = { matches: "match", tournaments: "tournament", docs: "docs" }[section] ?? "home";
try {
  const [me, { open }] = await Promise.all([identify(), import(`./${page}.js`)]);
  const who = me && [name(me.player ?? "Operator"), h("button.quiet", { onclick: signOut }, "Sign out")];
  put(document.getElementById("identity"), who);
  await open(main, me?.player ?? null, ...rest);
} catch (error) {
  if (!error.code) throw error;
  main.className = "page";
  put(main, h("section.card", h("h1", "Nothing to show"), h("p", error.message), h("a.button", { href: "/" }, "All matches")));
}
