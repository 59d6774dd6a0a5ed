// What is typed in a form survives a reload, with whom it was for and any sending of it that had no answer.

import { mine, recall, remember } from "../../memory.js";

const MOST = 20;
const all = () => recall(mine("drafts"), []);

function store(id, values, unanswered) {
  const others = all().filter(([each]) => each !== id);
  remember(mine("drafts"), [...others, ...(values ? [[id, values, unanswered]] : [])].slice(-MOST));
}

export const forget = (id) => store(id, null);
export const save = (id, form) => store(id, (form.typed || form.talk) && form.draft, form.unanswered);

/** Each as its id and the key that it was sent with. */
export const unanswered = () =>
  all()
    .filter(([, , sent]) => sent)
    .map(([id, , { key }]) => [id, key]);

export function keep(id, form) {
  // A subject to keep out must leave no trace of who typed it.
  if (form.prompt.setting || form.prompt.move === "keep_out") return;
  const [, values, sent] = all().find(([each]) => each === id) ?? [];
  if (values) form.restore(values, sent);
  for (const kind of ["input", "draft"]) form.element.addEventListener(kind, () => save(id, form));
}
