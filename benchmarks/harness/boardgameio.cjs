// Prints the milliseconds of CPU that boardgame.io's server spends on a move, under the load of
// moves.py. Its game is only a bid and its answer, and it stores nothing on disk.
// Usage, in a folder that has boardgame.io and socket.io-client: node boardgameio.cjs TABLES MOVES

const { fork } = require("node:child_process");
const { once } = require("node:events");
const installed = require("node:module").createRequire(`${process.cwd()}/`);

const SEATS = ["0", "1", "2", "3"];

function serve() {
  const bids = {
    name: "bids",
    disableUndo: true,
    turn: { activePlayers: { all: "bidding" } },
    setup: () => ({
      purses: SEATS.map(() => 7),
      characters: SEATS.map((name) => ({ name, qualities: ["Bold", "Sly", "Rich"] })),
      offer: null,
    }),
    moves: {
      challenge({ G, playerID }, text, strength) {
        G.offer = { proposer: playerID, text, price: strength - 1 };
      },
      accept({ G, playerID }) {
        G.purses[G.offer.proposer] -= G.offer.price;
        G.purses[playerID] += G.offer.price;
        G.offer = null;
      },
    },
  };
  const { app } = installed("boardgame.io/server").Server({ games: [bids], origins: [] });
  const listener = app.listen(0, "127.0.0.1", () => process.send(listener.address().port));
  process.on("message", () => process.send(process.cpuUsage()));
  process.on("disconnect", () => process.exit());
}

async function seated(port, match) {
  const sockets = [];
  for (const seat of SEATS) {
    const socket = installed("socket.io-client").io(`http://127.0.0.1:${port}/bids`, { transports: ["websocket"], forceNew: true });
    socket.emit("sync", match, seat, undefined, SEATS.length);
    await once(socket, "sync");
    sockets.push(socket);
  }
  let made = 0;
  return async function play(moves) {
    for (const last = made + moves; made < last; made++) {
      const playerID = SEATS[Math.ceil(made / 2) % SEATS.length];
      const move = made % 2 ? { type: "accept", args: [] } : { type: "challenge", args: ["Slips past the guard.", 3] };
      const heard = sockets.map((socket) => once(socket, "update"));
      sockets[playerID].emit("update", { type: "MAKE_MOVE", payload: { ...move, playerID } }, made, match, playerID);
      await Promise.all(heard);
    }
  };
}

async function measure(howMany, moves) {
  const server = fork(__filename, [], { env: { ...process.env, NODE_ENV: "production" } });
  const [port] = await once(server, "message");
  const tables = [];
  while (tables.length < howMany) tables.push(await seated(port, `match ${tables.length}`));
  async function afterPlaying() {
    await Promise.all(tables.map((play) => play(moves)));
    server.send("cpu");
    const [{ user, system }] = await once(server, "message");
    return (user + system) / 1000;
  }
  const warm = await afterPlaying();
  console.log(((await afterPlaying()) - warm) / (howMany * moves));
  process.exit();
}

if (process.send) serve();
else measure(...process.argv.slice(2).map(Number));
