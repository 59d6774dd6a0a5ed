// Keeps the table page up to date by socket, and by asking for as long as the socket is down.

import { byId } from "../dom.js";
import { codeOf, queryString, request, sleep, tableUrl } from "../net.js";

const REFRESH_TIMEOUT_MS = 5000;
const PONG_TIMEOUT_MS = 4000;
const PING_EVERY_MS = 25000;

/**
 * Starts to follow the table, and returns ways to hurry it.
 * @param {object} page
 * @param {() => number} page.position Returns the latest position that the page has.
 * @param {() => Record<string, string | number>} page.wanted Returns a query that says what the page has open.
 * @param {(update: Update) => void} page.onUpdate
 * @param {(online: boolean) => void} page.onOnline
 * @param {() => void} page.onCurrent Called when the page has all that happened before it last asked.
 */
export function followTable({ position, wanted, onUpdate, onOnline, onCurrent }) {
  /** @type {WebSocket} */
  let socket;
  let reconnectTimer = 0;
  let failures = 0;
  let heardSincePing = true;
  /** @type {((value?: unknown) => void)[]} */
  const pendingRefreshes = [];
  const isOpen = () => socket?.readyState === WebSocket.OPEN;
  const wantedQuery = () => `?${queryString(wanted())}`;
  const ping = () => socket.send(`ping${wantedQuery()}`);

  function finishRefreshes() {
    for (const resolve of pendingRefreshes.splice(0)) resolve();
  }

  /** Fetches what is new, unless the socket will bring it. */
  async function catchUp() {
    if (isOpen()) return;
    const after = position();
    const asked = wantedQuery();
    try {
      /** @type {Update} */
      const update = await request(tableUrl("/t", "/update", { after, ...wanted() }));
      if (after === position() && !isOpen()) {
        onUpdate(update);
        onCurrent();
        if (asked === wantedQuery()) finishRefreshes();
      }
      onOnline(true);
    } catch (error) {
      if (["no_seat", "no_table"].includes(codeOf(error))) {
        // The server's own page says what has become of the seat or the table.
        location.replace(byId("table").dataset.gone ?? location.pathname + location.search);
      }
      onOnline(isOpen());
      if (!isOpen()) finishRefreshes();
    }
  }

  function connect() {
    clearTimeout(reconnectTimer);
    if (socket) {
      socket.onopen = null;
      socket.onclose = null;
      socket.onmessage = null;
      socket.close();
    }
    heardSincePing = true;
    const path = tableUrl("/t", "/live", { after: position(), ...wanted() });
    socket = new WebSocket(location.origin.replace("http", "ws") + path);
    socket.onopen = ping;
    socket.onmessage = ({ data }) => {
      failures = 0;
      heardSincePing = true;
      onOnline(true);
      if (data === `pong${wantedQuery()}`) finishRefreshes();
      if (data.startsWith("pong")) onCurrent();
      else onUpdate(JSON.parse(data));
    };
    socket.onclose = () => {
      catchUp();
      reconnectTimer = setTimeout(connect, Math.min(3000, 250 * 2 ** failures));
      failures += 1;
    };
  }

  /** Checks that the socket is alive, and replaces it if not. */
  function probe() {
    if (!isOpen()) {
      catchUp();
      connect();
      return;
    }
    heardSincePing = false;
    ping();
    setTimeout(() => {
      if (!heardSincePing) connect();
    }, PONG_TIMEOUT_MS);
  }

  /** Ends when the page has all that it now wants, or the server is down or too slow. */
  function refresh() {
    if (isOpen()) probe();
    else catchUp();
    const answered = new Promise((resolve) => pendingRefreshes.push(resolve));
    return Promise.race([answered, sleep(REFRESH_TIMEOUT_MS)]);
  }

  connect();
  setInterval(probe, PING_EVERY_MS);
  addEventListener("online", probe);
  addEventListener("offline", () => onOnline(false));
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) probe();
  });
  const tellOfTyping = () => isOpen() && socket.send("typing");
  return { catchUp, probe, refresh, tellOfTyping };
}
