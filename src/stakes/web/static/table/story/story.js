// The story: lines from the server, gathered into one card for each thread, which folds once settled.

import { byId, el, names, parse } from "../../dom.js";
import * as following from "./following.js";
import { showTimes } from "../../times.js";

const story = byId("story");
const threads = new Map();

function cardOf(thread) {
  if (!threads.has(thread)) {
    const unfold = el("button", { className: "unfold", "aria-label": "How it was settled", "aria-expanded": "false" });
    const card = el(
      "article",
      { className: "thread" },
      el("div", { className: "lines" }),
      unfold,
      el("div", { className: "shortcuts" }),
    );
    card.addEventListener("click", ({ target }) => {
      const elsewhere = target.closest("a, .shortcuts") || !getSelection().isCollapsed;
      if (card.matches(".settled") && (target === unfold || !elsewhere)) toggle(card);
    });
    threads.set(thread, card);
  }
  return threads.get(thread);
}

function toggle(card) {
  const open = card.classList.toggle("open");
  card.querySelector(".unfold").ariaExpanded = String(open);
  following.moveOn();
  if (open) following.hold(card);
}

/** A card is settled while the latest move that stands on it has a result. */
function review(card) {
  const standing = [...card.querySelectorAll(".line:not(.undone)")];
  const latest = standing.filter((line) => line.dataset.position === standing.at(-1).dataset.position);
  card.classList.toggle(
    "settled",
    latest.some((line) => line.matches(":is(.win, .loss):not(.partial)")),
  );
}

/** A result is good or bad for its reader, or neither. */
function colour(line) {
  const { good, bad } = line.dataset;
  const { seat } = byId("table").dataset;
  const [isGood, isBad] =
    good === undefined ? [".win", ".loss"].map((tone) => line.matches(tone)) : [names(good, seat), names(bad, seat)];
  if (isGood !== isBad) line.classList.add(isGood ? "good" : "bad");
}

function lineOf(html) {
  const line = parse(html);
  showTimes(line);
  colour(line);
  return line;
}

const reviewAll = (lines) =>
  new Set(lines.map(({ thread }) => threads.get(thread))).forEach((card) => card && review(card));

export function clear() {
  threads.clear();
  story.replaceChildren();
}

export function append(lines, announce) {
  const added = lines.map(({ thread, html }) => {
    const line = lineOf(html);
    if (!thread) return story.appendChild(line);
    if (!cardOf(thread).isConnected) story.append(cardOf(thread));
    return cardOf(thread).firstChild.appendChild(line);
  });
  reviewAll(lines);
  if (announce && added.length) {
    byId("announcer").replaceChildren(...added.map((line) => el("p", {}, spoken(line))));
    following.arrived(added);
  }
  following.follow();
  return added;
}

const spoken = (line) =>
  [...line.querySelectorAll(".text, blockquote, dt, dd")].map((each) => each.textContent).join(" ");

export function prepend(lines) {
  following.keepingPlace(() => {
    for (const { thread, html } of [...lines].reverse()) {
      if (thread) cardOf(thread).firstChild.prepend(lineOf(html));
      story.prepend(thread ? cardOf(thread) : lineOf(html));
    }
    reviewAll(lines);
  });
}

export function replace({ position, html }) {
  byId(`at-${position}`)?.replaceWith(lineOf(html));
}

/** Takes out each line that tells of a page, in recaps too. */
export function forgetPage(id) {
  byId("announcer").replaceChildren();
  for (const link of story.querySelectorAll(`[data-page-id="${id}"]`))
    (link.closest(".recap p") ?? link.closest(".line")).remove();
}

export function strike(position) {
  for (const line of story.querySelectorAll(`[data-position="${position}"]:not(.lasting)`)) {
    line.classList.add("undone");
    if (line.closest(".thread")) review(line.closest(".thread"));
  }
}

/** Scrolls to a line, opening its card if that hides it. */
export function reveal(line) {
  if (!line.offsetParent && line.closest(".settled")) toggle(line.closest(".settled"));
  following.showFrom(line);
}

/** Where a thread's buttons go, if its card is on the page. */
export const shortcutsOf = (thread) => threads.get(thread)?.lastChild;
