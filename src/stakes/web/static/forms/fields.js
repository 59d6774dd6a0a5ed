// A set of fields as one value, including groups and lists of further fields.

import { choosing } from "./choosing.js";
import { controls, hint } from "./controls.js";
import { arrange, changed, el } from "../dom.js";
import { picture } from "./picture.js";
import { shelfFor } from "./shelf.js";
import { file } from "./text_file.js";
import { sheets } from "./upload.js";

const blank = (value) => value === null || (typeof value === "string" && !value.trim());

function group(field, _, setting) {
  const inner = new Fields(field.fields ?? [], false, setting);
  const legend = field.label && !field.extra && el("legend", {}, field.label);
  const shelf = shelfFor(field, (values) => inner.set(values));
  const element = el(
    "fieldset",
    { className: "field group", "data-name": field.name },
    legend,
    hint(field),
    shelf.button,
    shelf.element,
    inner.element,
  );
  return { element, shelf, get: (drafting) => inner.get(drafting), set: (value) => inner.set(value ?? {}), inner };
}

function list(field) {
  const [first] = field.fields;
  const plain = !first.name;
  let rows = [];
  const body = el("div", { className: plain ? "rows plain" : "rows" });

  function add(value) {
    const row = new Fields(field.fields, true);
    if (value !== undefined) row.set(plain ? { "": value } : value);
    const remove = el(
      "button",
      {
        type: "button",
        className: "quiet",
        "aria-label": `Remove from ${field.label}`,
        onclick() {
          rows = rows.filter((each) => each !== row);
          item.remove();
          more.focus();
          changed(body);
        },
      },
      "✕",
    );
    const item = el("div", { className: "item" }, row.element, remove);
    rows.push(row);
    body.append(item);
    return item;
  }

  const more = el(
    "button",
    {
      type: "button",
      className: "small",
      "aria-label": `Add to ${field.label}`,
      onclick: () => add().querySelector("input, textarea").focus(),
    },
    "+ Add",
  );
  const shelf = shelfFor(field, (values) => add(values).scrollIntoView({ block: "nearest" }));
  return {
    element: el(
      "fieldset",
      { className: "field list", "data-name": field.name },
      el("legend", {}, field.label),
      hint(field),
      body,
      el("div", { className: "chips" }, shelf.button, more),
      shelf.element,
    ),
    shelf,
    /** A part that a row needs, and that someone has emptied. */
    cleared: () =>
      rows
        .flatMap((row) => [...row].slice(1))
        .find(({ field, control, touched }) => field.required && touched && blank(control.get())),
    // A row with no name is left out, unless something else in it is filled in.
    get: (drafting) =>
      rows
        .filter((row) => !blank(row.get()[first.name]) || [...row].slice(1).some((part) => part.touched))
        .map((row) => (plain ? row.get()[""] : row.get(drafting))),
    set(values) {
      rows = [];
      body.replaceChildren();
      for (const value of values ?? []) add(value);
    },
  };
}

export class Fields {
  #parts = new Map();
  #compact;
  #setting;
  #summary = el("summary");
  #extras = el("div", { className: "fields" });
  #more = el("details", { className: "more" }, this.#summary, this.#extras);
  element = el("div", { className: "fields" });

