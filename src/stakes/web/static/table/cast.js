// The cards, beside the story or over it.

import { arrange, backCloses, byId, el, parse } from "../dom.js";

const table = byId("table");
const FEW = 8;
let cards = new Map();

/** The server sends a card again only when it has changed. */
export function update({ cards: news, more_cards: more }) {
  byId("more-cards").hidden = !more;
  byId("find").hidden &&= news.length <= FEW;
  cards = new Map(
    news.map(([key, html]) => {
      const was = cards.get(key);
      if (!html) return [key, was];
      const card = parse(html);
      if (was?.dataset.group === card.dataset.group) card.open = was.open;
      return [key, was?.isEqualNode(card) ? was : card];
    }),
  );
  const groups = [...cards.values()].map(({ dataset }) => dataset.group);
  const headed = (card, place) =>
    groups[place] && groups[place] !== groups[place - 1] ? [el("h2", {}, groups[place]), card] : card;
  arrange(byId("cards"), new Set(groups).size > 1 ? [...cards.values()].flatMap(headed) : [...cards.values()]);
}

export function show(shown) {
  table.classList.toggle("cast", shown);
  byId("show-cast").ariaExpanded = String(shown && Boolean(byId("show-cast").offsetParent));
  if (shown && byId("show-cast").offsetParent) backCloses();
}

byId("show-cast").addEventListener("click", () => show(!table.classList.contains("cast")));
