// The top of the page: one line of whose turn it is and how I stand, which opens to everyone.

import { backCloses, byId, el, names } from "../dom.js";
import { showTimes } from "../times.js";

const table = byId("table");
const everyone = byId("everyone");
const roomy = matchMedia("(min-width: 60rem) and (min-height: 40rem)").matches;
byId("top").open = roomy;
byId("glance").toggleAttribute("data-back", !roomy);
byId("top").addEventListener("toggle", () => byId("top").open && !roomy && backCloses());

export function show(html) {
  everyone.innerHTML = html;
  const me = everyone.querySelector(`.seat[data-seat="${table.dataset.seat}"]`);
  me?.classList.add("me");
  for (const name of everyone.querySelectorAll("[data-name]")) {
    if (name.textContent === me?.querySelector("bdi").textContent) name.textContent = "you";
  }
  for (const link of table.querySelectorAll("#mine a")) {
    link.classList.toggle("awaited", Boolean(everyone.querySelector(`.awaited[data-seat="${link.dataset.seat}"]`)));
  }
  if (byId("alone")) byId("alone").hidden = everyone.querySelectorAll(".seat").length > 1;
  glance(me);
  showTimes(byId("top"));
  const current = everyone.querySelector(".figures [aria-current]");
  if (current) everyone.scrollTop = current.offsetTop - everyone.clientHeight / 2;
}

function glance(me) {
  const whose = everyone.querySelector(".whose");
  const mine = names(whose.dataset.seats, table.dataset.seat);
  whose.querySelector(mine ? ".theirs" : ".yours")?.remove();
  whose.classList.toggle("mine", mine);
  const step = everyone.querySelector(".track [aria-current]:not(:first-child)");
  const gauges = [...(me?.querySelectorAll(".gauge") ?? [])].map((each) => each.cloneNode(true));
  const clocks = [...everyone.querySelectorAll(".pinned button:has(.dial)")];
  byId("clocks").replaceChildren(...clocks.map((clock) => clock.cloneNode(true)));
  byId("glance").replaceChildren(
    el(
      "span",
      { className: "news" },
      whose,
      step && el("span", { className: `step ${step.className}` }, step.textContent),
    ),
    el("span", { className: "own" }, gauges),
  );
}
