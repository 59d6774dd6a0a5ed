// Puts each prompt where it belongs: under the story, on a card in it, or in the menu.

import { arrange, byId, el, showDialog } from "../../dom.js";
import { shortcutsOf } from "../story/story.js";
import { cached, cachedContainer, cachedText, redraw } from "./elements.js";
import * as forms from "./forms.js";
import { talkBox } from "./talk.js";

/** @import { Form } from "../../forms/form.js" */

/**
 * The menu's sections, in one fixed order so that hands learn it.
 * @type {MenuSection[]}
 */
const MENU_ORDER = ["corrections", "running", "game", "safety", "you", "cast", "seats", "table"];
/** @type {Partial<Record<MenuSection, string>>} */
const MENU_PAGES = { you: "settings", seats: "settings", table: "settings", cast: "found" };
const MOST_IN_THE_MENU = byId("table").dataset.role === "gm" ? 9 : 6;
/** @type {Record<string, Prompt>} */
let prompts = {};
let currentQuestion = "";

/** @param {FormServer<void>} server */
export const connect = (server) => forms.connect(server, () => show(prompts));

/** @param {...Place} places */
const keysAt = (...places) => Object.keys(prompts).filter((key) => places.includes(prompts[key].place));

/** @param {string} move */
const keyOf = (move) => Object.keys(prompts).find((key) => prompts[key].move === move);

/**
 * Returns prompts' keys in named groups, in the order that the groups first appear.
 * @param {string[]} keys
 * @param {(prompt: Prompt) => string} groupOf
 */
function groupKeys(keys, groupOf) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const key of keys) {
    const name = groupOf(prompts[key]);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(key);
  }
  return [...groups];
}

/**
 * Returns the button that opens a prompt's form.
 * @param {string} key
 * @param {string} className
 * @param {object} [options]
 * @param {string} [options.label] Takes the place of the prompt's.
 * @param {Values} [options.values] Fill the form in.
 * @param {boolean} [options.withNote] Whether to show what it costs, or why it is blocked.
 * @param {string} [options.where] Tells apart buttons for the same prompt.
 */
function promptButton(key, className, { label, values, withNote, where = "" } = {}) {
  const prompt = prompts[key];
  const button = cached(`${where} ${key} ${label}`, () =>
    el("button", { className, onpointerdown: () => forms.fetchAhead(key), onclick: () => forms.open(key, values) }),
  );
  const note = withNote && (prompt.blocked ?? prompt.note);
  const shown = JSON.stringify([prompt.label, note]);
  if (button.dataset.shown !== shown) {
    button.dataset.shown = shown;
    button.replaceChildren(el("span", {}, label ?? prompt.label), note ? el("small", {}, note) : "");
  }
  button.ariaDisabled = prompt.blocked ? "true" : null;
  return button;
}

/**
 * Returns the button for a standing answer, if a question is one's own and has a usual answer.
 * @param {string} panelId
 * @param {string[]} keys
 */
function standingAnswerButton(panelId, keys) {
  const offered = keys.map((key) => prompts[key]);
  const fits = offered.some((prompt) => prompt.waiting && (prompt.default || prompt.fallback) && !prompt.given?.for);
  if (!fits || !keyOf("standing")) return null;
  return promptButton(keyOf("standing"), "small quiet", { label: "Always…", where: panelId });
}

/**
 * @param {string} id
 * @param {string[]} keys
 * @param {HTMLElement | null} pager
 */
function panel(id, keys, pager) {
  const first = prompts[keys[0]];
  const inlineForms = keys.filter((key) => prompts[key].place === "now").map((key) => forms.formOf(key));
  const buttons = keys.map((key) =>
    prompts[key].place === "now" ? forms.formOf(key).button : promptButton(key, "send", { withNote: true }),
  );
  for (const form of inlineForms) if (!form.element.isConnected) form.preview();
  const heading = [cachedText(id, "h2", first.about), standingAnswerButton(id, keys), pager];
  return cachedContainer(`panel ${id}`, "section", first.waiting ? "panel awaited" : "panel", [
    cachedContainer(`heading ${id}`, "div", "asking", heading),
    cachedText(id, "blockquote", first.quote),
    ...inlineForms.map((form) => form.element),
    ...inlineForms.map((form) => form.foot),
    cachedContainer(`answers ${id}`, "div", "answers", buttons),
  ]);
}

