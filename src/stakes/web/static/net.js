// Requests to the server.

/** A failure whose message is meant for the player. */
export class Refused extends Error {
  /**
   * @param {string} message
   * @param {string} [code] The server's name for the reason, if the server refused.
   */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

const RETRY_DELAYS_MS = [300, 1000, 2000, 4000, 8000];
const MOST_PICTURE_BYTES = 5e7;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Returns a promise that never ends, to keep a button busy while the page is replaced. */
export const forever = () => new Promise(() => {});

/**
 * Returns the message of something that was caught.
 * @param {unknown} error
 */
export const messageOf = (error) => /** @type {Error} */ (error).message;

/**
 * Returns the server's name for the reason, if what was caught is its refusal.
 * @param {unknown} error
 */
export const codeOf = (error) => /** @type {Refused} */ (error).code;

/** Returns a random idempotency key. randomUUID is missing on plain HTTP, which phones on a home network use. */
export function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((number) => number.toString(36)).join("");
}

/**
 * Goes to the page that an answer names. The promise never ends, so whatever awaits it stays busy.
 * @param {Redirect} answer
 */
export function navigate(answer) {
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
  location.assign(answer.go);
  return forever();
}

/**
 * Returns an address at this page's table. A browser can hold several seats, so each request says which.
 * @param {"/t" | "/api/tables"} prefix
 * @param {string} path
 * @param {Record<string, string | number | boolean>} query
 */
export function tableUrl(prefix, path, query = {}) {
  const { table, seat } = document.getElementById("table").dataset;
  return `${prefix}/${table}${path}?${queryString({ ...query, as: seat })}`;
}

/** @param {Record<string, string | number | boolean>} query */
export function queryString(query) {
  return new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)])).toString();
}

/**
 * Returns the server's JSON answer, or throws its refusal. The caller says what type it expects.
 * @template [Answer=unknown]
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<Answer>}
 */
export async function request(url, options = {}) {
  const response = await fetch(url, { signal: AbortSignal.timeout(30000), ...options });
  const answer = await response.json();
  if (!response.ok) throw new Refused(answer.detail, answer.code);
  return answer;
}

/**
 * Posts JSON and returns the answer. With a key the server does it only once, so then a failure is retried.
 * @template [Answer=unknown]
 * @param {string} url
 * @param {object} body
 * @param {string} [key]
 * @param {{ headers?: Record<string, string>, signal?: AbortSignal }} options
 * @returns {Promise<Answer>}
 */
export async function post(url, body, key, options = {}) {
  const headers = { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }), ...options.headers };
  const delays = key ? RETRY_DELAYS_MS : [];
  for (let attempt = 0; attempt <= delays.length; attempt++) {
    try {
      return await request(url, { ...options, method: "POST", headers, body: JSON.stringify(body) });
    } catch (error) {
      if (error instanceof Refused) throw error;
      if (attempt < delays.length) await sleep(delays[attempt]);
    }
  }
  throw new Refused("The table cannot be reached just now. What you typed is kept: try again.");
}

/**
 * Posts JSON, and goes to the page that the answer names.
 * @param {string} url
 * @param {object} body
 */
export async function postAndNavigate(url, body = {}) {
  await navigate(await post(url, body));
}

/** @param {string} id */
export const pictureUrl = (id) => tableUrl("/api/tables", `/pictures/${id}`);

/**
 * Uploads a picture and returns its id.
 * @param {File} file
 */
export async function uploadPicture(file) {
  // The server would hang up on it, and a browser then reports no reason.
  if (file.size > MOST_PICTURE_BYTES) throw new Refused(`“${file.name}” can be at most 50 MB.`);
  const url = tableUrl("/api/tables", "/pictures", { filename: file.name });
  try {
    /** @type {{ picture: string }} */
    const answer = await request(url, { method: "POST", body: file, signal: AbortSignal.timeout(300000) });
    return answer.picture;
  } catch (error) {
    throw error instanceof Refused ? error : new Refused(`“${file.name}” did not reach the table.`);
  }
}
