// The box for talk: whom it is for, what it answers, its private threads, and who else is typing.

import { arrange, byId, dispatchInput, el } from "../../dom.js";
import { recall, remember, seatKey } from "../../memory.js";
import { resume } from "../story/following.js";

/** @import { Form } from "../../forms/form.js" */

const TYPING_EVERY_MS = 3000;
const TYPING_SHOWN_MS = 5000;
const names = new Intl.ListFormat("en-GB");
const threadRow = el("div", { id: "threads", role: "group", "aria-label": "Whom you talk to" });
const replyLine = el("p", { id: "replying", hidden: true });
const optionsButton = el(
  "button",
  { className: "quiet", "aria-label": "Whisper, or speak as someone or out of character", "aria-expanded": "false" },
  "⋯",
);
/** @type {Form<void>} */
let form;
/** @type {PrivateThread[]} */
let threads = [];
/** The hearers of the thread that the story is cut down to, if any. */
let reading = "";
/** The story's last part that is for everyone, as it was when a thread was opened. */
let lastPublic = /** @type {Element | undefined} */ (undefined);
/** Whom the text in the box was last for. */
let draftFor = "";
/**
 * Each thread's button, by whom it is for. They stay in the order in which they came, so none moves under a finger.
 * @type {Map<string, HTMLButtonElement>}
 */
const threadButtons = new Map();
let scrolledTo = "";
let hasJustLoaded = true;
let typedAt = 0;
/** @type {() => void} */
let tellOfTyping;
/** @type {Map<string, number>} */
const typing = new Map();

const addressees = () => /** @type {string[]} */ (form?.body().to ?? []);
const textarea = () => form.element.querySelector("textarea");

/** @param {string[]} to */
const keyOf = (to) => JSON.stringify([...to].sort());

/** @param {PrivateThread} thread */
const isAddressed = ({ to }) => keyOf(to) === keyOf(addressees());

/**
 * Returns what is typed and unsent, by whom it is for.
 * @returns {Record<string, string>}
 */
const unsent = () => recall(seatKey("unsent"), {});

/** Keeps the box's text for its addressees. If they have been changed by hand, it goes with them. */
function keepText() {
  const { [draftFor]: _, ...others } = unsent();
  draftFor = keyOf(addressees());
  remember(seatKey("unsent"), textarea().value ? { ...others, [draftFor]: textarea().value } : others);
}

const lastPublicPart = () => [...byId("story").children].findLast((part) => !part.hasAttribute("data-hearers"));

/** @param {() => void} tell Tells the table that this seat is typing. */
export function connect(tell) {
  tellOfTyping = tell;
}

/**
 * Returns the elements of the box.
 * @param {Form<void>} talkForm
 */
export function talkBox(talkForm) {
  if (form !== talkForm) {
    form = talkForm;
    form.isTalk = true;
    draftFor = keyOf(addressees());
    form.element.addEventListener("input", onInput);
    form.button.addEventListener("click", () => textarea().focus());
  }
  showAudience();
  return [threadRow, replyLine, form.element, optionsButton, form.button, form.foot];
}

