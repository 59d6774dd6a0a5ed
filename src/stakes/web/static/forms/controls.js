// The controls for text, numbers, dice and flags.

import { dispatchInput, el, newId } from "../dom.js";

const FIELD_NAME_IN_BRACES = /\{(\w+)\}/g;

/** @param {{ hint?: string }} field */
export function hint(field) {
  return field.hint && el("p", { className: "hint" }, field.hint);
}

/**
 * Returns a field's label, content and hint as one element. With no `content`, the input is all of it.
 * @param {Field} field
 * @param {HTMLElement} input
 * @param {...Child} content
 */
export function labelled(field, input, ...content) {
  input.id = newId();
  const label = el("label", { htmlFor: input.id }, field.label);
  return el("div", { className: `field ${field.kind}` }, label, content.length ? content : input, hint(field));
}

/**
 * Returns a list that suggests the field's options, and the names typed elsewhere in its form.
 * @param {Field} field
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 */
function suggestions(field, input) {
  const list = el("datalist", { id: newId() });
  input.setAttribute("list", list.id);
  input.addEventListener("focus", () => {
    const nameInputs = input.form.querySelectorAll(`.list[data-name=${field.among}] input[name=name]`);
    const values = new Set([...nameInputs, ...(field.options ?? [])].map(({ value }) => value));
    list.replaceChildren(...[...values].map((value) => el("option", { value })));
  });
  return list;
}

/**
 * @param {Field} field
 * @returns {Control<string>}
 */
function textControl(field) {
  const input = field.kind === "text" ? el("textarea", { rows: 1 }) : el("input", { type: "text" });
  input.name = field.name;
  input.autocomplete = "off";
  input.dir = "auto";
  if (field.required && !field.otherwise) input.setAttribute("aria-required", "true");
  else if (field.kind === "text") input.placeholder = "Optional";

  let drafted = "";

  function fitRows() {
    if (!(input instanceof HTMLTextAreaElement) || CSS.supports("field-sizing", "content")) return;
    input.rows = Math.min(6, input.value.split("\n").length + Math.floor(input.value.length / 45));
  }

  input.addEventListener("input", fitRows);
  return {
    element: labelled(field, input, input, (field.among || field.options) && suggestions(field, input)),
    get: () => (input.value === drafted ? "" : input.value),
    set(value) {
      input.value = value ?? "";
      fitRows();
    },
    draft(words) {
      if (input.value !== drafted) return;
      drafted = words;
      input.value = words;
      fitRows();
    },
    sample: () => (field.otherwise ? input.placeholder : null),
    suggest(values) {
      if (!field.otherwise) return;
      const template = field.otherwise.find((text) =>
        [...text.matchAll(FIELD_NAME_IN_BRACES)].every(([, name]) => values[name]),
      );
      input.placeholder = template?.replace(FIELD_NAME_IN_BRACES, (_, name) => String(values[name])) ?? "";
    },
  };
}

/**
 * @param {Field} field
 * @returns {Control<number | null>}
 */
function numberControl(field) {
  const bounds = { min: field.least, max: field.most };
  const input = el("input", { type: "number", name: field.name, ...bounds });
  if (field.least >= 0) input.inputMode = "numeric";
  const slider =
    field.kind === "slider" && el("input", { type: "range", ...bounds, "aria-label": `${field.label}, by slider` });
  const presets = (field.options ?? []).map(presetButton);
  const get = () => (input.value === "" ? null : Number(input.value));

  /** @param {OptionValue | null} value */
  function set(value) {
    input.value = String(value ?? "");
    if (slider) slider.value = input.value;
    markPreset();
  }

  function markPreset() {
    for (const button of presets) button.ariaPressed = String(button.value === input.value);
  }

  /** @param {FieldOption} option */
  function presetButton({ value, label }) {
    function onclick() {
      set(value);
      dispatchInput(input);
    }
    return el("button", { type: "button", value, onclick }, el("b", {}, String(value)), el("small", {}, label));
  }

  /**
   * @param {string} sign
   * @param {string} verb
   * @param {number} step
   */
  function stepButton(sign, verb, step) {
    function onclick() {
      const current = get() ?? 0;
      const most = Number(input.max);
      if (step < 0 || current < most) set(Math.max(field.least, Math.min(most, current + step)));
      dispatchInput(input);
    }
    // Tab skips it, since the arrow keys do the same.
    return el("button", { type: "button", tabIndex: -1, "aria-label": `${verb} ${field.label}`, onclick }, sign);
  }

  input.addEventListener("input", markPreset);
  if (slider) {
    slider.addEventListener("input", () => {
      input.value = slider.value;
    });
    input.addEventListener("input", () => {
      slider.value = input.value;
    });
  }
  const stepper = el("div", { className: "stepper" }, stepButton("−", "Lower", -1), input, stepButton("+", "Raise", 1));
  const row = el("div", { className: "row" }, slider, stepper);
  return {
    element: labelled(field, input, row, presets.length > 0 && el("div", { className: "named" }, presets)),
    get,
    set,
    // A number that is now too high stays as it was typed, and the preview says why it will not do.
    limit(most) {
      input.max = String(Math.max(most, field.least));
      if (!slider) return;
      slider.max = input.max;
      slider.value = input.value;
    },
  };
}

/**
 * @param {Field} field
 * @returns {Control<number[]>}
 */
function facesControl(field) {
  const input = el("input", {
    type: "text",
    name: field.name,
    autocomplete: "off",
    placeholder: "Tap or type the faces",
  });
  // A real d10 shows 0 for 10.
  const get = () => (input.value.match(/\d+/g) ?? []).map((face) => Number(face) || (field.most === 10 ? 10 : 0));

  /** @param {number[]} faces */
  function set(faces) {
    input.value = (faces ?? []).join(" ");
  }

  /** @param {number} face */
  function faceButton(face) {
    const onclick = () => set([...get(), face].slice(-field.count));
    return el("button", { type: "button", className: `die d${field.most}`, onclick }, String(face));
  }

  const faceButtons = Array.from({ length: field.most <= 20 ? field.most : 0 }, (_, index) => faceButton(index + 1));
  const backspace = el("button", { type: "button", className: "quiet", "aria-label": "Take back the last die" }, "⌫");
  backspace.onclick = () => set(get().slice(0, -1));
  const pad = el("div", { className: "pad" }, faceButtons);
  return { element: labelled(field, input, pad, el("div", { className: "row" }, input, backspace)), get, set };
}

/**
 * @param {Field} field
 * @returns {Control<boolean>}
 */
function flagControl(field) {
  const input = el("input", { type: "checkbox", name: field.name });
  return {
    element: el("div", { className: "field flag" }, el("label", {}, input, field.label), hint(field)),
    get: () => input.checked,
    set(value) {
      input.checked = Boolean(value);
    },
  };
}

/**
 * The builder of each simple kind of control. A page can add kinds of its own.
 * @type {Partial<Record<FieldKind, ControlBuilder>>}
 */
export const controls = {
  line: textControl,
  text: textControl,
  number: numberControl,
  slider: numberControl,
  faces: facesControl,
  flag: flagControl,
};
