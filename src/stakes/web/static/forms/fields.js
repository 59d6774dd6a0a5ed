// A set of fields as one value, including groups and lists of further fields.

import { arrange, dispatchInput, el, focusedIndex } from "../dom.js";
import { choiceControl } from "./choosing.js";
import { controls, hint } from "./controls.js";
import { pictureControl } from "./picture.js";
import { shelfFor } from "./shelf.js";
import { Steps } from "./steps.js";
import { textFileControl } from "./text_file.js";
import { sheetsControl } from "./upload.js";

/** @param {unknown} value */
const isBlank = (value) => value === null || (typeof value === "string" && !value.trim());

/**
 * Whether a part is left out, because the field that its `unless` names has a value.
 * @param {Part} part
 */
const isLeftOut = ({ field, control }) => Boolean(field.unless && control.element.hidden);

/**
 * Returns a group's value as the values of its fields.
 * @param {unknown} value
 */
const groupValues = (value) => /** @type {Values} */ (value ?? {});

/**
 * @param {Field} field
 * @param {boolean} _compact
 * @param {boolean} setting
 * @returns {Control<Values>}
 */
function groupControl(field, _compact, setting) {
  const nested = new Fields(field.fields ?? [], { setting });
  const legend = field.label && !field.extra && el("legend", {}, field.label);
  const shelf = shelfFor(field, (values) => nested.set(values));
  const content = [legend, hint(field), shelf.button, shelf.element, nested.element];
  return {
    element: el("fieldset", { className: "field group", "data-name": field.name }, content),
    shelf,
    nested,
    get: (drafting) => nested.get(drafting),
    set: (value) => nested.set(value ?? {}),
  };
}

/**
 * @param {Field} field
 * @returns {Control<unknown[]>}
 */
function listControl(field) {
  const [firstField] = field.fields;
  // A lone part with no name is the item itself.
  const plain = !firstField.name;
  /** @type {Fields[]} */
  let rows = [];
  const body = el("div", { className: plain ? "rows plain" : "rows" });
  const addButton = el(
    "button",
    { type: "button", className: "small", "aria-label": `Add to ${field.label}` },
    "+ Add",
  );
  addButton.onclick = () => addRow().querySelector("input, textarea").focus();
  const shelf = shelfFor(field, (values) => addRow(values).scrollIntoView({ block: "nearest" }));

  /** @param {unknown} [value] */
  function addRow(value) {
    const row = new Fields(field.fields, { compact: true });
    if (value !== undefined) row.set(plain ? { "": value } : groupValues(value));
    const remove = el(
      "button",
      { type: "button", className: "quiet", "aria-label": `Remove from ${field.label}` },
      "✕",
    );
    const item = el("div", { className: "item" }, row.element, remove);
    remove.onclick = () => {
      rows = rows.filter((other) => other !== row);
      item.remove();
      addButton.focus();
      dispatchInput(body);
    };
    rows.push(row);
    body.append(item);
    return item;
  }

  /** @param {Fields} row */
  const partsAfterName = (row) => [...row].slice(1);
  /** @param {Fields} row */
  const isFilledIn = (row) => !isBlank(row.get()[firstField.name]) || partsAfterName(row).some((part) => part.touched);
  /** @param {Part} part */
  const isEmptied = ({ field, control, touched }) => field.required && touched && isBlank(control.get());

  const buttons = el("div", { className: "chips" }, shelf.button, addButton);
  const content = [el("legend", {}, field.label), hint(field), body, buttons, shelf.element];
  return {
    element: el("fieldset", { className: "field list", "data-name": field.name }, content),
    shelf,
    emptiedPart: () => rows.flatMap(partsAfterName).find(isEmptied),
    get: (drafting) => rows.filter(isFilledIn).map((row) => (plain ? row.get()[""] : row.get(drafting))),
    set(values) {
      rows = [];
      body.replaceChildren();
      for (const value of values ?? []) addRow(value);
    },
  };
}

/**
 * Makes in a text or a list the change from one value to another, line by line, and keeps what was typed in it.
 * @param {Part} part
 * @param {unknown} from
 * @param {unknown} to
 */