/**
 * Returns the panel for a form whose moment passed while someone was typing in it, so the words are not lost.
 * @param {string} id
 * @param {Form<void>} form
 */
function leftoverPanel(id, form) {
  return cachedContainer(`leftover ${id}`, "section", "panel", [
    cachedText(id, "h2", "Play moved on before you sent this"),
    form.element,
    cached(`dismiss ${id}`, () => el("button", { className: "small", onclick: () => forms.discard(id) }, "Discard it")),
  ]);
}

/**
 * @param {string[]} questions
 * @param {number} index
 */
function pagerButton(questions, index) {
  const pager = cached("pager", () => el("button", { className: "small" }));
  pager.textContent = `${index + 1} of ${questions.length} ›`;
  pager.ariaLabel = `Question ${index + 1} of ${questions.length}. Show the next`;
  pager.onclick = () => {
    currentQuestion = questions[(index + 1) % questions.length];
    show(prompts);
    pager.focus();
  };
  return pager;
}

/** Returns the panels under the story. One question shows at a time, until it is answered or passed over. */
function panels() {
  // Buttons share a panel only if all its words are theirs.
  const groups = groupKeys(keysAt("now", "start"), ({ thread, about, quote }) =>
    JSON.stringify([thread, about, quote]),
  );
  const questions = groups.filter(([, [key]]) => prompts[key].waiting).map(([id]) => id);
  const index = Math.max(0, questions.indexOf(currentQuestion));
  currentQuestion = questions[index];
  const pager = questions.length > 1 ? pagerButton(questions, index) : null;
  const visible = groups.filter(([id]) => id === currentQuestion || !questions.includes(id));
  return visible.map(([id, keys]) => panel(id, keys, id === currentQuestion ? pager : null));
}

/**
 * Returns a prompt's button, with one more for each option of its lead field, which saves a tap.
 * @param {string} key
 */
function leadButtons(key) {
  const { lead: name, fields, label } = prompts[key];
  const { options = [], kind } = fields.find((field) => field.name === name);
  const usualOptions = options.filter((option) => !option.extra);
  const targets = usualOptions.map((option) => {
    const chip = promptButton(key, "small", { label: option.label, values: { [name]: option.value } });
    chip.ariaLabel = `${label} ${option.label}`;
    return chip;
  });
  /** @type {Values} */
  const noTarget = kind === "choices" ? { [name]: [] } : {};
  return cachedContainer(`lead ${key}`, "div", "lead", [
    promptButton(key, "primary", { values: noTarget }),
    cachedContainer(`targets ${key}`, "div", "targets", targets),
  ]);
}

/**
 * Returns one button for the prompts that share a heading, which opens a choice of them.
 * @param {string} heading
 * @param {string[]} keys
 */
function groupButton(heading, keys) {
  const button = cached(`group ${heading}`, () => el("button", {}, heading));
  button.onclick = () => {
    const choices = keys.map((key) => {
      const { label, blocked, note } = prompts[key];
      const attributes = { onclick: () => forms.open(key), disabled: Boolean(blocked) };
      return el("button", attributes, el("span", {}, label), el("small", {}, blocked ?? note ?? ""));
    });
    showDialog(byId("sheet"), heading, el("div", { className: "choices" }, choices));
  };
  return button;
}

/** @param {string} key */
function singleButton(key) {
  // A button that sends at once says on its face what it does.
  return promptButton(key, "", { withNote: !prompts[key].blocked && forms.asksNothing(prompts[key]) });
}

/** @param {string[]} mainKeys */
function mainMoves(mainKeys) {
  const leadKeys = mainKeys.filter((key) => prompts[key].lead && !prompts[key].blocked);
  const otherKeys = mainKeys.filter((key) => !leadKeys.includes(key));
  const groups = groupKeys(otherKeys, (prompt) => prompt.about);
  const others = groups.flatMap(([heading, keys]) => (heading ? groupButton(heading, keys) : keys.map(singleButton)));
  return [...leadKeys.map(leadButtons), cachedContainer("others", "div", "others", others)];
}

/** @param {Prompt} prompt */
const menuHeading = (prompt) => prompt.about ?? (prompt.thread ? "Earlier in the story" : "The game");

/** @param {string[]} keys */
const menuRank = ([key]) => MENU_ORDER.indexOf(prompts[key].section ?? "game");

