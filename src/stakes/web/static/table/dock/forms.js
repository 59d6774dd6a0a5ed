// The form of each prompt, kept for as long as it is offered, and the ways of opening one.

import { byId, el, showDialog } from "../../dom.js";
import { Form } from "../../forms/form.js";
import { resume } from "../story/following.js";
import * as wanted from "../wanted.js";
import * as drafts from "./drafts.js";
import { clearElsewhere, endReply } from "./talk.js";

const MOVED_ON = "Play has moved on, or is paused, so this cannot be sent just now.";
const UNREACHABLE = "The table cannot be reached just now. Try again.";
const dialog = byId("sheet");
/**
 * Each form with its prompt's key, by an id that adds which card or post it is for.
 * @type {Map<string, { key: string, form: Form<void>, button?: DOMStringMap }>}
 */
const forms = new Map();
/** @type {Record<string, Prompt>} */
let prompts = {};
/** @type {FormServer<void>} */
let server;
/** @type {() => void} */
let onDiscard;

/**
 * @param {FormServer<void>} formServer
 * @param {() => void} onFormGone Called when a form has been sent or discarded.
 */
export function connect(formServer, onFormGone) {
  server = formServer;
  onDiscard = onFormGone;
}

/**
 * Returns a prompt's form, building it the first time.
 * @param {string} key
 * @param {string} variant Tells apart forms of the same prompt.
 * @param {Values} [cardValues] What a card's form starts from, under any draft.
 */
export function formOf(key, variant = "", cardValues) {
  const id = key + variant;
  if (!forms.has(id)) {
    /** @type {Form<void>} */
    const form = new Form(prompts[key], { ...server, done: (_, body, late) => onSent(id, form, body, late) });
    forms.set(id, { key, form });
    if (cardValues) form.follow(cardValues);
    drafts.track(id, form);
  }
  return forms.get(id).form;
}

/**
 * @param {string} id
 * @param {Form<void>} form
 * @param {Values} body
 * @param {boolean} late
 */
function onSent(id, form, body, late) {
  if (dialog.contains(form.element)) dialog.close();
  if (form.isTalk) clearSentText(id, form, body);
  else discard(id);
  if (!late && !["card", "aside"].includes(form.prompt.place)) resume();
}

/** @param {string} id */
export function discard(id) {
  drafts.forget(id);
  forms.delete(id);
  onDiscard();
}

/**
 * Takes what was sent out of the box for talk, and keeps what has been typed since.
 * @param {string} id
 * @param {Form<void>} form
 * @param {Values} post
 */
function clearSentText(id, form, post) {
  if (clearElsewhere(post)) return drafts.save(id, form);
  const sent = String(post.text ?? "");
  const typed = String(form.body().text ?? "");
  if (typed.startsWith(sent)) form.set({ text: typed.slice(sent.length) });
  else if (typed)
    form.error.textContent =
      "Your post got through before you changed it. To correct it, edit it in the story. This text is not sent.";
  endReply();
  drafts.save(id, form);
}

/** Puts right what an outage left: its message, and previews that never came. */
export function onBackOnline() {
  if (byId("trouble").textContent === UNREACHABLE) byId("trouble").textContent = "";
  for (const { form } of forms.values()) if (form.element.checkVisibility?.()) form.preview();
}

/** Clears whatever was sent, and reached the table though its answer was lost. */
export function finishLanded() {
  for (const { form } of forms.values()) if (!form.isSending) form.finishIfLanded();
  for (const { id, key } of drafts.unanswered()) if (!forms.has(id)) forgetDraftIfLanded(id, key);
}

/**
 * @param {string} id
 * @param {string} idempotencyKey
 */
async function forgetDraftIfLanded(id, idempotencyKey) {
  const landed = await server.landed(idempotencyKey).catch(() => false);
  if (landed) drafts.forget(id);
}

/**
 * Brings every form up to date. Returns those whose moment passed while someone was typing in them.
 * @param {Record<string, Prompt>} offered
 */
export function update(offered) {
  prompts = offered;
  const leftovers = [];
  for (const [id, { key, form }] of forms) {
    const inDialog = dialog.open && dialog.contains(form.element);
    if (form.error.textContent === MOVED_ON) form.error.textContent = "";
    if (prompts[key]?.cut) {
      if (inDialog) loadWhole(key);
    } else if (key in prompts) {
      form.update(prompts[key]);
    } else if (inDialog) {
      form.error.textContent = form.isSending ? "" : MOVED_ON;
    } else if (!form.isSending) {
      if (!form.hasTyping) forms.delete(id);
      else if (form.prompt.place === "now") leftovers.push({ id, form });
    }
  }
  return leftovers;
}

/** @param {Prompt} prompt */
export function asksNothing({ fields = [], caution, cut }) {
  if (caution || cut) return false;
  return fields.every((field) => field.kind === "choice" && field.options.length === 1 && "value" in field);
}

/**
 * Asks for a form that was left out while the finger is still down, so that it is here sooner.
 * @param {string} key
 */
export function fetchAhead(key) {
  if (prompts[key]?.cut) wanted.include({ form: prompts[key].move });
}

/**
 * Fetches any options that were left out of a prompt. Returns whether it is now here with all of them.
 * @param {string} key
 */
