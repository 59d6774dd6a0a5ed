// A double tap does a thing once, even if its second half lands on another button that has taken the first one's place.

const NEAR = 24;
const DOUBLE_MS = 500;
// These make no move, and are meant to be tapped fast.
const REPEATING = ".fields button, .asking button";
let last = { x: 0, y: 0, until: 0 };

/** The milliseconds for which a tap may have been meant for what was there before. */
export const steadyFor = () => parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--steady-ms"));

document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button, a[href='#']");
    // A key press has no detail. Phones do not count taps, so the time and the place must tell.
    if (!event.detail || !button || button.matches(REPEATING)) return;
    const { clientX: x, clientY: y, timeStamp } = event;
    if (event.detail > 1 || (timeStamp < last.until && Math.hypot(x - last.x, y - last.y) < NEAR)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else last = { x, y, until: timeStamp + Math.min(steadyFor(), DOUBLE_MS) };
  },
  true,
);

// What has been typed since is a new wish, however soon the next tap comes.
document.addEventListener(
  "input",
  ({ target }) => {
    if (target.matches("textarea")) last = { ...last, until: 0 };
  },
  true,
);
