// Unsaved rulebooks. Each tab has its own, and takes up one that a closed tab has left.

import { recall, remember } from "../memory.js";
import { newKey } from "../net.js";

/**
 * @typedef {object} Draft
 * @property {string} title The saved rulebook that it is a draft of, if any.
 * @property {string} was That rulebook's text when the draft began.
 * @property {string} text
 * @property {number} at
 * @property {boolean} [isLeft] Whether its tab has closed.
 */

const KEY = "rulebook-drafts";
const id = newKey();

/** @returns {Record<string, Draft>} */
const all = () => recall(KEY, {});

/**
 * @param {string} key
 * @param {Draft | null} draft
 */
function put(key, draft) {
  const { [key]: _, ...others } = all();
  remember(KEY, draft ? { ...others, [key]: draft } : others);
}

/** @param {Omit<Draft, "at"> | null} draft */
export const keep = (draft) => put(id, draft && { ...draft, at: Date.now() });

/** Returns the other tabs' drafts, the newest first. */
export const others = () =>
  Object.entries(all())
    .filter(([key]) => key !== id)
    .sort(([, one], [, other]) => other.at - one.at);

/**
 * Returns the draft of this rulebook that a closed or reloaded tab has left, which is now this tab's.
 * @param {string} title
 * @returns {Pick<Draft, "text" | "was"> | undefined}
 */
export function takeUp(title) {
  const left = others().filter(([, draft]) => draft.isLeft && draft.title === title);
  const [key, draft] = left.find(([key]) => key === history.state?.draft) ?? left[0] ?? [];
  history.replaceState({ draft: id }, "");
  if (key) put(key, null);
  // A draft that a browser has stored under its title alone does not say what it began from.
  const text = recall(`rulebook-${title}`, "");
  if (text && !draft) remember(`rulebook-${title}`, null);
  return draft ?? (text ? { text, was: "" } : undefined);
}

addEventListener("pagehide", () => {
  if (all()[id]) put(id, { ...all()[id], isLeft: true });
});
