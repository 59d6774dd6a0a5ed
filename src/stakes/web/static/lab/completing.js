// Offers the keys and names that could go where the caret is. Tab takes the first.

import { byId, dispatchInput, el } from "../dom.js";

const MOST_OFFERS = 12;
const PIECES = /#.*|"""[\s\S]*?(?:"""|$(?![\s\S]))|"[^"\n]*"?|'[^'\n]*'?|[\p{L}\d_-]+|[[\]{},=\n]/gu;
const STEP_WORDS = [
  "ask",
  "draw",
  "else",
  "for each",
  "gain",
  "if",
  "let",
  "lose",
  "make",
  "reset",
  "say",
  "stop",
  "while",
];
const TRIGGERS = ["at_zero", "at_max", "past_max", "past_min", "full"];
const NAMED_BY_A_HEADING = ["moves", "tables", "kinds", "table", "gm"];
const GROUPS = "Ratings, traits, lists and flags";
/**
 * The part of the guide's reference for what is named under each key.
 * @type {Record<string, string>}
 */
const PARTS = {
  ...Object.fromEntries(["ratings", "traits", "lists", "flags"].map((key) => [key, GROUPS])),
  resources: "Resources",
  values: "Resources",
  picks: "Picks",
  moves: "Moves",
  ask: "Asks",
  options: "Options",
  choose: "Options",
  outcome: "Outcomes",
  tables: "Tables",
  kinds: "Sections",
};
const textarea = byId("text");
/** @type {Record<string, Record<string, string>>} */
const keys = JSON.parse(byId("editor").dataset.keys);
/** @type {string[]} */
let names = [];

/** @param {string[]} known Those that formulas can use. */
export function setNames(known) {
  names = known;
}

/**
 * Returns the keys that lead to the end of a text, and what sort of place that is.
 * @param {string} text
 */
function placeAtEndOf(text) {
  /** @type {string[]} */
  let heading = [];
  /** @type {string[][]} */
  let open = [[]];
  let place = "key";
  for (const [piece] of text.matchAll(PIECES)) {
    const current = open.at(-1);
    if (piece === "[" && place === "key" && open.length === 1) [place, heading] = ["heading", []];
    else if (piece === "\n" && open.length === 1) [place, open] = ["key", [[]]];
    else if (piece === "=") place = "value";
    else if (piece === "{" || piece === "[") [place, open] = [piece === "{" ? "key" : "item", [...open, []]];
    else if ((piece === "}" || piece === "]") && open.length > 1) [place, open] = ["value", open.slice(0, -1)];
    else if (piece === "," && place === "value") [place, current.length] = ["key", 0];
    else if (place === "heading" && piece !== "]") heading.push(piece.toLowerCase());
    else if (place === "key" && piece !== "\n" && piece[0] !== "#") current.push(piece.toLowerCase());
  }
  return { place, path: [...heading, ...open.flat()] };
}

/**
 * @param {string} before The text up to the word that is being typed.
 * @returns {[string, string][]}
 */
function candidates(before) {
  const { place, path } = placeAtEndOf(before);
  if (place === "value") return [...names, ...STEP_WORDS].map((name) => [name, ""]);
  if (place === "item") return [];
  if (!path.length) return Object.entries(keys[place === "heading" ? "Sections" : "The heading"]);
  if (TRIGGERS.includes(path.at(-1))) return Object.entries(keys.Triggers);
  if (path.length === 1 && ["table", "gm"].includes(path[0])) return Object.entries(keys.Sections);
  return Object.entries(keys[PARTS[path.at(-2)]] ?? {});
}

function showOffers() {
  const before = textarea.value.slice(0, textarea.selectionStart);
  const [typed] = before.match(/[\p{L}_]*$/u);
  const start = before.length - typed.length;
  const isInAComment = /#[^"'\n]*$/.test(before);
  const fitting = candidates(before.slice(0, start)).filter(
    ([key, meaning]) => key.startsWith(typed.toLowerCase()) && key !== typed && (meaning || typed.length > 1),
  );
  const buttons = (isInAComment ? [] : fitting).slice(0, typed ? MOST_OFFERS : undefined).map(([key, meaning]) => {
    function onclick() {
      textarea.focus();
      const needsADot = placeAtEndOf(before).place === "heading" && NAMED_BY_A_HEADING.includes(key);
      textarea.setRangeText(needsADot ? `${key}.` : key, start, before.length, "end");
      dispatchInput(textarea);
    }
    return el("button", { className: "small", title: meaning, onclick }, key);
  });
  const meaning = typed && buttons.length ? fitting[0][1] : "";
  byId("offers").replaceChildren(...buttons, ...(meaning ? [el("span", { className: "hint" }, meaning)] : []));
  byId("offers").dataset.typed = typed;
}

for (const type of ["input", "click"]) textarea.addEventListener(type, showOffers);
textarea.addEventListener("keydown", (event) => {
  const first = byId("offers").querySelector("button");
  if (event.key === "Escape" || event.key.startsWith("Arrow")) byId("offers").replaceChildren();
  if (event.key !== "Tab" || event.shiftKey || !first || !byId("offers").dataset.typed) return;
  event.preventDefault();
  first.click();
});