  /** In a `setting`, a field that has not been touched follows what is set. */
  constructor(fields, compact = false, setting = false) {
    [this.#compact, this.#setting] = [compact, setting];
    this.element.addEventListener("input", () => this.refresh());
    this.update(fields);
  }

  /** Rebuilds only the fields that differ, and keeps what was in them. */
  update(fields) {
    const before = this.#parts;
    this.#parts = new Map(fields.map((field) => [field.name, this.#part(field, before.get(field.name))]));
    const parts = [...this.#parts.values()];
    const extras = parts.filter(({ field }) => field.extra);
    this.#summary.textContent = extras.length === 1 ? extras[0].field.label : "More choices";
    arrange(
      this.#extras,
      extras.map(({ control }) => control.element),
    );
    const usual = parts.filter(({ field }) => !field.extra).map(({ control }) => control.element);
    arrange(this.element, extras.length ? [...usual, this.#more] : usual);
    this.refresh();
  }

  #part(field, old) {
    const json = JSON.stringify(field);
    if (old?.json === json) return old;
    if (old?.control.inner && field.kind === "group") {
      old.control.inner.update(field.fields ?? []);
      old.control.element.querySelector(":scope > .hint")?.replaceChildren(field.hint ?? "");
      return Object.assign(old, { field, json });
    }
    const control = { group, list, sheets, file, picture, choice: choosing, choices: choosing, ...controls }[
      field.kind
    ](field, this.#compact, this.#setting);
    const part = { ...old, field, json, control };
    const follows = !old?.touched && (this.#setting || field.options?.some((each) => each.preset));
    control.set(old && !follows ? old.control.get() : field.value, old?.field.options);
    control.element.addEventListener("input", () => {
      part.touched = true;
      if (control.sets?.()) this.set(control.sets());
    });
    if (old?.control.element.contains(document.activeElement)) {
      const place = [...old.control.element.querySelectorAll("input")].indexOf(document.activeElement);
      queueMicrotask(() => control.element.querySelectorAll("input")[place]?.focus({ preventScroll: true }));
    }
    return part;
  }

  /** In order, since a field's options depend on those before it. */
  refresh() {
    const values = this.get();
    for (const [name, { field, control }] of this.#parts) {
      control.refresh?.(values);
      if (field.unless) control.element.hidden = !blank(values[field.unless]);
      values[name] = control.get();
    }
    for (const { control } of this.#parts.values()) control.suggest?.(values);
  }

  /** While drafting, what is still missing is made up, so that the rest can be previewed. */
  get(drafting = false) {
    return Object.fromEntries(
      [...this.#parts].flatMap(([name, { field, control }]) => {
        if (field.unless && control.element.hidden) return [[name, null]];
        const value = control.get(drafting);
        return [
          [name, drafting && field.required && blank(value) ? (control.sample?.() ?? "…") : value],
          ...Object.entries(control.beside?.() ?? {}),
        ];
      }),
    );
  }

  /** The words that stand in for each text that is left blank. */
  plainWords() {
    const left = [...this.#parts].filter(
      ([, { field, control }]) => field.otherwise && !control.element.hidden && blank(control.get()),
    );
    return Object.fromEntries(left.map(([name, { control }]) => [name, control.sample()]));
  }

  /** An option that is chosen can set other fields too. With `sparing`, none that has been touched. */
  set(values, { sparing = false } = {}) {
    for (const [name, part] of this.#parts) {
      if (name in values) part.control.set(values[name]);
    }
    this.refresh();
    const implied = Object.keys(values)
      .flatMap((name) => Object.entries(this.#parts.get(name)?.control.sets?.() ?? {}))
      .filter(([name]) => !(name in values || (sparing && this.#parts.get(name)?.touched)));
    if (implied.length) this.set(Object.fromEntries(implied));
  }

  touch(values) {
    for (const [name, part] of this.#parts) {
      part.touched ||= name in values;
      part.control.inner?.touch(values[name] ?? {});
    }
  }

  /** The values of only the parts that have been touched. */
  edits() {
    const touched = [...this.#parts].filter(([, part]) => part.touched);
    return Object.fromEntries(touched.map(([name, { control }]) => [name, control.inner?.edits() ?? control.get()]));
  }

  /** Takes on each value that is new. Returns the labels of fields whose edits that replaced. */
  follow(values) {
    const replaced = [];
    for (const [name, part] of this.#parts) {
      const value = values[name] ?? part.field.value;
      if (part.control.inner) replaced.push(...part.control.inner.follow(value ?? {}));
      else if (part.followed !== (part.followed = JSON.stringify([value]))) {
        part.control.set(value);
        if (part.touched) replaced.push(part.field.label);
        part.touched = false;
      }
    }
    this.refresh();
    return replaced;
  }

  /** Every field by name, those in groups too. */
  *[Symbol.iterator]() {
    for (const [name, part] of this.#parts) {
      const { control } = part;
      yield { name, ...part };
      if (control.inner) yield* control.inner;
    }
  }

  /** The first required part that is blank, of this kind or of any. */
  missing(kind) {
    const asked = ({ field, control }) =>
      field.required && !field.otherwise && !(field.unless && control.element.hidden);
    const parts = [...this].flatMap((part) => [part, part.control.cleared?.() ?? []].flat());
    return parts.find((part) => asked(part) && (!kind || part.field.kind === kind) && blank(part.control.get()));
  }
}
