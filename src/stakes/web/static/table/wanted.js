// The server sends the menu, the cards and most forms only while this page has them open.

import { byId } from "../dom.js";

const KEPT_SECONDS = 10;
/** @type {Record<string, string>} */
let opened = {};
let idleSeconds = 0;
let pagesOfCards = 1;
let waits = 0;
/** @type {() => Promise<unknown>} */
let refresh;
let lastQueryJson = "";
/** @type {Promise<unknown>} */
let lastRefresh;

/**
 * Returns a query that says what the page has open.
 * @returns {Record<string, string | number>}
 */
export function query() {
  if (!byId("characters")?.offsetParent) return opened;
  return { ...opened, cast: byId("find").value.trim(), lots: pagesOfCards };
}

/** @param {number} pages */
function showCards(pages) {
  pagesOfCards = pages;
  include();
}

/** @param {() => Promise<unknown>} refreshPage Tells the server of `query()`, and ends when the page has all of it. */
export function connect(refreshPage) {
  refresh = refreshPage;
  lastQueryJson = JSON.stringify(query());
  if (!byId("characters")) return;
  new ResizeObserver(() => include()).observe(byId("characters"));
  byId("find").addEventListener("input", () => showCards(1));
  byId("more-cards").addEventListener("click", () => showCards(pagesOfCards + 1));
}

/**
 * Asks for these parts too, such as `{ menu: "" }`, and ends when the page has all that it wants.
 * @param {Record<string, string>} parts
 */
export function include(parts = {}) {
  opened = { ...opened, ...parts };
  idleSeconds = 0;
  const json = JSON.stringify(query());
  if (json !== lastQueryJson) {
    lastQueryJson = json;
    lastRefresh = refresh();
  }
  return lastRefresh;
}

/**
 * Like `include`, for what someone has tapped and is waiting to see.
 * @param {Record<string, string>} [parts]
 */
export async function waitFor(parts) {
  document.body.classList.toggle("fetching", ++waits > 0);
  await include(parts);
  document.body.classList.toggle("fetching", --waits > 0);
}

setInterval(() => {
  idleSeconds = document.querySelector("dialog[open]") ? 0 : idleSeconds + 1;
  if (idleSeconds < KEPT_SECONDS) return;
  opened = {};
  include();
}, 1000);
