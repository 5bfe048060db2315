// @ts-nocheck
// The form with which a player starts a match. Its fields come from the game's options.
import { join, randomHex, send } from "../core/commands.js";
import { card, h, put } from "../core/dom.js";

const CHECK_IN_SECONDS = 24 * 3600;
const CLOCKS = [
  ["None", null],
  ["5 minutes each, plus 5 s a move", { seconds: 300, increment: 5 }],
  ["15 minutes each", { seconds: 900 }],
  ["A day a move", { move_seconds: 86400 }],
];

/** A labelled control, with `read()` for its value. */
function field(label, control, read) {
  return Object.assign(h("label.field", h("span", label), control), { read });
}

function menu(label, pairs, chosen = 0, onchange = () => {}) {
  const select = h("select", { onchange }, pairs.map(([text], index) => h("option", { selected: index === chosen }, text)));
  return field(label, select, () => pairs[select.selectedIndex][1]);
}

/** Null for an option that no simple control fits; it keeps its default. */
function optionField(key, schema) {
  const label = key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");
  const kind = schema.anyOf?.find(({ type }) => type !== "null") ?? schema;
  const values = kind.type === "boolean" ? [false, true] : kind.enum;
  const words = (value) => ({ false: "No", true: "Yes" })[value] ?? value;
  if (values) return menu(label, values.map((value) => [words(value), value]), values.indexOf(schema.default));
  if (kind.type !== "integer") return null;
  const input = h("input", { type: "number", min: kind.minimum, max: kind.maximum, value: schema.default });
  return field(label, input, () => (input.value === "" ? undefined : +input.value));
}

export function newMatch(games, me) {
  const [opponents, options, refusal] = [h("div.fields"), h("div.fields"), h("p.refusal", { role: "alert" })];
  const game = menu("Game", games.map((each) => [each.title, each]), 0, layOut);
  const clock = menu("Clock", CLOCKS);
  let settings = [];

  function layOut() {
    const { seats, bots, options: schema } = game.read();
    const sensibleFirst = bots.toSorted((a, b) => (b === "sensible") - (a === "sensible"));
    const kinds = [...sensibleFirst.map((bot) => [`Bot: ${bot}`, `bot:${bot}`]), ["Anyone who joins", ""]];
    put(opponents, Array.from({ length: seats.at(-1) - 1 }, (_, index) =>
      menu(`Seat ${index + 2}`, index + 1 < seats[0] ? kinds : [["Nobody", null], ...kinds])));
    const { properties = {} } = schema.$defs?.[schema.$ref?.split("/").at(-1)] ?? schema;
    settings = Object.entries(properties).map(([key, each]) => [key, optionField(key, each)]).filter(([, control]) => control);
    put(options, clock, settings.map(([, control]) => control));
  }

  async function onsubmit(event) {
    event.preventDefault();
    const others = [...opponents.children].map((each) => each.read()).filter((other) => other !== null);
    const bots = others.filter(Boolean).map((bot, index, all) => (all.indexOf(bot) < index ? `${bot}:${index + 1}` : bot));
    const body = {
      players: [me, ...bots],
      seats: others.length + 1,
      check_in: CHECK_IN_SECONDS,
      clock: clock.read(),
      options: Object.fromEntries(settings.map(([key, control]) => [key, control.read()])),
    };
    start.disabled = true;
    try {
      const reply = await send(game.read().name, randomHex().slice(0, 12), { type: "create", ...body });
      await join(reply.game, reply.match_id);
      location.assign(`/matches/${reply.game}/${reply.match_id}`);
    } catch (error) {
      put(refusal, error.message);
    }
    start.disabled = false;
  }

  const start = h("button.primary", "Start");
  layOut();
  return card("New match", h("form.stack", { onsubmit }, game, opponents, h("details", h("summary", "Options"), options), refusal, start));
}
