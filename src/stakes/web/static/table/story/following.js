// Keeps the story at its end, but never scrolls a result away before it has been seen.

import { byId } from "../../dom.js";

const TICK = 250;
const scroller = byId("scroller");
const news = byId("news");
/** Each line that must be seen, with the milliseconds for which it has yet to be in view. */
const unseen = new Map();
let newest = null;
let following = true;
/** What stays at the top while recaps and pictures load around it, until the reader moves. */
let anchor = null;
let top = 0;

const atEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;

/** Where an element starts and ends, down from the top of what is in view. */
function span(element) {
  const [box, view] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
  return [box.top - view.top, box.bottom - view.top];
}

/** −1 if it is above what is in view, 1 if below, and 0 if as much of it shows as can. */
function side(line) {
  const [start, end] = span(line);
  return Number(end > scroller.clientHeight + 2 && start > 10) - Number(start < -2 && end < scroller.clientHeight - 10);
}

function scrollTo(place, behavior = "instant") {
  scroller.scrollTo({ top: place, behavior });
  top = scroller.scrollTop;
}

/** Whether the story is out of sight, or still shifting as its recaps and pictures load. */
export function isUnreadable() {
  const loading =
    scroller.querySelector(".recap[open] > summary:only-child") ||
    [...scroller.querySelectorAll("img")].some((img) => !img.complete);
  return loading || isCovered();
}

const isCovered = () =>
  document.hidden || document.querySelector("dialog[open]") || getComputedStyle(scroller).visibility === "hidden";

/** Whether the end of a line is in view. A folded card stands for the lines that it hides. */
export function endIsInView(line) {
  const shown = line.offsetParent ? line : line.closest(".thread");
  const [, end] = shown?.offsetParent ? span(shown) : [];
  return end > 0 && end <= scroller.clientHeight + 2;
}

export function follow(behavior) {
  if (anchor?.offsetParent) {
    scrollTo(scroller.scrollTop + span(anchor)[0] - 8);
    following = atEnd();
    return showNews();
  }
  for (const line of unseen.keys()) if (!line.offsetParent) unseen.delete(line);
  const places = [...unseen.keys()].map((line) => {
    const [[cardStart], [start, end]] = [span(line.closest(".thread") ?? line), span(line)];
    return Math.min(start, Math.max(cardStart - 8, end - scroller.clientHeight));
  });
  // One that is far back is left to the news button.
  const near = places.filter((place) => place > -scroller.clientHeight);
  if (following) scrollTo(scroller.scrollTop + Math.min(scroller.scrollHeight, ...near), behavior);
  showNews();
}

function showNews() {
  if (newest && !(newest.offsetParent && side(newest))) newest = null;
  const line = [...unseen.keys()].findLast(side) ?? newest;
  news.hidden = !line;
  if (!line) return;
  news.textContent = `${side(line) < 0 ? "↑" : "↓"} ${[
    line.querySelector(".gist, .text"),
    line.querySelector("blockquote"),
  ]
    .filter(Boolean)
    .map((part) => part.textContent)
    .join(": ")}`;
  news.onclick = () => {
    anchor = null;
    for (const each of unseen.keys()) if (each !== line && side(each) <= 0) unseen.delete(each);
    scrollTo(scroller.scrollTop + span(line)[1] - scroller.clientHeight + 16);
    following = side(line) >= 0 && scroller.scrollHeight - scroller.scrollTop < 2 * scroller.clientHeight;
  };
}

/** Keeps it in view for about as long as it takes to read. */
export function hold(line) {
  unseen.set(line, Math.min(12000, 2500 + 35 * line.innerText.length));
}

export function arrived(lines) {
  if (following) anchor = null;
  const shown = lines.filter((line) => line.offsetParent);
  // A lesson has paused already for what is in view to be read.
  if (shown.some((line) => line.matches(".lesson"))) moveOn();
  shown.filter((line) => line.matches(".win, .loss, .roll, .lesson")).forEach(hold);
  newest = shown.findLast((line) => !line.matches(".note")) ?? shown.at(-1) ?? newest;
}

/** Whoever makes a move has done with all that is not still to come. */
export function moveOn() {
  anchor = null;
  for (const line of unseen.keys()) if (side(line) <= 0) unseen.delete(line);
}

export function resume() {
  [following, anchor] = [true, null];
  follow();
}

/** Shows this at the top, and follows on only if the end is then in view. */
export function showFrom(element) {
  unseen.clear();
  anchor = element;
  follow();
}

/** Makes a change above what is in view, which stays where it is. */
export function keepingPlace(change) {
  const fromEnd = scroller.scrollHeight - scroller.scrollTop;
  change();
  scrollTo(scroller.scrollHeight - fromEnd);
}

function scrolled() {
  // A story that shrinks is pulled up to its end with nobody scrolling.
  if (scroller.scrollTop > top || (scroller.scrollTop < top && !atEnd())) anchor = null;
  // Only scrolling up leaves the end. The end also moves away whenever the story grows.
  following = atEnd() || (following && scroller.scrollTop >= top);
  if (scroller.scrollTop > top) for (const line of unseen.keys()) if (side(line) < 0) unseen.delete(line);
  top = scroller.scrollTop;
  showNews();
}

/** A browser tells of a scroll a frame late, so ask before the story grows and its end moves. */
export function heedScroll() {
  if (scroller.scrollTop !== top) scrolled();
}

scroller.addEventListener("scroll", scrolled);

// The dock, the keyboard and a card's buttons all change how much room there is.
const resized = new ResizeObserver(() => follow());
resized.observe(scroller);
resized.observe(byId("story"));

setInterval(() => {
  for (const [line, left] of isCovered() ? [] : unseen) {
    if (side(line)) continue;
    if (left > TICK) unseen.set(line, left - TICK);
    else if (unseen.delete(line)) follow("smooth");
  }
}, TICK);
