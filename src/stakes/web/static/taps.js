// A double tap does a thing once, even if its second half lands on another button that has taken the first one's place.

const NEAR_PX = 24;
const DOUBLE_TAP_MS = 500;
// These make no move, and are meant to be tapped fast.
const REPEATING = ".fields button, .asking button";
let lastTap = { x: 0, y: 0, until: 0 };

/**
 * Returns the element that an event happened to.
 * @param {Event} event
 */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** Returns the milliseconds for which a tap may have been meant for what was there before. */
export const steadyMs = () => parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--steady-ms"));

/** @param {MouseEvent} event */
function dropSecondTap(event) {
  const button = targetOf(event).closest("button, a[href='#']");
  // A key press has no detail. Phones do not count taps, so the time and the place must tell.
  if (!event.detail || !button || button.matches(REPEATING)) return;
  const { clientX: x, clientY: y, timeStamp } = event;
  const followsLastTap = timeStamp < lastTap.until && Math.hypot(x - lastTap.x, y - lastTap.y) < NEAR_PX;
  if (event.detail > 1 || followsLastTap) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastTap = { x, y, until: timeStamp + Math.min(steadyMs(), DOUBLE_TAP_MS) };
  }
}

/**
 * Lets the next tap through once something has been typed, since it then sends something new.
 * @param {Event} event
 */
function forgetLastTap(event) {
  if (targetOf(event).matches("textarea")) lastTap.until = 0;
}

document.addEventListener("click", dropSecondTap, { capture: true });
document.addEventListener("input", forgetLastTap, { capture: true });
