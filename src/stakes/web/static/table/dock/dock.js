// Puts each prompt where it belongs: under the story, on a card in it, or in the menu.

import { arrange, byId, el, showDialog } from "../../dom.js";
import * as forms from "./forms.js";
import { shortcutsOf } from "../story/story.js";

// The menu keeps one order, so that hands learn it.
const MENU = ["corrections", "game", "running", "safety", "you", "cast", "seats"];
const kept = new Map();
let prompts = {};
let asking;

export const connect = (server) => forms.connect(server, () => show(prompts));

const at = (...places) => Object.keys(prompts).filter((key) => places.includes(prompts[key].place));
const keyOf = (move) => Object.keys(prompts).find((key) => prompts[key].move === move);

/** An element that survives pushes, and with it the focus, until a push no longer asks for it. */
function keep(key, make) {
  if (!kept.has(key)) kept.set(key, { element: make() });
  return Object.assign(kept.get(key), { used: true }).element;
}

function holder(key, tag, className, children) {
  const element = Object.assign(
    keep(key, () => el(tag)),
    { className },
  );
  arrange(element, children.filter(Boolean));
  return element;
}

const words = (key, tag, text) => text && keep(`${key} ${tag} ${text}`, () => el(tag, {}, text));

function grouped(keys, by) {
  const groups = new Map();
  for (const key of keys) groups.set(by(prompts[key]), [...(groups.get(by(prompts[key])) ?? []), key]);
  return [...groups];
}

function opener(key, className, { label, values, detailed, where = "" } = {}) {
  const prompt = prompts[key];
  const button = keep(`${where} ${key} ${label}`, () =>
    el("button", { className, onclick: () => forms.open(key, values) }),
  );
  const note = detailed && (prompt.blocked ?? prompt.note);
  const shown = JSON.stringify([prompt.label, note]);
  if (button.dataset.shown !== shown) {
    button.dataset.shown = shown;
    button.replaceChildren(el("span", {}, label ?? prompt.label), note ? el("small", {}, note) : "");
  }
  button.ariaDisabled = prompt.blocked ? "true" : null;
  return button;
}

/** A standing answer is for a question that has a usual answer, and is one's own. */
function always(id, keys) {
  const fits = keys
    .map((key) => prompts[key])
    .some((each) => each.waiting && (each.default || each.fallback) && !each.given?.for);
  return fits && keyOf("standing") && opener(keyOf("standing"), "small quiet", { label: "Always…", where: id });
}

function panel(id, keys, pager) {
  const first = prompts[keys[0]];
  const inline = keys.filter((key) => prompts[key].place === "now").map((key) => forms.formOf(key));
  const buttons = keys.map((key) =>
    prompts[key].place === "now" ? forms.formOf(key).button : opener(key, "send", { detailed: true }),
  );
  for (const form of inline) if (!form.element.isConnected) form.preview();
  return holder(`panel ${id}`, "section", first.waiting ? "panel awaited" : "panel", [
    holder(`heading ${id}`, "div", "asking", [words(id, "h2", first.about), always(id, keys), pager]),
    words(id, "blockquote", first.quote),
    ...inline.map((form) => form.element),
    ...inline.map((form) => form.foot),
    holder(`answers ${id}`, "div", "answers", buttons),
  ]);
}

/** A form whose moment passed while someone was typing in it stays, so the words are not lost. */
function leftover([id, form]) {
  return holder(`leftover ${id}`, "section", "panel", [
    words(id, "h2", "Play moved on before you sent this"),
    form.element,
    keep(`dismiss ${id}`, () => el("button", { className: "small", onclick: () => forms.discard(id) }, "Discard it")),
  ]);
}

/** One question is asked at a time, and stays until it is answered or passed over. */
function panels() {
  // Buttons share a panel only if all its words are theirs.
  const all = grouped(at("now", "start"), ({ thread, about, quote }) => JSON.stringify([thread, about, quote]));
  const questions = all.filter(([, [key]]) => prompts[key].waiting).map(([id]) => id);
  const place = Math.max(0, questions.indexOf(asking));
  asking = questions[place];
  const pager =
    questions.length > 1 &&
    Object.assign(
      keep("pager", () => el("button", { className: "small" })),
      {
        textContent: `${place + 1} of ${questions.length} ›`,
        ariaLabel: `Question ${place + 1} of ${questions.length}. Show the next`,
        onclick() {
          asking = questions[(place + 1) % questions.length];
          show(prompts);
          pager.focus();
        },
      },
    );
  return all
    .filter(([id]) => id === asking || !questions.includes(id))
    .map(([id, keys]) => panel(id, keys, id === asking && pager));
}

