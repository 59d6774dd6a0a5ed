// The cards, beside the story or over it.

import { arrange, byId, closeOnBack, el, parse } from "../dom.js";

const MOST_WITHOUT_SEARCH = 8;
const table = byId("table");
const toggleButton = byId("show-cast");
/** @type {Map<string, HTMLDetailsElement>} */
let cards = new Map();

/**
 * Returns a card's element. The server sends a card's HTML again only when it has changed.
 * @param {string} key
 * @param {string | null} html
 */
function cardFor(key, html) {
  const old = cards.get(key);
  if (!html) return old;
  const card = /** @type {HTMLDetailsElement} */ (parse(html));
  if (old?.dataset.group === card.dataset.group) card.open = old.open;
  if (old?.querySelector(".rest[open]")) card.querySelector(".rest")?.setAttribute("open", "");
  return old?.isEqualNode(card) ? old : card;
}

/**
 * Returns the cards with a heading before each group, if there are several groups.
 * @param {HTMLElement[]} elements
 */
function withHeadings(elements) {
  const groups = elements.map(({ dataset }) => dataset.group);
  if (new Set(groups).size < 2) return elements;
  return elements.flatMap((card, index) => {
    const startsGroup = groups[index] && groups[index] !== groups[index - 1];
    return startsGroup ? [el("h2", {}, groups[index]), card] : card;
  });
}

/** @param {Update} update */
export function update({ cards: entries, more_cards: hasMore }) {
  byId("more-cards").hidden = !hasMore;
  if (entries.length > MOST_WITHOUT_SEARCH) byId("find").hidden = false;
  cards = new Map(entries.map(([key, html]) => [key, cardFor(key, html)]));
  arrange(byId("cards"), withHeadings([...cards.values()]));
}

/** @param {boolean} shown */
export function show(shown) {
  table.classList.toggle("cast", shown);
  // A wide screen has no button, since the cards are always beside the story.
  const coversStory = shown && Boolean(toggleButton.offsetParent);
  toggleButton.ariaExpanded = String(coversStory);
  if (coversStory) closeOnBack();
}

toggleButton.addEventListener("click", () => show(!table.classList.contains("cast")));
