// The form of each prompt, kept for as long as it is offered, and the ways of opening one.

import { byId, el, showDialog } from "../../dom.js";
import * as drafts from "./drafts.js";
import { resume } from "../story/following.js";
import { Form } from "../../forms/form.js";
import * as wanted from "../wanted.js";

const MOVED_ON = "Play has moved on, or is paused, so this cannot be sent just now.";
const sheet = byId("sheet");
const forms = new Map();
let prompts = {};
let server, onDropped;

/** `dropped()` is called when a form has been sent or discarded. */
export function connect(to, dropped) {
  [server, onDropped] = [to, dropped];
}

/** A card's form starts from the `values` of its card, under any draft. */
export function formOf(key, variant = "", values = null) {
  const id = key + variant;
  if (!forms.has(id)) {
    const done = (answer, body) => {
      if (sheet.contains(form.element)) sheet.close();
      if (form.talk) said(id, form, body, answer?.position === undefined);
      else discard(id);
      if (!answer?.late && !["card", "aside"].includes(form.prompt.place)) resume();
    };
    const form = Object.assign(new Form(prompts[key], { ...server, done }), { key });
    forms.set(id, form);
    if (values) form.follow(values);
    drafts.keep(id, form);
  }
  return forms.get(id);
}

export function discard(id) {
  drafts.forget(id);
  forms.delete(id);
  onDropped();
}

function said(id, talk, { text }, wasUnanswered) {
  const now = talk.body().text ?? "";
  if (now.startsWith(text)) talk.set({ text: now.slice(text.length) });
  else if (now && wasUnanswered)
    talk.error.textContent =
      "Your post got through before you changed it. To correct it, edit it in the story. This text is not sent.";
  drafts.save(id, talk);
}

/** Clears whatever was sent, and reached the table though its answer was lost. */
export function settle() {
  for (const form of forms.values()) if (!form.sending) form.settle();
  for (const [id, key] of drafts.unanswered()) {
    if (!forms.has(id))
      server.landed(key).then(
        (landed) => landed && drafts.forget(id),
        () => {},
      );
  }
}

/** Brings every form up to date. Returns those whose moment passed while someone was typing in them. */
export function update(offered) {
  prompts = offered;
  const leftovers = [];
  for (const [id, form] of forms) {
    const { sending } = form;
    const inDialog = sheet.open && sheet.contains(form.element);
    if (form.error.textContent === MOVED_ON) form.error.textContent = "";
    if (prompts[form.key]?.cut) {
      if (inDialog) isWhole(form.key);
    } else if (form.key in prompts) form.update(prompts[form.key]);
    else if (inDialog) form.error.textContent = sending ? "" : MOVED_ON;
    else if (form.typed && form.prompt.place === "now" && !sending) leftovers.push([id, form]);
    else if (!form.typed && !sending) forms.delete(id);
  }
  return leftovers;
}

export const asksNothing = ({ fields = [], caution, cut }) =>
  !caution &&
  !cut &&
  fields.every((field) => field.kind === "choice" && field.options.length === 1 && "value" in field);

/** Whether a prompt is here with all of its options, once any that were left out are fetched. */
async function isWhole(key) {
  if (!prompts[key]) await wanted.also();
  if (prompts[key]?.cut) await wanted.also({ form: prompts[key].move });
  if (prompts[key]?.cut) byId("trouble").textContent = "The table cannot be reached just now. Try again.";
  return key in prompts && !prompts[key].cut;
}

/** Opens a prompt's form, or sends it at once if it asks nothing. */
export async function open(key, values = {}) {
  if (!(await isWhole(key))) return;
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
export async function openShortcut(button) {
  const { prompt, card, title, values } = button;
  if (!(await isWhole(prompt))) return;
  wanted.also({ card });
  const form = formOf(prompt, title, JSON.parse(values));
  form.follow(JSON.parse(values));
  showDialog(
    sheet,
    title,
    draftNotice(prompt + title, () => openShortcut(button)),
    ...form.whole(),
  );
}

/** Opens the form of a button on a post or in the notebook. A draft of it comes before `values`. */
export async function openAside(move, title, given, values) {
  await wanted.also({ menu: "" });
  const key = Object.keys(prompts).find((each) => prompts[each].move === move);
  if (!(await isWhole(key))) return;
  const variant = JSON.stringify([given.id ?? given.position ?? title]);
  const form = formOf(key, variant);
  if (!form.typed) form.set(values);
  if (!form.typed || !form.given) form.given = given;
  showDialog(
    sheet,
    title,
    draftNotice(key + variant, () => openAside(move, title, given, values)),
    ...form.whole(),
  );
  form.focus();
}

function draftNotice(id, reopen) {
  const afresh = el("button", { className: "small", onclick: () => (discard(id), reopen()) }, "Discard it");
  return forms.get(id).typed && el("p", { className: "notice" }, "This is your unsaved draft. ", afresh);
}

export async function openGiven(name, value) {
  await wanted.also({ menu: "" });
  open(Object.keys(prompts).find((key) => prompts[key].given?.[name] === value));
}

/** So that saving a form never puts back what has changed since it was opened. */
export function followShortcuts(buttons) {
  for (const { dataset } of buttons) forms.get(dataset.prompt + dataset.title)?.follow(JSON.parse(dataset.values));
}

// Only what was typed is worth keeping as a draft. A setting must show what is set.
sheet.addEventListener("close", () => {
  for (const [id, form] of forms) {
    if (!sheet.open && sheet.contains(form.element) && (!form.typed || form.prompt.setting)) forms.delete(id);
  }
});
