// The lab's sets of house rules: those being compared, and those saved on the server.

import { byId, dispatchInput, el, once, showMessage } from "../dom.js";
import { Fields } from "../forms/fields.js";
import { codeOf, messageOf, post } from "../net.js";
import { startTable } from "./new_table.js";

/** @typedef {{ rules: Fields, nameField: Fields, element: HTMLElement }} RuleSet */

/** @type {Field} */
const NAME_FIELD = { name: "name", label: "A name for these rules", kind: "line" };
const MOST_SETS = Number(byId("lab").dataset.mostRuns);
/** @type {SavedRules[]} */
let saved = JSON.parse(byId("lab").dataset.saved);
/** @type {Study} */
let study;
/** @type {RuleSet[]} */
let sets = [];

/**
 * @param {string} label
 * @param {() => void} onclick
 */
const smallButton = (label, onclick) => el("button", { type: "button", className: "small", onclick }, label);

/** @param {RuleSet} set */
const nameOf = (set) => String(set.nameField.get().name).trim();

/**
 * Returns the rules of a set that differ from the game's usual ones.
 * @param {RuleSet} set
 */
function changesOf(set) {
  const usual = Object.fromEntries(study.rules.map(({ name, value }) => [name, value ?? null]));
  const changed = Object.entries(set.rules.get()).filter(([name, value]) => value !== usual[name] && value !== null);
  return Object.fromEntries(changed);
}

/** @param {Values} values */
export function add(values = {}, name = "", open = false) {
  const set = {
    rules: new Fields(study.rules, { compact: true }),
    nameField: new Fields([NAME_FIELD]),
    element: el("details", { className: "more", open }),
  };
  set.rules.set(values);
  set.nameField.set({ name });
  const status = el("p", { role: "status" });
  /** @param {Error} error */
  const showError = (error) => showMessage(status, "error", error.message);
  const save = smallButton("Save", () => saveSet(set).then(() => showMessage(status, "hint", "Saved."), showError));
  const start = smallButton("Start a table with these", () =>
    once(start, () => startTableWith(nameOf(set), changesOf(set)).catch(showError)),
  );
  const remove = smallButton("Remove", () => {
    sets = sets.filter((other) => other !== set);
    set.element.remove();
    dispatchInput(byId("rule-sets"));
  });
  remove.hidden = !sets.length;
  const buttons = el("div", { className: "chips" }, study.game !== "rulebook" && save, start, remove);
  set.element.append(el("summary"), set.nameField.element, buttons, status, set.rules.element);
  set.element.addEventListener("input", () => status.replaceChildren());
  sets.push(set);
  byId("rule-sets").append(set.element);
}

/** Returns what names the saved rulebook that the open question is about, if any. */
export function rulebookQuery() {
  const { rulebook, version = 0, of = "" } = Object.fromEntries(new URLSearchParams(location.search));
  return study.game === "rulebook" ? { rulebook, version: Number(version), of } : {};
}

/**
 * @param {string} name
 * @param {Values} rules
 */
function startTableWith(name, rules) {
  const url = `/t${study.game === "rulebook" ? location.search : ""}`;
  return startTable(url, { game: study.game, name: name || study.heading, rules });
}

/**
 * Shows a button for each change that an answer recommends, on top of the rules that it was asked about.
 * @param {Record<string, Values>} recommended
 */
export function showRecommended(recommended) {
  /** @param {Error} error */
  const showError = (error) => byId("problems").replaceChildren(el("p", { className: "error" }, error.message));
  const [base] = inUse().rule_sets;
  const buttons = Object.entries(recommended).map(([name, rules]) => {
    const start = () => startTableWith("", { ...base, ...rules }).catch(showError);
    const button = smallButton(`Start a table with ${name}`, () => once(button, start));
    return button;
  });
  byId("recommended").replaceChildren(...buttons);
}

/** @param {RuleSet} set */
async function saveSet(set) {
  if (!nameOf(set)) throw new Error("Give these rules a name first.");
  try {
    await storeRules(nameOf(set), changesOf(set));
  } catch (error) {
    if (codeOf(error) !== "name_taken" || !confirm(`${messageOf(error)} Replace them?`)) throw error;
    await storeRules(nameOf(set), changesOf(set), "?overwrite=true");
  }
}

/**
 * Saves rules on the server under a name, or with null forgets them.
 * @param {string} name
 * @param {Values | null} rules
 */
async function storeRules(name, rules, query = "") {
  saved = await post(`/lab/rules${query}`, { game: study.game, name, rules });
  showSaved();
}

/**
 * @param {string} name
 * @param {Values} rules
 */
function addButton(name, rules) {
  return smallButton(`+ ${name}`, () => {
    if (study.alone || sets.length >= MOST_SETS) {
      const replaced = sets.splice(study.alone ? 0 : -1);
      for (const { element } of replaced) element.remove();
    }
    add(rules, name, !study.alone);
    dispatchInput(byId("rule-sets"));
  });
}

/** @param {SavedRules} savedRules */
function savedRow({ name, rules }) {
  const forget = el("button", { type: "button", className: "small quiet", "aria-label": `Forget ${name}` }, "Forget");
  forget.onclick = () => {
    if (confirm(`Forget “${name}”?`)) storeRules(name, null);
  };
  return el("div", { className: "row" }, addButton(name, rules), forget);
}

function showSaved() {
  const builtIn = Object.entries(study.named).map(([name, rules]) => addButton(name, rules));
  const rows = saved.filter(({ game }) => game === study.game).map(savedRow);
  byId("saved").replaceChildren();
  if (builtIn.length) byId("saved").append(el("div", { className: "chips" }, builtIn));
  if (rows.length) byId("saved").append(el("b", {}, "Saved rules"), ...rows);
}

/**
 * @param {Study} openedStudy
 * @param {Question} question
 */
export function open(openedStudy, { rule_sets = [{}], names = [] }) {
  study = openedStudy;
  sets = [];
  byId("rule-sets").replaceChildren();
  if (study.rules.length) for (const [index, values] of rule_sets.entries()) add(values, names[index]);
  // A search starts from one set. The others stay for the next question.
  if (study.alone) for (const { element } of sets.slice(1)) element.hidden = true;
  showSaved();
}

/**
 * Returns sets as a question holds them.
 * @param {RuleSet[]} chosen
 */
const asQuestion = (chosen) => ({ rule_sets: chosen.map(changesOf), names: chosen.map(nameOf) });

/** Returns every set, even one that the open question does not use. */
export const all = () => asQuestion(sets);

/** Returns the sets that the open question uses. */
export const inUse = () => asQuestion(study.alone ? sets.slice(0, 1) : sets);

/** Brings each set's heading up to date, and offers another set if there is room. */
export function updateHeadings() {
  for (const set of sets) {
    const changes = Object.entries(changesOf(set)).map(([name, value]) => `${name}=${value}`);
    set.element.firstChild.textContent = `${nameOf(set) || "House rules"}: ${changes.join(", ") || "as usual"}`;
  }
  byId("compare").hidden = !sets.length || study.alone || sets.length >= MOST_SETS;
}