async function loadWhole(key) {
  if (!prompts[key]) await wanted.waitFor();
  if (prompts[key]?.cut) await wanted.waitFor({ form: prompts[key].move });
  if (prompts[key]?.cut) byId("trouble").textContent = UNREACHABLE;
  return key in prompts && !prompts[key].cut;
}

/**
 * Opens a prompt's form, or sends it at once if it asks nothing.
 * @param {string} key
 * @param {Values} values
 * @param {HTMLElement} [above] Goes above the form.
 */
export async function open(key, values = {}, above = undefined) {
  if (!(await loadWhole(key))) return;
  const prompt = prompts[key];
  byId("menu").close();
  dialog.close();
  byId("trouble").textContent = prompt.blocked ?? "";
  if (prompt.blocked) return;
  const form = formOf(key);
  form.prefill(values);
  if (asksNothing(prompt)) {
    await form.submit();
    if (!form.hasCautions) {
      byId("trouble").textContent = form.error.textContent;
      return;
    }
  }
  const title = prompt.place === "thread" && prompt.about ? prompt.about : prompt.label;
  const seemsPrivate = prompt.place !== "menu" && byId("table").matches(".in-private");
  const notice = seemsPrivate && el("p", { className: "notice" }, "This is for the whole table, and not your thread.");
  showDialog(dialog, title, notice, above, ...form.standalone());
  form.focus();
}

/**
 * Opens one of the moves that start from a row of a sheet, with a way to each of the others.
 * @param {{ key: string, label: string, values: Values }[]} taps
 */
export function openTap(taps, chosen = taps[0]) {
  const buttons = taps.map((tap) =>
    el(
      "button",
      { className: "small", "aria-pressed": String(tap === chosen), onclick: () => openTap(taps, tap) },
      tap.label,
    ),
  );
  const others = taps.length > 1 ? el("div", { className: "chips bundles" }, buttons) : undefined;
  return open(chosen.key, chosen.values, others);
}

/**
 * Opens the form of a button on a card, filled in from the card.
 * @param {DOMStringMap} dataset The button's.
 */
export async function openShortcut(dataset) {
  const { prompt: key, card, form: variant, title, values } = dataset;
  if (!(await loadWhole(key))) return;
  wanted.include({ card });
  const form = formOf(key, variant, JSON.parse(values));
  forms.get(key + variant).button = dataset;
  form.follow(JSON.parse(values));
  const notice = draftNotice(key + variant, () => openShortcut(dataset));
  showDialog(dialog, title, notice, ...form.standalone());
}

/**
 * Opens the form of a button on a post or in the notebook. A draft of it comes before `values`.
 * @param {string} move
 * @param {string} title
 * @param {Values} given
 * @param {Values} values
 */
export async function openAside(move, title, given, values) {
  await wanted.waitFor({ menu: "" });
  const key = findKey((prompt) => prompt.move === move);
  if (!(await loadWhole(key))) return;
  const variant = JSON.stringify([given.id ?? given.position ?? title]);
  const form = formOf(key, variant);
  if (!form.hasTyping) form.set(values);
  if (!form.hasTyping || !form.given) form.given = given;
  const notice = draftNotice(key + variant, () => openAside(move, title, given, values));
  showDialog(dialog, title, notice, ...form.standalone());
  form.focus();
}

/**
 * Opens the form of the prompt that has this value settled.
 * @param {string} name
 * @param {string} value
 */
export async function openGiven(name, value) {
  await wanted.waitFor({ menu: "" });
  open(findKey((prompt) => prompt.given?.[name] === value));
}

/** @param {(prompt: Prompt) => boolean} test */
const findKey = (test) => Object.keys(prompts).find((key) => test(prompts[key]));

/**
 * @param {string} id
 * @param {() => void} reopen
 */
function draftNotice(id, reopen) {
  if (!forms.get(id).form.hasTyping) return null;
  function onclick() {
    discard(id);
    reopen();
  }
  const button = el("button", { className: "small", onclick }, "Discard it");
  return el("p", { className: "notice" }, "This is your unsaved draft. ", button);
}

/**
 * @param {DOMStringMap} one
 * @param {DOMStringMap} other
 */
const areOfNamesakes = (one, other) =>
  one.title === other.title && one.prompt === other.prompt && one.form !== other.form;

/**
 * Gives each card's forms its latest values, so that saving one never puts back what has since changed.
 * A form stays with its character through a new name, and is closed if its name passes to another.
 * @param {Iterable<HTMLElement>} buttons
 */
export function followShortcuts(buttons) {
  const datasets = [...buttons].map(({ dataset }) => dataset);
  for (const [id, kept] of forms) {
    const own = datasets.find(({ prompt, form }) => prompt + form === id);
    const isShown = dialog.open && dialog.contains(kept.form.element);
    if (own) {
      kept.button = own;
      kept.form.follow(JSON.parse(own.values));
      if (isShown) showDialog(dialog, own.title);
      if (isShown) wanted.include({ card: own.card });
    } else if (isShown && kept.button && datasets.some((other) => areOfNamesakes(other, kept.button))) {
      dialog.close();
      byId("trouble").textContent = `Someone else is called ${kept.button.card} now, so that form has been closed.`;
    }
  }
}

// Only what was typed is worth keeping as a draft. A setting must show what is set.
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  for (const [id, { form }] of forms) {
    if (dialog.contains(form.element) && (!form.hasTyping || form.prompt.setting)) forms.delete(id);
  }
});
