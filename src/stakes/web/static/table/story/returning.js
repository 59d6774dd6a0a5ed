// Coming back: marks what is new since this seat last looked, and starts reading there.
// How far a seat has read stays in its browser, since it could help to tell who paused.

import { byId, el } from "../../dom.js";
import { mine, recall, remember } from "../../memory.js";
import { reveal } from "./story.js";

const ASLEEP_AFTER = 15000;
const divider = el("p", { id: "since" }, "Since you left");
let awakeAt = Date.now();
let away = true;

export const lastRead = () => recall(mine("read"), 0);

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

export function noteRead(position) {
  if (!away && !document.hidden) remember(mine("read"), position);
}

/** Marks the lines after `read`. Reading starts there, unless a link names an earlier line. */
export function comeBack(read, linked) {
  away = false;
  const lines = [...byId("story").querySelectorAll(".line")];
  const first = lines.find((line) => line.dataset.position > read);
  if (first) {
    for (const line of lines) line.classList.toggle("fresh", line.dataset.position > read);
    // A new line can be on an old card, and then the card's start says what it is about.
    (first.closest(".thread") ?? first).before(divider);
  }
  if (linked && linked.dataset.position <= read) return reveal(linked);
  // Or the browser would scroll on to the link, past what was missed.
  if (linked) history.replaceState(null, "", location.pathname + location.search);
  if (first) reveal(divider);
}
