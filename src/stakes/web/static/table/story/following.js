// Keeps the story at its end, but never scrolls a result away before it has been seen.

import { byId } from "../../dom.js";

const TICK = 250;
const scroller = byId("scroller");
const news = byId("news");
/** Each line that must be seen, with the milliseconds for which it has yet to be in view. */
const unseen = new Map();
let newest = null;
let following = true;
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

export function follow(behavior) {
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
  news.textContent = `${side(line) < 0 ? "↑" : "↓"} ${[line.querySelector(".gist, .text"), line.querySelector("blockquote")].filter(Boolean).map((part) => part.textContent).join(": ")}`;
  news.onclick = () => {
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
  const shown = lines.filter((line) => line.offsetParent);
  // A lesson has paused already for what is in view to be read.
  if (shown.some((line) => line.matches(".lesson"))) moveOn();
  shown.filter((line) => line.matches(".win, .loss, .roll, .lesson")).forEach(hold);
  newest = shown.findLast((line) => !line.matches(".note")) ?? shown.at(-1) ?? newest;
}

/** Whoever makes a move has done with all that is not still to come. */
export function moveOn() {
  for (const line of unseen.keys()) if (side(line) <= 0) unseen.delete(line);
}

export function resume() {
  following = true;
  follow();
}

/** Shows this at the top, and follows on only if the end is then in view. */
export function showFrom(element) {
  unseen.clear();
  scrollTo(scroller.scrollTop + span(element)[0] - 8);
  following = atEnd();
}

/** Makes a change above what is in view, which stays where it is. */
export function keepingPlace(change) {
  const fromEnd = scroller.scrollHeight - scroller.scrollTop;
  change();
  scrollTo(scroller.scrollHeight - fromEnd);
}

function scrolled() {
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
  const covered = document.hidden || document.querySelector("dialog[open]") || getComputedStyle(scroller).visibility === "hidden";
  for (const [line, left] of covered ? [] : unseen) {
    if (side(line)) continue;
    if (left > TICK) unseen.set(line, left - TICK);
    else if (unseen.delete(line)) follow("smooth");
  }
}, TICK);
