// The top of the page: one line of whose turn it is and how I stand, which opens to everyone.

import { byId, closeOnBack, el, listsSeat } from "../dom.js";
import { pictureUrl } from "../net.js";
import { showTimes } from "../times.js";
import { purses, showPayments } from "./coins.js";

const table = byId("table");
const everyone = byId("everyone");
const isLargeScreen = matchMedia("(min-width: 60rem) and (min-height: 40rem)").matches;
byId("top").open = isLargeScreen;
byId("glance").toggleAttribute("data-back", !isLargeScreen);
byId("top").addEventListener("toggle", () => {
  if (byId("top").open && !isLargeScreen) closeOnBack();
});

/** @param {string} html */
export function show(html) {
  const before = purses();
  everyone.innerHTML = html;
  const ownSeat = everyone.querySelector(`.seat[data-seat="${table.dataset.seat}"]`);
  ownSeat?.classList.add("me");
  for (const name of everyone.querySelectorAll("[data-name]")) {
    if (name.textContent === ownSeat?.querySelector("bdi").textContent) name.textContent = "you";
  }
  for (const link of table.querySelectorAll("#mine a")) {
    link.classList.toggle("awaited", Boolean(everyone.querySelector(`.awaited[data-seat="${link.dataset.seat}"]`)));
  }
  if (byId("alone")) byId("alone").hidden = everyone.querySelectorAll(".seat").length > 1;
  showSummary(ownSeat);
  showTimes(byId("top"));
  showPayments(before);
  const current = everyone.querySelector(".figures [aria-current]");
  if (current) everyone.scrollTop = current.offsetTop - everyone.clientHeight / 2;
}

/**
 * Fills the one line that shows while the top is closed.
 * @param {HTMLElement | null} ownSeat
 */
function showSummary(ownSeat) {
  const whoseTurn = everyone.querySelector(".whose");
  const isOwnTurn = listsSeat(whoseTurn.dataset.seats, table.dataset.seat);
  whoseTurn.querySelector(isOwnTurn ? ".theirs" : ".yours")?.remove();
  whoseTurn.classList.toggle("mine", isOwnTurn);
  const step = everyone.querySelector(".track [aria-current]:not(:first-child)");
  const gauges = [...(ownSeat?.querySelectorAll(".gauge") ?? [])].map((gauge) => gauge.cloneNode(true));
  const clocks = [...everyone.querySelectorAll(".pinned button:is(.held, :has(.dial))")];
  byId("clocks").replaceChildren(...clocks.map((clock) => clock.cloneNode(true)));
  const stepLabel = step && el("span", { className: `step ${step.className}` }, step.textContent);
  byId("glance").replaceChildren(
    el("span", { className: "news" }, whoseTurn, stepLabel),
    el("span", { className: "own" }, gauges),
  );
}

/** @param {string} pictureId */
export function showScenePicture(pictureId) {
  const image = byId("scene-picture");
  if (!pictureId) image.removeAttribute("src");
  else if (!image.src.includes(pictureId)) image.src = pictureUrl(pictureId);
}
