// Puts each prompt where it belongs, and keeps its form for as long as it is offered.

import { arrange, byId, el, showDialog } from "../dom.js";
import * as drafts from "./drafts.js";
import { Form } from "../forms/form.js";
import { jumpToEnd, shortcutsOf } from "./story.js";
import * as wanted from "./wanted.js";

// The menu keeps one order, so that hands learn it.
const MENU = ["corrections", "game", "running", "safety", "you", "cast", "seats"];
const MOVED_ON = "Play has moved on, or is paused, so this cannot be sent just now.";
const sheet = byId("sheet");
const forms = new Map();
const kept = new Map();
let prompts = {};
let server;

export function connect(to) {
  server = to;
}

/** An element that survives pushes, and with it the focus, until a push no longer asks for it. */
function keep(key, make) {
  if (!kept.has(key)) kept.set(key, { element: make() });
  return Object.assign(kept.get(key), { used: true }).element;
}

function formOf(key, variant = "") {
  const id = key + variant;
  if (!forms.has(id)) {
    const done = (_, body) => {
      if (form.talk) return sent(id, form, body);
      drafts.forget(id);
      forms.delete(id);
      if (sheet.contains(form.element)) sheet.close();
      if (form.prompt.place !== "card") jumpToEnd();
      show(prompts);
    };
    const form = Object.assign(new Form(prompts[key], { ...server, done }), { key });
    forms.set(id, form);
    drafts.keep(id, form);
  }
  return forms.get(id);
}

function sent(id, talk, { text }) {
  const now = talk.body().text;
  talk.set({ text: now.startsWith(text) ? now.slice(text.length) : now });
  drafts.save(id, talk);
  jumpToEnd();
}

const asksNothing = ({ fields = [], caution }) =>
  !caution && fields.every((field) => field.kind === "choice" && field.options.length === 1 && "value" in field);

/** Whether a prompt is here with all of its options, once any that were left out are fetched. */
async function isWhole(key) {
  if (!prompts[key]) await wanted.also();
  if (prompts[key]?.cut) await wanted.also({ form: prompts[key].move });
  if (prompts[key]?.cut) byId("trouble").textContent = "The table cannot be reached just now. Try again.";
  return key in prompts && !prompts[key].cut;
}

/** Opens a prompt's form, or sends it at once if it asks nothing. */
export async function open(key, values = {}) {
  if (!await isWhole(key)) return;
  const prompt = prompts[key];
  for (const dialog of [byId("menu"), sheet]) dialog.close();
  byId("trouble").textContent = prompt.blocked ?? "";
  if (prompt.blocked) return;
  const form = formOf(key);
  form.open(values);
  if (asksNothing(prompt)) {
    await form.submit();
    if (!form.warns) return void (byId("trouble").textContent = form.error.textContent);
  }
  showDialog(sheet, (prompt.place === "thread" && prompt.about) || prompt.label, ...form.whole());
  form.focus();
}

/** Opens the form of a button on a card, filled in from the card. */
export async function openShortcut({ prompt, card, title, values }) {
  if (!await isWhole(prompt)) return;
  wanted.also({ card });
  const form = formOf(prompt, title);
  form.follow(JSON.parse(values));
  showDialog(sheet, title, ...form.whole());
}

export function editPost(position, text) {
  const key = Object.keys(prompts).find((each) => prompts[each].move === "edit_post");
  const form = Object.assign(formOf(key, position), { given: { position: Number(position) } });
  form.follow({ text });
  showDialog(sheet, "Edit your post", ...form.whole());
}

/** So that saving a form never puts back what has changed since it was opened. */
export function followShortcuts(buttons) {
  for (const { dataset } of buttons) forms.get(dataset.prompt + dataset.title)?.follow(JSON.parse(dataset.values));
}

// Only what was typed is worth keeping as a draft.
sheet.addEventListener("close", () => {
  for (const [id, form] of forms) {
    if (!sheet.open && sheet.contains(form.element) && (!form.typed || form.startsAfresh)) forms.delete(id);
  }
});

function family(about, keys) {
  const button = keep(`family ${about}`, () => el("button", {}, about));
  button.onclick = () => {
    const choices = keys.map((key) => el("button", { onclick: () => open(key) }, prompts[key].label));
    showDialog(sheet, about, el("div", { className: "choices" }, choices));
  };
  return button;
}

function opener(key, className, { label, values, detailed, where = "" } = {}) {
  const prompt = prompts[key];
  const button = keep(`${where} ${key} ${label}`, () =>
    el("button", { className, onclick: (event) => event.detail > 1 || open(key, values) }));
  const note = detailed && (prompt.blocked ?? prompt.note);
  const shown = JSON.stringify([prompt.label, note]);
  if (button.dataset.shown !== shown) {
    button.dataset.shown = shown;
    button.replaceChildren(el("span", {}, label ?? prompt.label), note ? el("small", {}, note) : "");
  }
  button.ariaDisabled = prompt.blocked ? "true" : null;
  return button;
}

function holder(key, tag, className, children) {
  const element = keep(key, () => el(tag, { className }));
  arrange(element, children.filter(Boolean));
  return element;
}

function words(key, tag, text) {
  return text && keep(`${key} ${tag} ${text}`, () => el(tag, {}, text));
}

function grouped(keys, by) {
  const groups = new Map();
  for (const key of keys) groups.set(by(prompts[key]), [...(groups.get(by(prompts[key])) ?? []), key]);
  return [...groups];
}

