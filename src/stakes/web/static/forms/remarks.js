// What a preview says, under a form and beside its fields.

import { el } from "../dom.js";

/** @import { Fields } from "./fields.js" */

/**
 * The element that holds each control's remarks.
 * @type {WeakMap<Control, HTMLElement>}
 */
const containers = new WeakMap();

/**
 * @param {string[]} texts
 * @param {string} className
 * @param {string[]} [warnings] The texts that are to stand out.
 */
export function paragraphs(texts, className, warnings = []) {
  return texts.map((text) => el("p", { className: warnings.includes(text) ? "warning" : className }, text));
}

/**
 * Gives each field its bounds, its shelf and its remarks from a preview.
 * @param {Fields} fields
 * @param {Preview} preview
 */
export function annotateFields(fields, { notes = {}, faults = {}, most = {}, options = {}, drafts = {}, warnings }) {
  for (const { name, control } of fields) {
    if (name in most) control.limit(most[name]);
    if (name in drafts) control.draft(drafts[name]);
    if (name in options) control.shelf?.stock(options[name]);
    if (!(name in notes)) continue;
    if (!containers.has(control)) {
      const container = el("div", { className: "remarks" });
      control.element.append(container);
      containers.set(control, container);
    }
    const lines = notes[name].split("\n").filter(Boolean);
    containers
      .get(control)
      .replaceChildren(...paragraphs(lines, "budget", warnings), ...paragraphs(faults[name] ?? [], "warning"));
  }
}