/** @param {Event} event */
function onInput({ target }) {
  if (reading && !threads.some((thread) => thread.hearers === reading && isAddressed(thread))) reading = "";
  keepText();
  showAudience();
  // Typing is never told of a post that is, or may become, private.
  const isForEveryone = !addressees().length && /^\s*[\p{L}\d"“*]{2}/u.test(textarea().value);
  if (target !== textarea() || !isForEveryone || Date.now() < typedAt + TYPING_EVERY_MS) return;
  typedAt = Date.now();
  tellOfTyping();
}

function showAudience() {
  const to = addressees();
  textarea().placeholder = to.length ? `Only to ${names.format(to)}…` : "Say something…";
  byId("talk").classList.toggle("private", to.length > 0);
  byId("talk").classList.toggle("in-thread", threads.some(isAddressed));
  replyLine.hidden = !form.given?.reply_to;
  showThreads();
}

function showThreads() {
  /** @type {Record<string, number>} */
  const readTo = recall(seatKey("threads"), {});
  const open = threads.find(({ hearers }) => hearers === reading);
  if (open && readTo[reading] !== open.latest && !document.hidden)
    remember(seatKey("threads"), Object.assign(readTo, { [reading]: open.latest }));
  for (const part of byId("story").children)
    part.classList.toggle("elsewhere", Boolean(reading) && part.getAttribute("data-hearers") !== reading);
  const everyone = { hearers: "", to: /** @type {string[]} */ ([]), latest: 0, own: true };
  const drafts = unsent();
  const known = threads.map(({ to }) => keyOf(to));
  const unborn = Object.keys(drafts)
    .filter((key) => ![...known, "[]", keyOf(addressees())].includes(key))
    .map((key) => ({ ...everyone, to: JSON.parse(key) }));
  const hasNews = Boolean(reading) && lastPublic !== lastPublicPart();
  const shown = threads.length || unborn.length ? [everyone, ...threads, ...unborn] : [];
  const buttons = shown.map((thread) =>
    buttonFor(thread, thread === everyone ? hasNews : !thread.own && thread.latest > (readTo[thread.hearers] ?? 0)),
  );
  arrange(
    threadRow,
    [...threadButtons.values()].filter((button) => buttons.includes(button)),
  );
  // A move is for everyone, so none is offered while the box says otherwise.
  byId("table").classList.toggle("in-private", Boolean(reading) || threads.some(isAddressed));
  if (scrolledTo === keyOf(addressees())) return;
  scrolledTo = keyOf(addressees());
  requestAnimationFrame(() => {
    threadRow.scrollLeft = (threadRow.querySelector("[aria-pressed=true]")?.offsetLeft ?? 0) - 60;
  });
}

/**
 * @param {PrivateThread} thread
 * @param {boolean} isUnread
 */
function buttonFor(thread, isUnread) {
  const key = keyOf(thread.to);
  const button = threadButtons.get(key) ?? el("button", { className: "small" });
  threadButtons.set(key, button);
  const label = thread.to.length ? `Only ${names.format(thread.to)}` : "Everyone";
  const words = !isAddressed(thread) && key in unsent() ? `${label} ✎` : label;
  if (button.textContent !== words) button.textContent = words;
  button.ariaPressed = String(isAddressed(thread));
  button.classList.toggle("unread", isUnread);
  button.onclick = () => talkTo(thread.to, thread.hearers);
  return button;
}

/**
 * Turns to some people, with whatever was being written to them. No text goes from one thread to another.
 * @param {string[]} to
 * @param {string} [hearers] The thread to read, in place of the whole story.
 */
export function talkTo(to, hearers = "") {
  if (textarea().value) keepText();
  draftFor = keyOf(to);
  form.set({ to, text: unsent()[draftFor] ?? "" });
  lastPublic = lastPublicPart();
  form.given = undefined;
  reading = hearers;
  dispatchInput(form.element);
  resume();
  if (matchMedia("(hover: hover)").matches) textarea().focus();
}

/**
 * Starts a reply, which is for those who heard the post.
 * @param {HTMLElement} line
 */
export function replyTo(line) {
  const thread = threads.find(({ hearers }) => hearers === line.dataset.hearers);
  if (thread) talkTo(thread.to, reading);
  form.given = { reply_to: Number(line.dataset.position) };
  const cancel = el("button", { className: "quiet", "aria-label": "Do not reply", onclick: endReply }, "✕");
  const [who, words] = [".text", "blockquote"].map((part) => line.querySelector(part).textContent);
  replyLine.replaceChildren(el("span", {}, el("b", {}, `Replying to ${who}: `), words), cancel);
  showAudience();
  textarea().focus();
}

/**
 * Takes a post that has got through out of its thread's draft, if the box has turned elsewhere since.
 * Returns whether it had.
 * @param {Values} post
 */
export function clearElsewhere({ to = [], text }) {
  const key = keyOf(/** @type {string[]} */ (to));
  if (key === keyOf(addressees())) return false;
  const { [key]: draft, ...others } = unsent();
  if (draft?.trim() !== String(text).trim()) return false;
  remember(seatKey("unsent"), others);
  showAudience();
  return true;
}

export function endReply() {
  keepText();
  form.given = undefined;
  showAudience();
}

/** @param {Update} update */
export function update({ status, typing: nowTyping = [], position }) {
  threads = status?.threads ?? threads;
  if (position) typing.clear();
  for (const name of nowTyping) typing.set(name, Date.now() + TYPING_SHOWN_MS);
  if (nowTyping.length) setTimeout(showTyping, TYPING_SHOWN_MS + 50);
  showTyping();
  if (!form) return;
  if (hasJustLoaded) {
    reading = threads.find(isAddressed)?.hearers ?? "";
    lastPublic = lastPublicPart();
    hasJustLoaded = false;
  }
  showAudience();
}

function showTyping() {
  const who = [...typing].filter(([, until]) => until > Date.now()).map(([name]) => name);
  byId("typing").textContent = who.length ? `${names.format(who)} ${who.length > 1 ? "are" : "is"} typing…` : "";
}

optionsButton.addEventListener("click", () => {
  optionsButton.ariaExpanded = String(byId("talk").classList.toggle("open"));
});