function panel(id, keys) {
  const first = prompts[keys[0]];
  const inline = keys.filter((key) => prompts[key].place === "now").map((key) => formOf(key));
  const buttons = keys.map((key) => prompts[key].place === "now" ? formOf(key).button : opener(key, "send", { detailed: true }));
  const fresh = inline.filter((form) => !form.element.isConnected);
  const element = holder(`panel ${id}`, "section", first.waiting ? "panel awaited" : "panel", [
    words(id, "h2", first.about),
    words(id, "blockquote", first.quote),
    ...inline.map((form) => form.element),
    holder(`ending ${id}`, "div", "ending", [...inline.map((form) => form.foot), holder(`answers ${id}`, "div", "answers", buttons)]),
  ]);
  fresh.forEach((form) => form.preview());
  return element;
}

/** A form whose moment passed while someone was typing in it stays, so the words are not lost. */
function leftover(id, form) {
  const dismiss = () => {
    drafts.forget(id);
    forms.delete(id);
    show(prompts);
  };
  return holder(`leftover ${id}`, "section", "panel", [
    words(id, "h2", "Play moved on before you sent this"),
    form.element,
    keep(`dismiss ${id}`, () => el("button", { className: "small", onclick: dismiss }, "Discard it")),
  ]);
}

function lead(key) {
  const { lead: name, fields, label } = prompts[key];
  const { options = [], kind } = fields.find((field) => field.name === name);
  const targets = options.filter((option) => !option.extra).map((option) => {
    const chip = opener(key, "small", { label: option.label, values: { [name]: option.value } });
    chip.ariaLabel = `${label} ${option.label}`;
    return chip;
  });
  const none = kind === "choices" ? { [name]: [] } : {};
  return holder(`lead ${key}`, "div", "lead", [opener(key, "primary", { values: none }), ...targets]);
}

function talk(key) {
  const form = Object.assign(formOf(key), { talk: true });
  form.element.querySelector("textarea").placeholder = "Say something…";
  const toggle = keep("toggle", () => el("button", {
    className: "quiet",
    "aria-label": "Whisper, or speak out of character",
    "aria-expanded": "false",
    onclick() {
      toggle.ariaExpanded = String(byId("talk").classList.toggle("open"));
    },
  }, "⋯"));
  return [form.element, toggle, form.button, form.foot];
}

export function show(offered) {
  prompts = offered;
  for (const each of kept.values()) each.used = false;
  const leftovers = [];
  for (const [id, form] of forms) {
    const sending = form.button.ariaBusy === "true";
    const inDialog = sheet.open && sheet.contains(form.element);
    if (form.error.textContent === MOVED_ON) form.error.textContent = "";
    if (prompts[form.key]?.cut) {
      if (inDialog) isWhole(form.key);
    } else if (form.key in prompts) form.update(prompts[form.key]);
    else if (inDialog) form.error.textContent = sending ? "" : MOVED_ON;
    else if (form.typed && form.prompt.place === "now" && !sending) leftovers.push(leftover(id, form));
    else if (!form.typed && !sending) forms.delete(id);
  }
  const at = (...places) => Object.keys(prompts).filter((key) => places.includes(prompts[key].place));
  // Buttons share a panel only if all its words are theirs.
  const panels = grouped(at("now", "start"), ({ thread, about, quote }) => JSON.stringify([thread, about, quote]));
  arrange(byId("now"), [...panels.map(([id, keys]) => panel(id, keys)), ...leftovers]);
  const asked = [...byId("now").querySelectorAll(".awaited h2")];
  asked.forEach((heading, place) => (heading.dataset.place = asked.length > 1 ? `${place + 1} of ${asked.length}: ` : ""));

  const say = at("play").find((key) => prompts[key].move === "say");
  const homeless = at("thread").filter((key) => !shortcutsOf(prompts[key].thread));
  const main = at("play").filter((key) => key !== say);
  const leads = main.filter((key) => prompts[key].lead && !prompts[key].blocked);
  const others = grouped(main.filter((key) => !leads.includes(key)), (prompt) => prompt.about)
    .flatMap(([about, keys]) => (about ? family(about, keys) : keys.map((key) => opener(key, ""))));
  arrange(byId("play"), [...leads.map(lead), holder("others", "div", "others", others)]);
  arrange(byId("talk"), say ? talk(say) : []);
  for (const [thread, keys] of grouped(at("thread"), (prompt) => prompt.thread)) {
    if (shortcutsOf(thread)) arrange(shortcutsOf(thread), keys.map((key) => opener(key, "small")));
  }
  // A game with no cards has nowhere else to show a prompt that is meant for one.
  const cardless = byId("cards") ? [] : at("card").filter((key) => prompts[key].move !== "edit_post");
  const sections = grouped([...at("menu"), ...homeless, ...cardless], (prompt) => prompt.about ?? (prompt.thread ? "Earlier in the story" : "The game"));
  const rank = ([, [key]]) => MENU.indexOf(prompts[key].section ?? "game");
  sections.sort((one, other) => rank(one) - rank(other) || one[0].localeCompare(other[0]));
  arrange(byId("choices"), sections.map(([about, keys]) => holder(`menu ${about}`, "section", "choices", [
    words("menu", "h3", about),
    ...keys.map((key) => opener(key, "", { detailed: true, where: "menu" })),
  ])));
  const recruiting = at("menu").filter((key) => prompts[key].section === "cast");
  if (byId("recruit")) arrange(byId("recruit"), recruiting.map((key) => opener(key, "small", { where: "cast" })));
  for (const [key, { element, used }] of kept) {
    if (used) continue;
    element.remove();
    kept.delete(key);
  }
}
