// Talking to the server.

export class Refused extends Error {}

const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
const RETRY_AFTER = [300, 1000, 2000, 4000, 8000];
const PATIENCE = 5000;

/** randomUUID is missing on plain HTTP, which is how phones on a home network reach us. */
export function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("");
}

/** For an answer that says which page comes next. It never ends, so whatever awaits it stays busy. */
export function go(answer) {
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  location.assign(answer.go);
  return new Promise(() => {});
}

/** An address at this page's table. A browser can hold several seats, so each request says which. */
export function at(prefix, path, query = {}) {
  const { table, seat } = document.getElementById("table").dataset;
  return `${prefix}/${table}${path}?${new URLSearchParams({ ...query, as: seat })}`;
}

export async function request(url, options = {}) {
  const response = await fetch(url, { signal: AbortSignal.timeout(30000), ...options });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Refused(answer.detail), { code: answer.code });
  return answer;
}

export const pictureAt = (id) => at("/api/tables", `/pictures/${id}`);

/** Returns the picture's id. */
export async function upload(file) {
  // The server would hang up on it, and a browser then reports no reason.
  if (file.size > 5e7) throw new Refused(`“${file.name}” can be at most 50 MB.`);
  const options = { method: "POST", body: file, signal: AbortSignal.timeout(300000) };
  const answer = await request(at("/api/tables", "/pictures", { filename: file.name }), options).catch((error) => {
    throw error instanceof Refused ? error : new Refused(`“${file.name}” did not reach the table.`);
  });
  return answer.picture;
}

/** With a key the server does it once however often it is asked, so then it is safe to retry. */
export async function post(url, body, key, { headers: more, ...options } = {}) {
  const headers = { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }), ...more };
  for (const wait of [...(key ? RETRY_AFTER : []), null]) {
    try {
      return await request(url, { method: "POST", headers, body: JSON.stringify(body), ...options });
    } catch (error) {
      if (error instanceof Refused) throw error;
      if (wait) await sleep(wait);
    }
  }
  throw new Refused("The table cannot be reached just now. What you typed is kept: try again.");
}

/**
 * Keeps a page up to date by socket, and by asking for as long as the socket is down.
 * `onCurrent` is called whenever the page is known to have all that happened before it last asked.
 * `wanted()` is a query that says what the page has open.
 */
export function follow(position, wanted, { onUpdate, onOnline, onCurrent }) {
  let socket,
    timer,
    failures = 0,
    heard = true;
  const refreshing = [];
  const isOpen = () => socket?.readyState === WebSocket.OPEN;
  const echo = () => `?${new URLSearchParams(wanted())}`;
  const ping = () => socket.send(`ping${echo()}`);
  const refreshed = () => refreshing.splice(0).forEach((done) => done());

  async function catchUp() {
    if (isOpen()) return;
    const [after, asked] = [position(), echo()];
    try {
      const update = await request(at("/t", "/update", { after, ...wanted() }));
      if (after === position() && !isOpen()) {
        onUpdate(update);
        onCurrent();
        if (asked === echo()) refreshed();
      }
      onOnline(true);
    } catch ({ code }) {
      // The server's own page says what has become of the seat or the table.
      if (code === "no_seat" || code === "no_table")
        location.replace(document.getElementById("table").dataset.gone ?? location.pathname + location.search);
      onOnline(isOpen());
      if (!isOpen()) refreshed();
    }
  }

  function connect() {
    clearTimeout(timer);
    if (socket) {
      socket.onopen = socket.onclose = socket.onmessage = null;
      socket.close();
    }
    heard = true;
    socket = new WebSocket(
      location.origin.replace("http", "ws") + at("/t", "/live", { after: position(), ...wanted() }),
    );
    socket.onopen = ping;
    socket.onmessage = ({ data }) => {
      [failures, heard] = [0, true];
      onOnline(true);
      if (data === `pong${echo()}`) refreshed();
      if (data.startsWith("pong")) onCurrent();
      else onUpdate(JSON.parse(data));
    };
    socket.onclose = () => {
      catchUp();
      timer = setTimeout(connect, Math.min(3000, 250 * 2 ** failures++));
    };
  }

  function probe() {
    if (!isOpen()) {
      catchUp();
      return connect();
    }
    heard = false;
    ping();
    setTimeout(() => heard || connect(), 4000);
  }

  /** Ends when the page has all that it now wants, or the server is down or too slow. */
  function refresh() {
    if (isOpen()) probe();
    else catchUp();
    return Promise.race([new Promise((done) => refreshing.push(done)), sleep(PATIENCE)]);
  }

  connect();
  setInterval(probe, 25000);
  addEventListener("online", probe);
  addEventListener("offline", () => onOnline(false));
  document.addEventListener("visibilitychange", () => document.hidden || probe());
  return { catchUp, probe, refresh };
}
