// The control for one or several of some options: chips, or a list where there is little room.

import { dispatchInput, el, newId } from "../dom.js";
import { hint, labelled } from "./controls.js";

const MOST_CHIPS = 40;

/**
 * @param {Conditions} conditions
 * @param {Values} values
 */
function areMet(conditions, values) {
  return Object.entries(conditions).every(([name, allowed]) => allowed.includes(values[name] ?? null));
}

/**
 * @param {Field} field
 * @param {boolean} compact
 * @returns {Control<OptionValue | OptionValue[] | null>}
 */
export function choiceControl(field, compact) {
  const options = [...(field.options ?? [])];
  const multiple = field.kind === "choices";
  const crowded = new Set(options.map((option) => option.value)).size > MOST_CHIPS;
  /** @type {OptionValue[]} */
  let chosen = [];
  // Until something is chosen by hand, the choice follows the options' presets.
  let decided = false;
  let offered = options;
  let drawnJson = "";

  const groupName = newId();
  const chips = el("div", { className: "chips" });
  chips.classList.toggle("long", options.filter(({ note }) => note?.length > 36).length > options.length / 8);
  const allShort = options.every(({ note, label }) => note?.length < 14 && label.length < 14);
  chips.classList.toggle("few", options.length === 3 && allShort);
  const select = !multiple && (compact || crowded) && el("select", { name: field.name, oninput: chooseSelected });
  const search =
    multiple &&
    crowded &&
    el("input", {
      type: "text",
      placeholder: "Find by name",
      "aria-label": `Find in ${field.label}`,
      oninput: showChosen,
    });
  const bundles = Object.entries(field.bundles ?? {}).map(([label, values]) => ({
    values,
    button: el("button", { type: "button", className: "small", onclick: () => toggleAll(values) }, label),
  }));
  const bundleButtons = bundles.map(({ button }) => button);
  const bundleRow = bundles.length > 0 && el("div", { className: "chips bundles" }, bundleButtons);
  const legend = el("legend", {}, field.label);
  const element = select
    ? labelled(field, select)
    : el("fieldset", { className: "field choice" }, legend, bundleRow, search, chips, hint(field));

  /** @param {OptionValue[]} values */
  function choose(values) {
    chosen = values;
    decided = true;
    showChosen();
  }

  function chooseSelected() {
    choose(select.value ? [offered[Number(select.value)].value] : []);
  }

  /** @param {OptionValue} value */
  function toggle(value) {
    if (multiple) choose(chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]);
    else choose(chosen[0] === value && !field.required ? [] : [value]);
  }

  /** @param {OptionValue[]} values */
  function toggleAll(values) {
    const missing = values.filter((value) => !chosen.includes(value));
    choose(missing.length ? [...chosen, ...missing] : chosen.filter((value) => !values.includes(value)));
    dispatchInput(chips);
  }

  /** Marks what is chosen, and hides the other chips that a search leaves out. */
  function showChosen() {
    if (select) select.value = chosen.length ? String(offered.findIndex(({ value }) => value === chosen[0])) : "";
    const query = search ? search.value.trim().toLowerCase() : "";
    let matches = 0;
    chips.querySelectorAll("input").forEach((input, index) => {
      const { value, label } = offered[index];
      const chip = input.parentElement;
      const rank = chosen.indexOf(value) + 1;
      input.checked = rank > 0;
      if (field.ordered) chip.dataset.rank = String(rank || "");
      if (!search) return;
      const isMatch = !input.checked && label.toLowerCase().includes(query);
      if (isMatch) matches += 1;
      chip.hidden = !input.checked && (!isMatch || matches > MOST_CHIPS);
    });
    if (query) unfold();
    for (const { values, button } of bundles)
      button.ariaPressed = String(values.every((value) => chosen.includes(value)));
  }

  function unfold() {
    chips.classList.add("unfolded");
  }

  /** @param {FieldOption} option */
  function chipFor({ value, label, note, extra }) {
    const type = field.required && !multiple ? "radio" : "checkbox";
    const input = el("input", { type, name: groupName, oninput: () => toggle(value) });
    const className = extra ? "chip extra" : "chip";
    return el("label", { className }, input, el("span", {}, label), note && el("small", {}, note));
  }

  function drawOptions() {
    const json = JSON.stringify(offered);
    if (json === drawnJson) return;
    drawnJson = json;
    if (select) {
      const entries = offered.map(({ label }, index) => el("option", { value: index }, label));
      select.replaceChildren(el("option", { value: "" }, "—"), ...entries);
    } else {
      const others = el("button", { type: "button", className: "small unfold", onclick: unfold }, "Others…");
      chips.replaceChildren(...offered.map(chipFor), others);
    }
  }

  return {
    element,
    get: () => (multiple ? chosen : (chosen[0] ?? null)),
    set(value, formerOptions = []) {
      chosen = [value ?? []].flat();
      decided = value !== undefined;
      if (!field.keeps_stale_choice && (multiple || field.required)) return;
      // Quietly dropping it could turn a whisper into a public post. This way the server refuses it.
      for (const lost of chosen.filter((one) => !options.some((option) => option.value === one))) {
        const label = formerOptions.find((option) => option.value === lost)?.label ?? String(lost);
        options.push({ value: lost, label, note: "no longer on offer" });
      }
    },
    fold: () => chips.classList.toggle("picked", chosen.length > 0),
    sample: () => offered[0]?.value,
    impliedValues: () => (multiple ? null : offered.find(({ value }) => value === chosen[0])?.sets),
    refresh(values) {
      offered = options.filter(({ when = {} }) => areMet(when, values));
      const stillOffered = chosen.filter((value) => offered.some((option) => option.value === value));
      if (chosen.length && !stillOffered.length) decided = false;
      if (decided) chosen = stillOffered;
      else chosen = offered.filter(({ preset }) => preset && areMet(preset, values)).map(({ value }) => value);
      if (field.required && offered.length === 1) chosen = [offered[0].value];
      element.hidden = !offered.length || (field.required && options.length === 1 && "value" in field);
      drawOptions();
      showChosen();
    },
  };
}
