// Coins are seen to go from one purse to another, unless the reader asks for less motion.

import { byId, el } from "../dom.js";

const MOST_COINS = 6;
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Returns what each seat's purse holds. */
export function purses() {
  const counts = [...byId("everyone").querySelectorAll(".seat .coins b")];
  return new Map(counts.map((count) => [count.closest(".seat").dataset.seat, Number(count.textContent)]));
}

/**
 * Returns the middle of a seat's purse, or if that is out of sight, of the story.
 * @param {string} seat
 */
function placeOf(seat) {
  const inTheOpen = byId("top").open && byId("everyone").querySelector(`[data-seat="${seat}"] .coins`);
  const atAGlance = seat === byId("table").dataset.seat && byId("glance").querySelector(".coins");
  const { left, top, width, height } = (inTheOpen || atAGlance || byId("scroller")).getBoundingClientRect();
  return `${left + width / 2}px ${top + height / 2}px`;
}

/** @param {Map<string, number>} before */
export function showPayments(before) {
  const changes = [...purses()].map(([seat, now]) => ({ seat, by: now - (before.get(seat) ?? now) }));
  const payer = changes.find(({ by }) => by < 0);
  if (!payer || lessMotion.matches) return;
  for (const { seat, by } of changes.filter((change) => change.by > 0)) {
    const translate = [placeOf(payer.seat), placeOf(seat)];
    if (translate[0] === translate[1]) continue;
    for (let number = 0; number < Math.min(by, MOST_COINS); number++) {
      const coin = el("span", { className: "gauge coins flying", "aria-hidden": "true" }, el("i"));
      document.body.append(coin);
      const timing = { duration: 600, delay: 90 * number, easing: "ease-in-out" };
      coin.animate({ translate, opacity: [1, 1] }, timing).onfinish = () => coin.remove();
    }
  }
}