function mergeChange({ field, control }, from, to) {
  const isText = field.kind === "text";
  const read = () => (isText ? String(control.get() ?? "").split("\n") : /** @type {unknown[]} */ (control.get()));
  const items = () => read().map((item) => JSON.stringify(item));
  const mine = items();
  const [before, theirs] = [from, to].map((value) => {
    control.set(value);
    return items();
  });
  const kept = mine.filter((item) => theirs.includes(item) || !before.includes(item));
  const added = theirs.filter((item) => !before.includes(item) && !mine.includes(item));
  const merged = [...kept, ...added].map((item) => JSON.parse(item));
  control.set(isText ? merged.join("\n") : merged);
}

/** @type {Partial<Record<FieldKind, ControlBuilder>>} */
const compoundControls = {
  group: groupControl,
  list: listControl,
  sheets: sheetsControl,
  file: textFileControl,
  picture: pictureControl,
  choice: choiceControl,
  choices: choiceControl,
};

export class Fields {
  /** @type {Map<string, Part>} */
  #parts = new Map();
  #compact;
  #setting;
  #steps = new Steps();
  #summary = el("summary");
  #extras = el("div", { className: "fields" });
  #details = el("details", { className: "more" }, this.#summary, this.#extras);
  element = el("div", { className: "fields" });

