// What is typed in a form survives a reload, with whom it was for.

import { mine, recall, remember } from "../../memory.js";

const MOST = 20;

function store(id, values) {
  const others = recall(mine("drafts"), []).filter(([each]) => each !== id);
  remember(mine("drafts"), [...others, ...(values ? [[id, values]] : [])].slice(-MOST));
}

export const forget = (id) => store(id, null);
export const save = (id, form) => store(id, form.typed && form.body());

export function keep(id, form) {
  // A subject to keep out must leave no trace of who typed it.
  if (form.startsAfresh || form.prompt.move === "keep_out") return;
  const [, values] = recall(mine("drafts"), []).find(([each]) => each === id) ?? [];
  if (values) form.restore(values);
  form.element.addEventListener("input", () => save(id, form));
}
