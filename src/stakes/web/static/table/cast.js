// The cards, beside the story or over it.

import { arrange, backCloses, byId, parse } from "../dom.js";

const table = byId("table");
let cards = new Map();

/** The server sends a card again only when it has changed. */
export function update({ cards: news, more_cards: more }) {
  byId("more-cards").hidden = !more;
  byId("find").hidden &&= !more;
  cards = new Map(news.map(([key, html]) => {
    const was = cards.get(key);
    if (!html) return [key, was];
    const card = Object.assign(parse(html), was && { open: was.open });
    return [key, was?.isEqualNode(card) ? was : card];
  }));
  arrange(byId("cards"), [...cards.values()]);
}

export function show(shown) {
  table.classList.toggle("cast", shown);
  if (byId("show-cast")) byId("show-cast").ariaExpanded = String(shown);
  if (shown) backCloses();
}

byId("show-cast")?.addEventListener("click", () => show(!table.classList.contains("cast")));
