// The server sends the menu, the cards and very long forms only while this page has them open.

import { byId } from "../dom.js";

const KEPT_SECONDS = 10;
let opened = {};
let unused = 0;
let lots = 1;
let refresh, asked, answered;

export const query = () => ({
  ...opened,
  ...(byId("characters")?.offsetParent && { cast: byId("find").value.trim(), lots }),
});

/** `ask()` tells the server of `query()`, and ends when the page has all of it. */
export function connect(ask) {
  [refresh, asked] = [ask, JSON.stringify(query())];
  if (!byId("characters")) return;
  new ResizeObserver(() => also()).observe(byId("characters"));
  const show = (howMany) => {
    lots = howMany;
    also();
  };
  byId("find").addEventListener("input", () => show(1));
  byId("more-cards").addEventListener("click", () => show(lots + 1));
}

/** Ends when the page has these too, such as `{ menu: "" }`. */
export function also(more = {}) {
  [opened, unused] = [{ ...opened, ...more }, 0];
  if (asked !== (asked = JSON.stringify(query()))) answered = refresh();
  return answered;
}

setInterval(() => {
  unused = document.querySelector("dialog[open]") ? 0 : unused + 1;
  if (unused < KEPT_SECONDS) return;
  opened = {};
  also();
}, 1000);
