// Coming back: marks what this seat has yet to read, and starts reading there.
// A post is read only once it has been on the screen.
// How far a seat has read stays in its browser, since it could help to tell who paused.

import { byId, el } from "../../dom.js";
import { endIsInView, isUnreadable } from "./following.js";
import { mine, recall, remember } from "../../memory.js";
import { reveal } from "./story.js";

const ASLEEP_AFTER = 15000;
const POSTS = ".talk, .aside, .handout, :has(> blockquote):not(:has(.gist))";
const divider = el("p", { id: "since" }, "Since you left");
let reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
let awakeAt = Date.now();
let away = true;
/** All up to this position is read, and so is each later one that is `seen`. */
let read = 0;
let seen = new Set();
/** The latest position that this page has. */
let known = 0;
/** The position after which the divider stands, if it does. */
let since = null;

const positionOf = (line) => Number(line.dataset.position);
const allLines = () => [...byId("story").querySelectorAll(".line")];
const isUnread = (line) => positionOf(line) > read && !seen.has(positionOf(line));

export const hasReadHere = () => recall(mine("read"), 0) > 0;

/** Whether this page has just stood still for a while, as on a phone or a laptop that slept. */
export function slept() {
  const gap = Date.now() - awakeAt;
  awakeAt = Date.now();
  away ||= gap > ASLEEP_AFTER;
  return gap > ASLEEP_AFTER;
}

/** From here on nothing counts as read, until the reader is back and has been shown what is new. */
export function leave() {
  away = true;
}

export const isAway = () => away;

/** Lines have come, up to this position. Someone who is here has followed all but the posts among them. */
export function received(position, lines) {
  known = position;
  const posts = new Set(lines.filter((line) => line.matches(POSTS)).map(positionOf));
  for (const each of away ? [] : lines.map(positionOf)) if (!posts.has(each)) seen.add(each);
  look();
}

/** Takes up where this browser left off. Returns the position after which the story must be loaded. */
export function recallPlace(lastOwnMove) {
  const kept = recall(mine("reading"), {});
  [read, seen] = [recall(mine("read"), 0), new Set(kept.seen)];
  // A move that this browser never heard of was made on another device, where the story was read.
  if (lastOwnMove > (kept.known ?? read)) read = Math.max(read, lastOwnMove);
  if (reloaded) since = kept.since ?? null;
  return Math.min(read, since ?? read);
}

/** Marks what is unread. Reading starts there, unless a link names an earlier line. */
export function comeBack(linked) {
  const lines = allLines();
  const unread = lines.filter(isUnread);
  if (unread.length && !(reloaded && since !== null)) since = Math.min(...unread.map(positionOf)) - 1;
  [away, reloaded] = [false, false];
  const first = since !== null && lines.find((line) => positionOf(line) > since);
  if (first) {
    for (const line of lines) line.classList.toggle("fresh", positionOf(line) > since);
    startOf(first).before(divider);
  }
  if (linked && !isUnread(linked)) reveal(linked);
  else {
    // Or the browser would scroll on to the link, past what was missed.
    if (linked) history.replaceState(null, "", location.pathname + location.search);
    if (unread.length) reveal(startOf(unread[0]) === startOf(first) ? divider : startOf(unread[0]));
  }
  look();
  save();
}

/** A new line can be on an old card, and then the card's start says what it is about. */
const startOf = (line) => line.closest(".thread") ?? line;

function look() {
  if (away || read >= known) return;
  const unread = allLines().filter(isUnread);
  for (const line of isUnreadable() ? [] : unread) if (endIsInView(line)) seen.add(positionOf(line));
  // Small print that was skipped is not worth coming back for.
  const furthest = Math.max(0, ...seen);
  const waiting = unread.filter((line) => isUnread(line) && !(line.matches(".note") && positionOf(line) < furthest));
  read = Math.min(known, ...waiting.map((line) => positionOf(line) - 1));
  seen = new Set([...seen].filter((position) => position > read));
  save();
}

function save() {
  remember(mine("read"), read);
  remember(mine("reading"), { seen: [...seen], known, since });
}

byId("scroller").addEventListener("scroll", look);
setInterval(look, 300);
