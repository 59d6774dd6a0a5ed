// The controls for text, numbers, dice and flags. Each has an element, get() and set(value).

import { changed, el, newId } from "../dom.js";

const NAMED = /\{(\w+)\}/g;

export function hint(field) {
  return field.hint && el("p", { className: "hint" }, field.hint);
}

export function labelled(field, input, ...parts) {
  input.id = newId();
  const label = el("label", { htmlFor: input.id }, field.label);
  const body = parts.length ? parts : [input];
  return el("div", { className: `field ${field.kind}` }, label, body, hint(field));
}

function suggestions(field, input) {
  const list = el("datalist", { id: newId() });
  input.setAttribute("list", list.id);
  input.addEventListener("focus", () => {
    const typed = [...input.form.querySelectorAll(`.list[data-name=${field.among}] [name=name]`)];
    const values = new Set([...typed, ...field.options].map((each) => each.value));
    list.replaceChildren(...[...values].map((value) => el("option", { value })));
  });
  return list;
}

function writing(field) {
  const input = field.kind === "text" ? el("textarea", { rows: 1 }) : el("input", { type: "text" });
  Object.assign(input, { name: field.name, autocomplete: "off", dir: "auto" });
  if (field.required && !field.otherwise) input.setAttribute("aria-required", "true");
  else if (field.kind === "text") input.placeholder = "Optional";
  const fit = () => {
    if (field.kind !== "text" || CSS.supports("field-sizing", "content")) return;
    input.rows = Math.min(6, input.value.split("\n").length + Math.floor(input.value.length / 45));
  };
  input.addEventListener("input", fit);
  return {
    element: labelled(field, input, input, field.among && suggestions(field, input)),
    get: () => input.value,
    set(value) {
      input.value = value ?? "";
      fit();
    },
    sample: () => (field.otherwise ? input.placeholder : null),
    /** Shows what will be written if nothing is typed. */
    suggest(values) {
      const fits = (words) => [...words.matchAll(NAMED)].every(([, name]) => values[name]);
      if (field.otherwise)
        input.placeholder = field.otherwise.find(fits)?.replace(NAMED, (_, name) => values[name]) ?? "";
    },
  };
}

function number(field) {
  const input = el("input", { type: "number", name: field.name, min: field.least, max: field.most });
  if (field.least >= 0) input.inputMode = "numeric";
  const range =
    field.kind === "slider" &&
    el("input", { type: "range", min: field.least, max: field.most, "aria-label": `${field.label}, by slider` });
  const get = () => (input.value === "" ? null : Number(input.value));
  const set = (value) => {
    input.value = value ?? "";
    if (range) range.value = value;
    markNamed();
  };
  const named = (field.options ?? []).map(({ value, label }) =>
    el(
      "button",
      { type: "button", value, onclick: () => (set(value), changed(input)) },
      el("b", {}, String(value)),
      el("small", {}, label),
    ),
  );
  const markNamed = () => named.forEach((button) => (button.ariaPressed = String(button.value === input.value)));
  input.addEventListener("input", markNamed);
  const nudge = (label, name, by) =>
    el(
      "button",
      {
        type: "button",
        tabIndex: -1, // the arrow keys do the same
        "aria-label": `${name} ${field.label}`,
        onclick() {
          const now = get() ?? 0;
          if (by < 0 || now < input.max) set(Math.max(field.least, Math.min(Number(input.max), now + by)));
          changed(input);
        },
      },
      label,
    );
  if (range) {
    range.addEventListener("input", () => (input.value = range.value));
    input.addEventListener("input", () => (range.value = input.value));
  }
  const stepper = el("div", { className: "stepper" }, nudge("−", "Lower", -1), input, nudge("+", "Raise", 1));
  return {
    element: labelled(
      field,
      input,
      el("div", { className: "row" }, range, stepper),
      named.length > 0 && el("div", { className: "named" }, named),
    ),
    get,
    set,
    /** A number that is now too high stays as it was typed, and the preview says why it will not do. */
    limit(most) {
      input.max = Math.max(most, field.least);
      if (range) Object.assign(range, { max: input.max, value: input.value });
    },
  };
}

function faces(field) {
  const input = el("input", {
    type: "text",
    name: field.name,
    autocomplete: "off",
    placeholder: "Tap or type the faces",
  });
  // A real d10 shows 0 for 10.
  const get = () => (input.value.match(/\d+/g) ?? []).map((face) => Number(face) || (field.most === 10 ? 10 : 0));
  const set = (value) => (input.value = (value ?? []).join(" "));
  const key = (label, className, change, name) =>
    el("button", { type: "button", className, "aria-label": name, onclick: () => set(change(get())) }, label);
  const pad = Array.from({ length: field.most <= 20 ? field.most : 0 }, (_, n) =>
    key(String(n + 1), `die d${field.most}`, (had) => [...had, n + 1].slice(-field.count)),
  );
  const back = key("⌫", "quiet", (had) => had.slice(0, -1), "Take back the last die");
  const parts = [el("div", { className: "pad" }, pad), el("div", { className: "row" }, input, back)];
  return { element: labelled(field, input, ...parts), get, set };
}

function flag(field) {
  const input = el("input", { type: "checkbox", name: field.name });
  return {
    element: el("div", { className: "field flag" }, el("label", {}, input, field.label), hint(field)),
    get: () => input.checked,
    set: (value) => (input.checked = Boolean(value)),
  };
}

export const controls = {
  line: writing,
  text: writing,
  number,
  slider: number,
  faces,
  flag,
};
