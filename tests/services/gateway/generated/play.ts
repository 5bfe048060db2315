// Plays a match through the types that openapi-typescript has made.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Schemas = components["schemas"];

const [baseUrl, token] = process.argv.slice(2);
const client = createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${token}` } });
const game = "lost_cities";

function answer<T>({ data, error }: { data?: T; error?: unknown }): T {
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

const created = answer(await client.POST("/v1/{game}/matches", {
  params: { path: { game } },
  body: { players: ["ann", "bob"], options: { rounds: 1, turn_limit: 6 } },
}));
const path = { game, match_id: created.match_id! } as const;

for (;;) {
  const { to_move: player, table } = answer(await client.GET("/v1/{game}/matches/{match_id}", { params: { path } }));
  if (!player) break;
  if (!(table && "expeditions" in table)) throw new Error("This is no table of Lost Cities.");
  table satisfies Schemas["LostCitiesTableView"];
  const { legal } = answer(await client.GET("/v1/{game}/matches/{match_id}/legal", { params: { path, query: { player } } }));
  const move = legal.find((each) => "action" in each && each.action === "discard")!;
  answer(await client.POST("/v1/{game}/matches/{match_id}/moves", { params: { path }, body: { player, move } }));
}
console.log(game, path.match_id);

// @ts-expect-error No game has this option.
({ options: { round: 1 } }) satisfies Schemas["NewMatch"];
// @ts-expect-error No game has this move.
({ move: { type: "castle" } }) satisfies Schemas["Moving"];
