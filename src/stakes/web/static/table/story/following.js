// Keeps the story at its end, but never scrolls a result away before it has been seen.

import { byId } from "../../dom.js";

const TICK_MS = 250;
const scroller = byId("scroller");
const newsButton = byId("news");
/**
 * Each line that must be seen, with the milliseconds for which it has yet to be in view.
 * @type {Map<HTMLElement, number>}
 */
const unseen = new Map();
/** @type {HTMLElement | null} */
let newest = null;
let following = true;
/**
 * The element that stays at the top while recaps and pictures load around it, until the reader moves.
 * @type {HTMLElement | null}
 */
let anchor = null;
let lastScrollTop = 0;

const atEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;

/**
 * Returns where an element starts and ends, down from the top of what is in view.
 * @param {Element} element
 */
function edgesOf(element) {
  const box = element.getBoundingClientRect();
  const view = scroller.getBoundingClientRect();
  return { top: box.top - view.top, bottom: box.bottom - view.top };
}

/**
 * Returns where a line is. It is in view if as much of it shows as can.
 * @param {Element} line
 */
function whereIs(line) {
  const { top, bottom } = edgesOf(line);
  if (bottom > scroller.clientHeight + 2 && top > 10) return "below";
  if (top < -2 && bottom < scroller.clientHeight - 10) return "above";
  return "in view";
}

/**
 * @param {number} top
 * @param {ScrollBehavior} behavior
 */
function scrollTo(top, behavior = "instant") {
  scroller.scrollTo({ top, behavior });
  lastScrollTop = scroller.scrollTop;
}

function isCovered() {
  if (document.hidden || document.querySelector("dialog[open]")) return true;
  return getComputedStyle(scroller).visibility === "hidden";
}

/** Whether the story is out of sight, or still shifting as its recaps and pictures load. */
export function isUnreadable() {
  if (scroller.querySelector(".recap[open] > summary:only-child")) return true;
  return [...scroller.querySelectorAll("img")].some((image) => !image.complete) || isCovered();
}

/**
 * Whether the end of a line is in view. A folded card stands for the lines that it hides.
 * @param {HTMLElement} line
 */
export function endIsInView(line) {
  const shown = line.offsetParent ? line : line.closest(".thread");
  if (!shown?.offsetParent) return false;
  const { bottom } = edgesOf(shown);
  return bottom > 0 && bottom <= scroller.clientHeight + 2;
}

/**
 * Returns how far the story can scroll on and still show a line, with the top of its card if that fits.
 * @param {HTMLElement} line
 */
function scrollLimit(line) {
  const card = edgesOf(line.closest(".thread") ?? line);
  const { top, bottom } = edgesOf(line);
  return Math.min(top, Math.max(card.top - 8, bottom - scroller.clientHeight));
}

/** @param {ScrollBehavior} [behavior] */
export function follow(behavior) {
  if (anchor?.offsetParent) {
    scrollTo(scroller.scrollTop + edgesOf(anchor).top - 8);
    following = atEnd();
    return showNews();
  }
  for (const line of unseen.keys()) if (!line.offsetParent) unseen.delete(line);
  // A line that is far back is left to the news button.
  const limits = [...unseen.keys()].map(scrollLimit).filter((limit) => limit > -scroller.clientHeight);
  if (following) scrollTo(scroller.scrollTop + Math.min(scroller.scrollHeight, ...limits), behavior);
  showNews();
}

/** Shows a button that leads to the latest line that is out of view, if there is one. */
function showNews() {
  if (newest && (!newest.offsetParent || whereIs(newest) === "in view")) newest = null;
  const line = [...unseen.keys()].findLast((held) => whereIs(held) !== "in view") ?? newest;
  newsButton.hidden = !line;
  if (!line) return;
  const arrow = whereIs(line) === "above" ? "↑" : "↓";
  const parts = [line.querySelector(".gist, .text"), line.querySelector("blockquote")].filter(Boolean);
  newsButton.textContent = `${arrow} ${parts.map((part) => part.textContent).join(": ")}`;
  newsButton.onclick = () => jumpTo(line);
}

/** @param {HTMLElement} line */
function jumpTo(line) {
  anchor = null;
  for (const other of unseen.keys()) if (other !== line && whereIs(other) !== "below") unseen.delete(other);
  scrollTo(scroller.scrollTop + edgesOf(line).bottom - scroller.clientHeight + 16);
  following = whereIs(line) !== "above" && scroller.scrollHeight - scroller.scrollTop < 2 * scroller.clientHeight;
}

/**
 * Keeps a line in view for about as long as it takes to read.
 * @param {HTMLElement} line
 */
export function hold(line) {
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text takes no time to read.
  unseen.set(line, Math.min(12000, 2500 + 35 * line.innerText.length));
}

/** @param {HTMLElement[]} lines */
export function arrived(lines) {
  if (following) anchor = null;
  const shown = lines.filter((line) => line.offsetParent);
  // A lesson has paused already for what is in view to be read.
  if (shown.some((line) => line.matches(".lesson"))) releasePassed();
  shown.filter((line) => line.matches(".win, .loss, .roll, .lesson")).forEach(hold);
  newest = shown.findLast((line) => !line.matches(".note")) ?? shown.at(-1) ?? newest;
}

/** Stops holding the lines that are in view or above it, since whoever makes a move has done with them. */
export function releasePassed() {
  anchor = null;
  for (const line of unseen.keys()) if (whereIs(line) !== "below") unseen.delete(line);
}

export function resume() {
  following = true;
  anchor = null;
  follow();
}

/**
 * Shows an element at the top, and follows on only if the end is then in view.
 * @param {HTMLElement} element
 */
export function showFrom(element) {
  unseen.clear();
  anchor = element;
  follow();
}

/**
 * Makes a change above what is in view, which stays where it is.
 * @param {() => void} change
 */
export function keepingPlace(change) {
  const fromEnd = scroller.scrollHeight - scroller.scrollTop;
  change();
  scrollTo(scroller.scrollHeight - fromEnd);
}

function onScroll() {
  const wentDown = scroller.scrollTop > lastScrollTop;
  const wentUp = scroller.scrollTop < lastScrollTop;
  // A story that shrinks is pulled up to its end with nobody scrolling.
  if (wentDown || (wentUp && !atEnd())) anchor = null;
  // Only scrolling up leaves the end. The end also moves away whenever the story grows.
  following = atEnd() || (following && !wentUp);
  if (wentDown) for (const line of unseen.keys()) if (whereIs(line) === "above") unseen.delete(line);
  lastScrollTop = scroller.scrollTop;
  showNews();
}

/** Takes in any scroll before the story grows and its end moves, since a browser tells of one a frame late. */
export function checkScroll() {
  if (scroller.scrollTop !== lastScrollTop) onScroll();
}

function countReadingTime() {
  if (isCovered()) return;
  for (const [line, msLeft] of unseen) {
    if (whereIs(line) !== "in view") continue;
    if (msLeft > TICK_MS) {
      unseen.set(line, msLeft - TICK_MS);
    } else {
      unseen.delete(line);
      follow("smooth");
    }
  }
}

scroller.addEventListener("scroll", onScroll);

// The dock, the keyboard and a card's buttons all change how much room there is.
const resizeObserver = new ResizeObserver(() => follow());
resizeObserver.observe(scroller);
resizeObserver.observe(byId("story"));

setInterval(countReadingTime, TICK_MS);
