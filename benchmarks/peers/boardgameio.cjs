#!/usr/bin/env node
// Throughput, latency and CPU per move of a boardgame.io server on loopback.
//
//   npm install --prefix js boardgame.io@0.50.2
//   NODE_PATH=js/node_modules node boardgameio.cjs [matches=100] [waves=10]
//
// The server is a child process: default in-memory store, NODE_ENV=production, lobby
// credentials checked on each move. Players are bare socket.io-client websockets speaking
// the wire protocol, so the load generator stays cheap. A move is one whole turn (play or
// discard, then draw); it is done when BOTH players have received their view of it.
// A wave sets up its matches (untimed), then plays all of them to the end (timed).
'use strict';

process.env.NODE_ENV = 'production';
delete process.env.FLATFILE_DIR; // would replace the in-memory store

const { fork } = require('node:child_process');
const { once } = require('node:events');
const os = require('node:os');

const HOST = '127.0.0.1';
const SUITS = ['red', 'green', 'blue', 'white', 'yellow'];
const VALUES = [0, 0, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const WARM_UP_MOVES = 8000;
const DEADLINE_MS = 300_000;

const piles = () => Object.fromEntries(SUITS.map((suit) => [suit, []]));
const fits = (pile, card) => pile.length === 0 || pile.at(-1).value <= card.value;

// 60 cards, two hands of 8, 44 turns: the size of one round of Lost Cities.
function cardGame() {
  const { INVALID_MOVE } = require('boardgame.io/core');
  const takeTurn = ({ G, playerID }, index, play) => {
    const hand = G.hands[playerID];
    const card = hand[index];
    if (!card) return INVALID_MOVE;
    const pile = (play ? G.expeditions[playerID] : G.discards)[card.suit];
    if (play && !fits(pile, card)) return INVALID_MOVE;
    pile.push(...hand.splice(index, 1));
    hand.push(G.deck.pop());
  };
  return {
    name: 'cards',
    disableUndo: true,
    setup({ random }) {
      const deck = random.Shuffle(SUITS.flatMap((suit) => VALUES.map((value) => ({ suit, value }))));
      const hands = { 0: deck.splice(0, 8), 1: deck.splice(0, 8) };
      return { deck, hands, expeditions: { 0: piles(), 1: piles() }, discards: piles() };
    },
    moves: { takeTurn: { move: takeTurn, client: false } },
    turn: { minMoves: 1, maxMoves: 1 },
    endIf: ({ G }) => G.deck.length === 0 || undefined,
    playerView: ({ G: { deck, hands, ...open }, playerID }) => ({
      ...open,
      deckSize: deck.length,
      hand: hands[playerID] ?? [],
    }),
  };
}

const cpuMicros = () => {
  const { user, system } = process.cpuUsage();
  return user + system;
};

async function serve() {
  const { Server } = require('boardgame.io/server');
  const server = Server({ games: [cardGame()], origins: false });
  const { appServer } = await server.run({ port: { host: HOST, port: 0 } });
  process.on('message', () => process.send(cpuMicros()));
  process.on('disconnect', () => process.exit());
  process.send(appServer.address().port);
}

async function post(url, body) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.json();
}

async function seat(base, matchID, playerID) {
  const { io } = require('socket.io-client');
  const joined = await post(`${base}/games/cards/${matchID}/join`, { playerID, playerName: playerID });
  const credentials = joined.playerCredentials;
  const socket = io(`${base}/cards`, { transports: ['websocket'], forceNew: true });
  socket.emit('sync', matchID, playerID, credentials, 2);
  const [, sync] = await once(socket, 'sync');
  return { socket, matchID, playerID, credentials, sync, state: sync.state };
}

async function openMatch(base) {
  const { matchID } = await post(`${base}/games/cards/create`, { numPlayers: 2 });
  return [await seat(base, matchID, '0'), await seat(base, matchID, '1')];
}

const nextView = (player) =>
  new Promise((resolve) => player.socket.once('update', (_, state) => resolve((player.state = state))));

async function playOut(players, latencies) {
  while (!players[0].state.ctx.gameover) {
    const { socket, matchID, playerID, credentials, state } = players[players[0].state.ctx.currentPlayer];
    const card = state.G.hand[0];
    const args = [0, fits(state.G.expeditions[playerID][card.suit], card)];
    const action = { type: 'MAKE_MOVE', payload: { type: 'takeTurn', args, playerID, credentials } };
    const views = Promise.all(players.map(nextView));
    const sent = performance.now();
    socket.emit('update', action, state._stateID, matchID, playerID);
    await views;
    latencies.push(performance.now() - sent);
  }
}

async function measure(base, serverCpu, matches, waves) {
  const latencies = [];
  let wallMs = 0, serverMicros = 0, clientMicros = 0, viewBytes = 0;
  for (let wave = 0; wave < waves; wave++) {
    const tables = await Promise.all(Array.from({ length: matches }, () => openMatch(base)));
    const before = { server: await serverCpu(), client: cpuMicros(), wall: performance.now() };
    await Promise.all(tables.map((players) => playOut(players, latencies)));
    wallMs += performance.now() - before.wall;
    clientMicros += cpuMicros() - before.client;
    serverMicros += (await serverCpu()) - before.server;
    viewBytes = JSON.stringify(tables[0][0].state).length;
    tables.flat().forEach((player) => player.socket.close());
  }
  latencies.sort((a, b) => a - b);
  const moves = latencies.length;
  const quantile = (q) => +latencies[Math.floor(q * (moves - 1))].toFixed(3);
  return {
    matches,
    moves,
    moves_per_s: Math.round((moves / wallMs) * 1000),
    server_cpu_us_per_move: Math.round(serverMicros / moves),
    client_cpu_us_per_move: Math.round(clientMicros / moves),
    p50_ms: quantile(0.5),
    p99_ms: quantile(0.99),
    final_view_bytes: viewBytes,
    load_average: +os.loadavg()[0].toFixed(2),
  };
}

async function main([matches = 100, waves = 10]) {
  setTimeout(() => { throw new Error('benchmark timed out'); }, DEADLINE_MS).unref();
  const server = fork(__filename, ['--serve']);
  const [port] = await once(server, 'message');
  const base = `http://${HOST}:${port}`;
  const serverCpu = async () => {
    server.send('cpu');
    return (await once(server, 'message'))[0];
  };
  await measure(base, serverCpu, matches, Math.ceil(WARM_UP_MOVES / 44 / matches));
  console.log(JSON.stringify(await measure(base, serverCpu, matches, waves)));
  server.disconnect();
}

if (process.argv[2] === '--serve') serve();
else main(process.argv.slice(2).map(Number));
