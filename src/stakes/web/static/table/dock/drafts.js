// What is typed in a form survives a reload, with whom it was for and any sending of it that had no answer.

import { recall, remember, seatKey } from "../../memory.js";

/** @import { Form } from "../../forms/form.js" */
/** @typedef {[formId: string, values: Values, unanswered: Unanswered | null]} Draft */

const MOST_DRAFTS = 20;
/**
 * The forms whose typing is saved. One that has been sent or discarded may linger in a closed dialog.
 * @type {Map<string, Form<void>>}
 */
const tracked = new Map();

/** @returns {Draft[]} */
const allDrafts = () => recall(seatKey("drafts"), []);

/**
 * @param {string} id
 * @param {Values | null} values
 * @param {Unanswered | null} [unanswered]
 */
function store(id, values, unanswered) {
  const drafts = allDrafts().filter(([formId]) => formId !== id);
  if (values) drafts.push([id, values, unanswered]);
  remember(seatKey("drafts"), drafts.slice(-MOST_DRAFTS));
}

/** @param {string} id */
export function forget(id) {
  tracked.delete(id);
  store(id, null);
}

/**
 * @param {string} id
 * @param {Form<void>} form
 */
export const save = (id, form) => store(id, form.hasTyping || form.isTalk ? form.draft : null, form.unanswered);

/** Returns the form's id and the idempotency key of each draft that was sent and had no answer. */
export function unanswered() {
  const sent = allDrafts().filter(([, , move]) => move);
  return sent.map(([id, , move]) => ({ id, key: move.key }));
}

/**
 * Restores a form's draft, and from then on saves each change.
 * @param {string} id
 * @param {Form<void>} form
 */
export function track(id, form) {
  // What is unsigned must leave no trace of who typed it.
  if (form.prompt.setting || ["keep_out", "feedback"].includes(form.prompt.move)) return;
  const [, values, sent] = allDrafts().find(([formId]) => formId === id) ?? [];
  if (values) form.restore(values, sent);
  tracked.set(id, form);
  for (const type of ["input", "draft"]) {
    form.element.addEventListener(type, () => tracked.get(id) === form && save(id, form));
  }
}

// Another tab may have saved its own over these.
addEventListener("pagehide", () => {
  for (const [id, form] of tracked) if (form.element.isConnected && form.hasTyping) save(id, form);
});
