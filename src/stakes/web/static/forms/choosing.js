// The control for one or several of some options: chips, or a list where there is little room.

import { hint, labelled } from "./controls.js";
import { changed, el, newId } from "../dom.js";

const MOST_CHIPS = 40;

const holds = (conditions, values) =>
  Object.entries(conditions).every(([name, allowed]) => allowed.includes(values[name] ?? null));

export function choosing(field, compact) {
  const options = [...(field.options ?? [])];
  const many = field.kind === "choices";
  const crowded = new Set(options.map((each) => each.value)).size > MOST_CHIPS;
  let chosen = [];
  // Until something is chosen by hand, the choice follows the options' presets.
  let decided = false;
  let offered = options;
  let drawn;
  const group = newId();
  const body = el("div", { className: "chips" });
  const select =
    !many &&
    (compact || crowded) &&
    el("select", { name: field.name, oninput: () => choose(select.value ? [offered[select.value].value] : []) });
  const bundles = Object.entries(field.bundles ?? {}).map(([label, values]) => [
    values,
    el("button", { type: "button", className: "small", onclick: () => toggleAll(values) }, label),
  ]);
  const find =
    many &&
    crowded &&
    el("input", { type: "text", placeholder: "Find by name", "aria-label": `Find in ${field.label}`, oninput: mark });
  const element = select
    ? labelled(field, select)
    : el(
        "fieldset",
        { className: "field choice" },
        el("legend", {}, field.label),
        bundles.length > 0 &&
          el(
            "div",
            { className: "chips bundles" },
            bundles.map(([, button]) => button),
          ),
        find,
        body,
        hint(field),
      );
  body.classList.toggle(
    "long",
    options.some((each) => each.note?.length > 36),
  );
  body.classList.toggle(
    "few",
    options.length === 3 && options.every((each) => each.note?.length < 14 && each.label.length < 14),
  );

  function choose(values) {
    [chosen, decided] = [values, true];
    mark();
  }

  function toggle(value) {
    if (many) choose(chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value]);
    else choose(chosen[0] === value && !field.required ? [] : [value]);
  }

  function toggleAll(values) {
    const missing = values.filter((value) => !chosen.includes(value));
    choose(missing.length ? [...chosen, ...missing] : chosen.filter((value) => !values.includes(value)));
    changed(body);
  }

  function mark() {
    if (select) select.value = chosen.length ? offered.findIndex((each) => each.value === chosen[0]) : "";
    const words = find ? find.value.trim().toLowerCase() : "";
    let room = MOST_CHIPS;
    body.querySelectorAll("input").forEach((input, place) => {
      const { value, label } = offered[place];
      const rank = chosen.indexOf(value) + 1;
      input.checked = rank > 0;
      if (field.ordered) input.parentElement.dataset.rank = rank || "";
      if (find) input.parentElement.hidden = !rank && !(label.toLowerCase().includes(words) && room-- > 0);
    });
    if (words) body.classList.add("unfolded");
    for (const [values, button] of bundles)
      button.ariaPressed = String(values.every((value) => chosen.includes(value)));
  }

  function draw() {
    if (select) {
      const entries = offered.map((each, place) => el("option", { value: place }, each.label));
      select.replaceChildren(el("option", { value: "" }, "—"), ...entries);
      return;
    }
    const type = field.required && !many ? "radio" : "checkbox";
    body.replaceChildren(
      ...offered.map((each) =>
        el(
          "label",
          { className: each.extra ? "chip extra" : "chip" },
          el("input", { type, name: group, oninput: () => toggle(each.value) }),
          el("span", {}, each.label),
          each.note && el("small", {}, each.note),
        ),
      ),
    );
    const unfold = el(
      "button",
      { type: "button", className: "small unfold", onclick: () => body.classList.add("unfolded") },
      "Others…",
    );
    body.append(unfold);
  }

  return {
    element,
    get: () => (many ? chosen : (chosen[0] ?? null)),
    set(value, former = []) {
      chosen = [value ?? []].flat();
      decided = value !== undefined;
      // Quietly dropping it could turn a whisper into a public post. This way the server refuses it.
      const gone = !many && !field.required && chosen.length && !options.some((each) => each.value === value);
      const label = former.find((each) => each.value === value)?.label ?? value;
      if (gone) options.push({ value, label, note: "no longer on offer" });
    },
    /** What was chosen by the button that opened the form needs no second look. */
    fold: () => body.classList.toggle("picked", chosen.length > 0),
    sample: () => offered[0]?.value,
    /** What the chosen option gives other fields. */
    sets: () => (many ? null : offered.find((each) => each.value === chosen[0])?.sets),
    /** Offers only what goes with the other fields' values. */
    refresh(values) {
      offered = options.filter(({ when = {} }) => holds(when, values));
      const left = chosen.filter((value) => offered.some((each) => each.value === value));
      decided &&= left.length > 0 || chosen.length === 0;
      chosen = decided
        ? left
        : offered.filter(({ preset }) => preset && holds(preset, values)).map((each) => each.value);
      if (field.required && offered.length === 1) chosen = [offered[0].value];
      element.hidden = !offered.length || (field.required && options.length === 1 && "value" in field);
      if (drawn !== (drawn = JSON.stringify(offered))) draw();
      mark();
    },
  };
}
