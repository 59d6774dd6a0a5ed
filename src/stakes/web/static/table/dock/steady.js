// A push can put another button under a finger that is already on its way down.
// So a button that has just taken another's place ignores taps for a moment. A new meaning is a new button.

import { el } from "../../dom.js";
import { steadyFor } from "../../taps.js";

const WHERE = "#dock button, #story button, #choices button, #cards button";
const unsteady = new WeakMap();
const notice = el(
  "p",
  { className: "warning steady", role: "status" },
  "That button has only just changed. Look, and tap again.",
);

function survey() {
  const placed = [...document.querySelectorAll(WHERE)].map((button) => {
    const { left, top, right, bottom } = button.getBoundingClientRect();
    return { button, left, top, right, bottom };
  });
  return placed.filter(({ top, bottom }) => bottom > Math.max(top, 0) && top < innerHeight);
}

const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

/** Makes a change to the page, and holds back the buttons that it has put where others were. */
export function guard(change) {
  const before = survey();
  change();
  const wait = steadyFor();
  for (const now of wait ? survey() : []) {
    if (before.some((was) => overlap(was, now) && was.button !== now.button)) {
      unsteady.set(now.button, performance.now() + wait);
      now.button.animate({ opacity: [0.35, 1] }, { duration: wait, easing: "ease-in" });
    }
  }
}

// A key acts on what has the focus, wherever that has moved to.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    notice.remove();
    if (!event.detail || !(unsteady.get(button) > performance.now())) return;
    event.preventDefault();
    event.stopPropagation();
    (button.closest("dialog") ?? document.body).append(notice);
    setTimeout(() => notice.remove(), 3000);
  },
  true,
);
