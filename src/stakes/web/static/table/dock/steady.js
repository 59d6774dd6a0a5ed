// A push can put another button under a finger that is already on its way down.
// So a button that has just taken another's place ignores taps for a moment. A new meaning is a new button.

import { el, targetOf } from "../../dom.js";
import { steadyMs } from "../../taps.js";

const GUARDED_BUTTONS = "#dock button, #threads button, #story button, #choices button, #cards button";
/** @type {WeakMap<Element, number>} */
const ignoredUntil = new WeakMap();
const notice = el(
  "p",
  { className: "warning steady", role: "status" },
  "That button has only just changed. Look, and tap again.",
);

function buttonsInView() {
  const buttons = [...document.querySelectorAll(GUARDED_BUTTONS)];
  const placed = buttons.map((button) => ({ button, box: button.getBoundingClientRect() }));
  return placed.filter(({ box }) => box.bottom > Math.max(box.top, 0) && box.top < innerHeight);
}

/**
 * @param {DOMRect} one
 * @param {DOMRect} other
 */
function overlap(one, other) {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

/**
 * Makes a change to the page, and holds back the buttons that it has put where others were.
 * @param {() => void} change
 */
export function guard(change) {
  const before = buttonsInView();
  change();
  const duration = steadyMs();
  if (!duration) return;
  for (const { button, box } of buttonsInView()) {
    if (before.some((old) => overlap(old.box, box) && old.button !== button)) {
      ignoredUntil.set(button, performance.now() + duration);
      button.animate({ opacity: [0.35, 1] }, { duration, easing: "ease-in" });
    }
  }
}

/** @param {MouseEvent} event */
function dropEarlyTap(event) {
  const button = targetOf(event).closest("button");
  notice.remove();
  const tooEarly = performance.now() < (ignoredUntil.get(button) ?? 0);
  // A key press has no detail, and acts on what has the focus, wherever that has moved to.
  if (!event.detail || !tooEarly) return;
  event.preventDefault();
  event.stopPropagation();
  (button.closest("dialog") ?? document.body).append(notice);
  setTimeout(() => notice.remove(), 3000);
}

document.addEventListener("click", dropEarlyTap, { capture: true });