function lead(key) {
  const { lead: name, fields, label } = prompts[key];
  const { options = [], kind } = fields.find((field) => field.name === name);
  const targets = options
    .filter((option) => !option.extra)
    .map((option) => {
      const chip = opener(key, "small", { label: option.label, values: { [name]: option.value } });
      chip.ariaLabel = `${label} ${option.label}`;
      return chip;
    });
  const none = kind === "choices" ? { [name]: [] } : {};
  return holder(`lead ${key}`, "div", "lead", [
    opener(key, "primary", { values: none }),
    holder(`targets ${key}`, "div", "targets", targets),
  ]);
}

function family(about, keys) {
  const button = keep(`family ${about}`, () => el("button", {}, about));
  button.onclick = () => {
    const choices = keys.map((key) => el("button", { onclick: () => forms.open(key) }, prompts[key].label));
    showDialog(byId("sheet"), about, el("div", { className: "choices" }, choices));
  };
  return button;
}

/** A button that sends at once says on its face what it does. */
function mainMoves(main) {
  const leads = main.filter((key) => prompts[key].lead && !prompts[key].blocked);
  const single = (key) => opener(key, "", { detailed: !prompts[key].blocked && forms.asksNothing(prompts[key]) });
  const others = grouped(
    main.filter((key) => !leads.includes(key)),
    (prompt) => prompt.about,
  ).flatMap(([about, keys]) => (about ? family(about, keys) : keys.map(single)));
  return [...leads.map(lead), holder("others", "div", "others", others)];
}

function showAudience(form) {
  const { to } = form.body();
  form.element.querySelector("textarea").placeholder = to ? `Only to ${to}…` : "Say something…";
}

function talk(key) {
  const form = Object.assign(forms.formOf(key), { talk: true });
  form.element.oninput = () => showAudience(form);
  showAudience(form);
  const toggle = keep("toggle", () =>
    el(
      "button",
      {
        className: "quiet",
        "aria-label": "Whisper, or speak as someone or out of character",
        "aria-expanded": "false",
        onclick() {
          toggle.ariaExpanded = String(byId("talk").classList.toggle("open"));
        },
      },
      "⋯",
    ),
  );
  return [form.element, toggle, form.button, form.foot];
}

function menu(main) {
  const homeless = at("thread").filter((key) => !shortcutsOf(prompts[key].thread));
  // A game with no cards has nowhere else to show a prompt that is meant for one.
  const cardless = byId("cards") ? [] : at("card");
  const sections = grouped(
    [...at("menu"), ...homeless, ...cardless],
    (prompt) => prompt.about ?? (prompt.thread ? "Earlier in the story" : "The game"),
  );
  const rank = ([, [key]]) => MENU.indexOf(prompts[key].section ?? "game");
  sections.sort((one, other) => rank(one) - rank(other) || one[0].localeCompare(other[0]));
  // On a phone, a question takes the place of the main moves.
  if (at("now").length && main.length) sections.unshift(["Your other moves", main]);
  return sections.map(([about, keys]) =>
    holder(`menu ${about}`, "section", "choices", [
      words("menu", "h3", about),
      ...keys.map((key) => opener(key, "", { detailed: true, where: "menu" })),
    ]),
  );
}

export function show(offered) {
  prompts = offered;
  for (const each of kept.values()) each.used = false;
  const leftovers = forms.update(prompts).map(leftover);
  const main = at("play").filter((key) => key !== keyOf("say"));
  arrange(byId("now"), [...panels(), ...leftovers]);
  arrange(byId("play"), mainMoves(main));
  arrange(byId("talk"), keyOf("say") ? talk(keyOf("say")) : []);
  for (const [thread, keys] of grouped(at("thread"), (prompt) => prompt.thread)) {
    if (shortcutsOf(thread))
      arrange(
        shortcutsOf(thread),
        keys.map((key) => opener(key, "small")),
      );
  }
  arrange(byId("choices"), menu(main));
  const recruiting = at("menu").filter((key) => prompts[key].section === "cast");
  if (byId("recruit"))
    arrange(
      byId("recruit"),
      recruiting.map((key) => opener(key, "small", { where: "cast" })),
    );
  for (const [key, { element, used }] of kept) {
    if (used) continue;
    element.remove();
    kept.delete(key);
  }
}
