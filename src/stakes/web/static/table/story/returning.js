// Coming back: marks what this seat has yet to read, and starts reading there.
// A post is read only once it has been on the screen.
// How far a seat has read stays in its browser, since it could help to tell who paused.

import { byId, clearHash, el } from "../../dom.js";
import { recall, remember, seatKey } from "../../memory.js";
import { endIsInView, isUnreadable } from "./following.js";
import { reveal } from "./story.js";

const ASLEEP_AFTER_MS = 15000;
const POSTS = ".talk, .aside, .handout, :has(> blockquote):not(:has(.gist))";
const divider = el("p", { id: "since" }, "Since you left");
const [pageLoad] = performance.getEntriesByType("navigation");
let reloaded = pageLoad instanceof PerformanceNavigationTiming && pageLoad.type === "reload";
let lastAwakeAt = Date.now();
let away = true;
/** The position up to which all is read. So is each later one that is `seen`. */
let readTo = 0;
/** @type {Set<number>} */
let seen = new Set();
/** The latest position that this page has. */
let latest = 0;
/**
 * The position after which the divider stands, if it does.
 * @type {number | null}
 */
let dividerAfter = null;

/** @param {HTMLElement} line */
const positionOf = (line) => Number(line.dataset.position);

/** @param {HTMLElement} line */
const isUnread = (line) => positionOf(line) > readTo && !seen.has(positionOf(line));

/**
 * Returns a line's card, or else the line. A new line can be on an old card, whose start says what it is about.
 * @param {HTMLElement} line
 */
const blockOf = (line) => line.closest(".thread") ?? line;

const allLines = () => [...byId("story").querySelectorAll(".line")];

export const hasReadHere = () => recall(seatKey("read"), 0) > 0;

/** Whether this page has just stood still for a while, as on a phone or a laptop that slept. */
export function hasJustWoken() {
  const slept = Date.now() - lastAwakeAt > ASLEEP_AFTER_MS;
  lastAwakeAt = Date.now();
  away ||= slept;
  return slept;
}

/** Stops counting anything as read, until the reader is back and has been shown what is new. */
export function leave() {
  away = true;
}

export const isAway = () => away;

/**
 * Notes that lines have come, up to a position. Someone who is here has followed all but the posts among them.
 * @param {number} position
 * @param {HTMLElement[]} lines
 */
export function received(position, lines) {
  latest = position;
  if (away) return;
  const posts = new Set(lines.filter((line) => line.matches(POSTS)).map(positionOf));
  for (const linePosition of lines.map(positionOf)) if (!posts.has(linePosition)) seen.add(linePosition);
  markRead();
}

/**
 * Takes up where this browser left off. Returns the position after which the story must be loaded.
 * @param {number} lastOwnMove
 */
export function recallPlace(lastOwnMove) {
  /** @type {{ seen?: number[], known?: number, since?: number }} */
  const stored = recall(seatKey("reading"), {});
  readTo = recall(seatKey("read"), 0);
  seen = new Set(stored.seen);
  // A move that this browser never heard of was made on another device, where the story was read.
  if (lastOwnMove > (stored.known ?? readTo)) readTo = Math.max(readTo, lastOwnMove);
  if (reloaded) dividerAfter = stored.since ?? null;
  return Math.min(readTo, dividerAfter ?? readTo);
}

/**
 * Marks what is unread. Reading starts there, unless a link names an earlier line.
 * @param {HTMLElement | null} linked
 */
export function comeBack(linked) {
  const lines = allLines();
  const unread = lines.filter(isUnread);
  const keepsDivider = reloaded && dividerAfter !== null;
  if (unread.length && !keepsDivider) dividerAfter = Math.min(...unread.map(positionOf)) - 1;
  away = false;
  reloaded = false;
  const firstFresh = dividerAfter !== null && lines.find((line) => positionOf(line) > dividerAfter);
  if (firstFresh) {
    for (const line of lines) line.classList.toggle("fresh", positionOf(line) > dividerAfter);
    blockOf(firstFresh).before(divider);
  }
  if (linked && !isUnread(linked)) reveal(linked);
  else {
    // Otherwise the browser would scroll on to the link, past what was missed.
    if (linked) clearHash();
    if (unread.length) reveal(blockOf(unread[0]) === blockOf(firstFresh) ? divider : blockOf(unread[0]));
  }
  markRead();
  save();
}

/** Counts what is on the screen as read. */
function markRead() {
  if (away || readTo >= latest) return;
  const unread = allLines().filter(isUnread);
  if (!isUnreadable()) for (const line of unread.filter(endIsInView)) seen.add(positionOf(line));
  // Small print that was skipped is not worth coming back for.
  const furthest = Math.max(0, ...seen);
  const waiting = unread.filter((line) => isUnread(line) && !(line.matches(".note") && positionOf(line) < furthest));
  readTo = Math.min(latest, ...waiting.map((line) => positionOf(line) - 1));
  seen = new Set([...seen].filter((position) => position > readTo));
  save();
}

function save() {
  remember(seatKey("read"), readTo);
  remember(seatKey("reading"), { seen: [...seen], known: latest, since: dividerAfter });
}

byId("scroller").addEventListener("scroll", markRead);
setInterval(markRead, 300);