/** @param {string[]} mainKeys */
function menuSections(mainKeys) {
  const ofUnloadedThreads = keysAt("thread").filter((key) => !shortcutsOf(prompts[key].thread));
  // A game with no cards has nowhere else to show a prompt that is meant for one.
  const ofMissingCards = byId("cards") ? [] : keysAt("card");
  const sections = groupKeys([...keysAt("menu"), ...ofUnloadedThreads, ...ofMissingCards], menuHeading);
  sections.sort(
    ([heading, keys], [otherHeading, otherKeys]) =>
      menuRank(keys) - menuRank(otherKeys) || heading.localeCompare(otherHeading),
  );
  // On a phone, a question takes the place of the main moves.
  if (mainKeys.length) sections.push(["Your moves", mainKeys]);
  const pageOf = menuPages(sections.flatMap(([, keys]) => keys));
  byId("more-actions").hidden = ![...pageOf.values()].includes("more");
  return sections.map(([heading, keys]) => {
    const buttons = keys.map((key) => {
      const button = promptButton(key, "", { withNote: true, where: "menu" });
      button.dataset.on = pageOf.get(key);
      return button;
    });
    return cachedContainer(`menu ${heading}`, "section", "choices", [cachedText("menu", "h3", heading), ...buttons]);
  });
}

/**
 * Returns the page of the menu for each prompt. One that has a place elsewhere is only "found", by its name.
 * @param {string[]} keys
 */
function menuPages(keys) {
  const pageOf = new Map(
    keys.map((key) => {
      const { place, section = "game", move } = prompts[key];
      if (place === "play") return [key, keysAt("now").length ? "more" : "found"];
      return [key, move === "pause" ? "found" : (MENU_PAGES[section] ?? (place === "thread" ? "more" : "first"))];
    }),
  );
  const first = keys.filter((key) => pageOf.get(key) === "first");
  const needsMore = first.length > MOST_IN_THE_MENU || [...pageOf.values()].includes("more");
  const movable = first.filter((key) => prompts[key].section !== "safety");
  const excess = first.length - (MOST_IN_THE_MENU - Number(needsMore));
  for (const key of excess > 0 ? movable.slice(-excess) : []) pageOf.set(key, "more");
  return pageOf;
}

/**
 * Returns a button for each thing that can be done to a seat.
 * @param {string} name
 * @param {boolean} isOwn
 */
export function seatButtons(name, isOwn) {
  /** @param {Prompt} prompt */
  const offersIt = ({ fields = [] }) =>
    fields.some((field) => field.name === "seat" && field.options?.some(({ value }) => value === name));
  const keys = keysAt("menu").filter((key) => offersIt(prompts[key]) || (isOwn && prompts[key].section === "you"));
  return keys.map((key) => el("button", { onclick: () => forms.open(key, { seat: name }) }, prompts[key].label));
}

function drawThreadButtons() {
  for (const [thread, keys] of groupKeys(keysAt("thread"), (prompt) => prompt.thread)) {
    if (!shortcutsOf(thread)) continue;
    const buttons = keys.map((key) => promptButton(key, "small"));
    arrange(shortcutsOf(thread), buttons);
  }
}

function drawCastButtons() {
  if (!byId("recruit")) return;
  const keys = keysAt("menu").filter((key) => prompts[key].section === "cast");
  const buttons = keys.map((key) => promptButton(key, "small", { where: "cast" }));
  arrange(byId("recruit"), buttons);
}

/** @param {Record<string, Prompt>} offered */
export function show(offered) {
  prompts = offered;
  redraw(() => {
    const leftovers = forms.update(prompts).map(({ id, form }) => leftoverPanel(id, form));
    const talkKey = keyOf("say");
    const mainKeys = keysAt("play").filter((key) => key !== talkKey);
    arrange(byId("now"), [...panels(), ...leftovers]);
    arrange(byId("play"), mainMoves(mainKeys));
    arrange(byId("talk"), talkKey ? talkBox(forms.formOf(talkKey)) : []);
    drawThreadButtons();
    arrange(byId("choices"), menuSections(mainKeys));
    drawCastButtons();
  });
}

// A button goes once its move is made, and Tab would then start again from the top of the page.
let usesKeys = false;
/** @param {Event} event */
function noteInput({ type }) {
  usesKeys = type === "keydown";
}
for (const type of ["keydown", "pointerdown"]) addEventListener(type, noteInput, true);
new MutationObserver(() => {
  if (usesKeys && document.activeElement === document.body) byId("dock").focus({ preventScroll: true });
}).observe(byId("dock"), { childList: true, subtree: true });