  /**
   * @param {Field[]} fields
   * @param {object} [options]
   * @param {boolean} [options.compact] Whether there is little room, as in a list's row.
   * @param {boolean} [options.setting] Whether a field that has not been touched follows what is set.
   */
  constructor(fields, { compact = false, setting = false } = {}) {
    this.#compact = compact;
    this.#setting = setting;
    this.element.addEventListener("input", () => this.refresh());
    this.element.addEventListener("imply", (event) => {
      const { detail } = /** @type {CustomEvent<Values>} */ (event);
      if (!Object.keys(detail).some((name) => this.#parts.has(name))) return;
      event.stopPropagation();
      this.set(detail);
    });
    this.update(fields);
  }

  /**
   * Rebuilds only the fields that differ, and keeps what was in them.
   * @param {Field[]} fields
   */
  update(fields) {
    const oldParts = this.#parts;
    this.#parts = new Map(fields.map((field) => [field.name, this.#partFor(field, oldParts.get(field.name))]));
    const parts = [...this.#parts.values()];
    const extras = parts.filter(({ field }) => field.extra);
    this.#summary.textContent = extras.length === 1 ? extras[0].field.label : "More choices";
    const extraElements = extras.map(({ control }) => control.element);
    const usualElements = parts.filter(({ field }) => !field.extra).map(({ control }) => control.element);
    arrange(this.#extras, extraElements);
    if (fields[0]?.step) arrange(this.element, this.#steps.holding(parts));
    else arrange(this.element, extras.length ? [...usualElements, this.#details] : usualElements);
    this.refresh();
  }

  /**
   * @param {Field} field
   * @param {Part} [old]
   * @returns {Part}
   */
  #partFor(field, old) {
    const json = JSON.stringify(field);
    if (old?.json === json) return old;
    if (old?.control.nested && field.kind === "group") {
      old.control.nested.update(field.fields ?? []);
      old.control.element.querySelector(":scope > .hint")?.replaceChildren(field.hint ?? "");
      old.field = field;
      old.json = json;
      return old;
    }
    const build = controls[field.kind] ?? compoundControls[field.kind];
    const control = build(field, this.#compact, this.#setting);
    const part = { ...old, field, json, control };
    const followsServer = !old?.touched && (this.#setting || field.options?.some((option) => option.preset));
    control.set(old && !followsServer ? old.control.get() : field.value, old?.field.options);
    control.element.addEventListener("input", () => {
      part.touched = true;
      const implied = control.impliedValues?.();
      // Any set of fields around this one may have the fields that are meant.
      if (implied) this.element.dispatchEvent(new CustomEvent("imply", { bubbles: true, detail: implied }));
    });
    if (old?.control.element.contains(document.activeElement)) {
      const index = focusedIndex([...old.control.element.querySelectorAll("input")]);
      queueMicrotask(() => control.element.querySelectorAll("input")[index]?.focus({ preventScroll: true }));
    }
    return part;
  }

  /** Fits each field to the others' values. It goes in order, since options depend on the fields before them. */
  refresh() {
    const values = this.get();
    for (const [name, { field, control }] of this.#parts) {
      control.refresh?.(values);
      if (field.unless) control.element.hidden = !isBlank(values[field.unless]);
      values[name] = control.get();
    }
    for (const { control } of this.#parts.values()) control.suggest?.(values);
  }

  /** Returns every value. While `drafting`, what is still missing is made up, so that the rest can be previewed. */
  get(drafting = false) {
    /** @type {Values} */
    const values = {};
    for (const [name, part] of this.#parts) {
      if (isLeftOut(part)) {
        values[name] = null;
        continue;
      }
      const { field, control } = part;
      const value = control.get(drafting);
      const needsSample = drafting && field.required && isBlank(value);
      values[name] = needsSample ? (control.sample?.() ?? "…") : value;
      Object.assign(values, control.extraValues?.());
    }
    return values;
  }

  /** Returns the words that stand in for each text that is left blank. */
  defaultTexts() {
    /** @type {Values} */
    const texts = {};
    for (const [name, { field, control }] of this.#parts) {
      if (field.otherwise && !control.element.hidden && isBlank(control.get())) texts[name] = control.sample();
    }
    return texts;
  }

  /**
   * Sets these values, and any that the chosen options imply. With `keepTouched`, no implied value replaces an edit.
   * @param {Values} values
   */
  set(values, { keepTouched = false } = {}) {
    for (const [name, part] of this.#parts) {
      if (name in values) part.control.set(values[name]);
    }
    this.refresh();
    const implied = Object.keys(values)
      .flatMap((name) => Object.entries(this.#parts.get(name)?.control.impliedValues?.() ?? {}))
      .filter(([name]) => !(name in values || (keepTouched && this.#parts.get(name)?.touched)));
    if (implied.length) this.set(Object.fromEntries(implied));
  }

  /**
   * Marks the fields that these values are for as touched.
   * @param {Values} values
   */
  touch(values) {
    for (const [name, part] of this.#parts) {
      part.touched ||= name in values;
      part.control.nested?.touch(groupValues(values[name]));
    }
  }

  /**
   * Returns the values of only the parts that have been touched.
   * @returns {Values}
   */
  edits() {
    const touched = [...this.#parts].filter(([, part]) => part.touched);
    return Object.fromEntries(touched.map(([name, { control }]) => [name, control.nested?.edits() ?? control.get()]));
  }

  /**
   * Takes on each value that is new. Returns the labels of the edited fields that this changed.
   * @param {Values} values
   * @returns {string[]}
   */
  follow(values) {
    const changed = [];
    for (const [name, part] of this.#parts) {
      const value = values[name] ?? part.field.value;
      if (part.control.nested) {
        changed.push(...part.control.nested.follow(groupValues(value)));
        continue;
      }
      const json = JSON.stringify([value]);
      if (json === part.followed) continue;
      if (part.touched) changed.push(part.field.label);
      part.touched &&= ["text", "list"].includes(part.field.kind);
      if (part.touched) mergeChange(part, JSON.parse(part.followed ?? "[]")[0], value);
      else part.control.set(value);
      part.followed = json;
    }
    this.refresh();
    return changed;
  }

  /**
   * Yields every part with its name, those in groups too.
   * @returns {Generator<Part & { name: string }>}
   */
  *[Symbol.iterator]() {
    for (const [name, part] of this.#parts) {
      yield { name, ...part };
      if (part.control.nested) yield* part.control.nested;
    }
  }

  /**
   * Returns the first required part that is blank, of this kind or of any.
   * @param {FieldKind} [kind]
   */
  firstMissing(kind) {
    const parts = [...this].flatMap((part) => [part, part.control.emptiedPart?.()]).filter(Boolean);
    return parts.find((part) => {
      const { field, control } = part;
      const needed = field.required && !field.otherwise && !isLeftOut(part);
      return needed && (!kind || field.kind === kind) && isBlank(control.get());
    });
  }
}
