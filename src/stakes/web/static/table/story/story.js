// The story: lines from the server, gathered into one card for each thread, which folds once settled.

import { byId, el, listsSeat, parse, targetOf } from "../../dom.js";
import { showTimes } from "../../times.js";
import * as following from "./following.js";

const story = byId("story");
/** @type {Map<string, HTMLElement>} */
const cardsByThread = new Map();

function newCard() {
  const unfold = el("button", { className: "unfold", "aria-label": "How it was settled", "aria-expanded": "false" });
  const lines = el("div", { className: "lines" });
  const card = el("article", { className: "thread" }, lines, unfold, el("div", { className: "shortcuts" }));
  card.addEventListener("click", (event) => {
    const meansSomethingElse = targetOf(event).closest("a, .shortcuts, .margin") || !getSelection().isCollapsed;
    if (card.matches(".settled") && (event.target === unfold || !meansSomethingElse)) toggleOpen(card);
  });
  return card;
}

/** @param {string} thread */
function cardOf(thread) {
  if (!cardsByThread.has(thread)) cardsByThread.set(thread, newCard());
  return cardsByThread.get(thread);
}

/** @param {HTMLElement} card */
function toggleOpen(card) {
  const open = card.classList.toggle("open");
  card.querySelector(".unfold").ariaExpanded = String(open);
  following.releasePassed();
  if (open) following.hold(card);
}

/**
 * Marks a card as settled while the latest move that stands on it has a result.
 * @param {HTMLElement} card
 */
function markSettled(card) {
  const standing = [...card.querySelectorAll(".line:not(.undone)")];
  const latest = standing.filter((line) => line.dataset.position === standing.at(-1).dataset.position);
  const hasResult = latest.some((line) => line.matches(":is(.win, .loss):not(.partial), .closes"));
  card.classList.toggle("settled", hasResult);
}

/** @param {StoryLine[]} lines */
function markAllSettled(lines) {
  const cards = new Set(lines.map(({ thread }) => cardsByThread.get(thread)));
  for (const card of cards) if (card) markSettled(card);
}

/**
 * Marks a result as good or bad for its reader, unless it is both or neither.
 * @param {HTMLElement} line
 */
function markGoodOrBad(line) {
  const { good, bad } = line.dataset;
  const { seat } = byId("table").dataset;
  const namesSeats = good !== undefined;
  const isGood = namesSeats ? listsSeat(good, seat) : line.matches(".win");
  const isBad = namesSeats ? listsSeat(bad, seat) : line.matches(".loss");
  if (isGood !== isBad) line.classList.add(isGood ? "good" : "bad");
}

/** @param {string} html */
function lineOf(html) {
  const line = parse(html);
  showTimes(line);
  markGoodOrBad(line);
  line.classList.toggle("calls-you", listsSeat(line.dataset.called ?? "", byId("table").dataset.seat));
  return line;
}

/**
 * Returns a line's words, for a screen reader.
 * @param {HTMLElement} line
 */
function spokenText(line) {
  return [...line.querySelectorAll(".text, blockquote, dt, dd")].map((part) => part.textContent).join(" ");
}

export function clear() {
  cardsByThread.clear();
  story.replaceChildren();
}

/**
 * Adds lines at the end, and returns their elements.
 * @param {StoryLine[]} lines
 * @param {boolean} announce
 */
export function append(lines, announce) {
  const added = lines.map(({ thread, html }) => {
    const line = lineOf(html);
    line.classList.toggle("landing", announce);
    if (thread && !cardOf(thread).isConnected) story.append(cardOf(thread));
    const parent = thread ? cardOf(thread).firstElementChild : story;
    parent.append(line);
    return line;
  });
  markAllSettled(lines);
  if (announce && added.length) {
    byId("announcer").replaceChildren(...added.map((line) => el("p", {}, spokenText(line))));
    following.arrived(added);
  }
  following.follow();
  return added;
}

/** @param {StoryLine[]} lines */
export function prepend(lines) {
  following.keepingPlace(() => {
    for (const { thread, html } of [...lines].reverse()) {
      if (thread) cardOf(thread).firstElementChild.prepend(lineOf(html));
      story.prepend(thread ? cardOf(thread) : lineOf(html));
    }
    markAllSettled(lines);
  });
}

/** @param {StoryLine} line */
export function replace({ position, html }) {
  const line = lineOf(html);
  if (!line.id) return;
  byId("announcer").replaceChildren();
  byId(`at-${position}`)?.replaceWith(line);
  for (const words of story.querySelectorAll(`[data-answers="${position}"] span`))
    words.textContent = line.querySelector("blockquote")?.textContent.slice(0, 140) ?? "";
}

/**
 * Takes out each line that tells of a page, in recaps too.
 * @param {string} id
 */
export function forgetPage(id) {
  byId("announcer").replaceChildren();
  for (const link of story.querySelectorAll(`[data-page-id="${id}"]`)) {
    const mention = link.closest(".recap p") ?? link.closest(".line");
    mention.remove();
  }
}

/**
 * Marks the lines at a position as undone.
 * @param {number} position
 */
export function strike(position) {
  for (const line of story.querySelectorAll(`[data-position="${position}"]:not(.survives-undo)`)) {
    line.classList.add("undone");
    if (line.closest(".thread")) markSettled(line.closest(".thread"));
  }
}

/**
 * Scrolls to a line, opening its card if that hides it.
 * @param {HTMLElement} line
 */
export function reveal(line) {
  if (!line.offsetParent && line.closest(".settled")) toggleOpen(line.closest(".settled"));
  following.showFrom(line);
}

/**
 * Returns the element that holds a thread's buttons, if its card is on the page.
 * @param {string} thread
 */
export const shortcutsOf = (thread) => cardsByThread.get(thread)?.lastElementChild;
