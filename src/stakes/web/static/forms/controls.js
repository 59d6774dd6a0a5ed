// One control for each kind of single field. Each has an element, get() and set(value).

import { changed, el, newId } from "../dom.js";

const MOST_CHIPS = 40;

export function hint(field) {
  return field.hint && el("p", { className: "hint" }, field.hint);
}

function labelled(field, input, ...parts) {
  input.id = newId();
  const label = el("label", { htmlFor: input.id }, field.label);
  const body = parts.length ? parts : [input];
  return el("div", { className: `field ${field.kind}` }, label, body, hint(field));
}

function suggestions(field, input) {
  const list = el("datalist", { id: newId() });
  input.setAttribute("list", list.id);
  input.addEventListener("focus", () => {
    const typed = [...input.form.querySelectorAll(`.list.${field.among} [name=name]`)];
    const values = new Set([...typed, ...field.options].map((each) => each.value));
    list.replaceChildren(...[...values].map((value) => el("option", { value })));
  });
  return list;
}

function writing(field) {
  const input = field.kind === "text" ? el("textarea", { rows: 1 }) : el("input", { type: "text" });
  Object.assign(input, { name: field.name, autocomplete: "off", dir: "auto" });
  if (field.required) input.setAttribute("aria-required", "true");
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
  };
}

function number(field) {
  const input = el("input", { type: "number", name: field.name, min: field.least, max: field.most });
  if (field.least >= 0) input.inputMode = "numeric";
  const range = field.kind === "slider" &&
    el("input", { type: "range", min: field.least, max: field.most, "aria-label": `${field.label}, by slider` });
  const get = () => (input.value === "" ? null : Number(input.value));
  const set = (value) => {
    input.value = value ?? "";
    if (range) range.value = value;
  };
  const nudge = (label, name, by) =>
    el("button", {
      type: "button",
      tabIndex: -1, // the arrow keys do the same
      "aria-label": `${name} ${field.label}`,
      onclick() {
        const now = get() ?? 0;
        if (by < 0 || now < input.max) set(Math.max(field.least, Math.min(Number(input.max), now + by)));
        changed(input);
      },
    }, label);
  if (range) {
    range.addEventListener("input", () => (input.value = range.value));
    input.addEventListener("input", () => (range.value = input.value));
  }
  const stepper = el("div", { className: "stepper" }, nudge("−", "Lower", -1), input, nudge("+", "Raise", 1));
  return {
    element: labelled(field, input, el("div", { className: "row" }, range, stepper)),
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
  const input = el("input", { type: "text", name: field.name, autocomplete: "off", placeholder: "Tap or type the faces" });
  // A real d10 shows 0 for 10.
  const get = () => (input.value.match(/\d+/g) ?? []).map((face) => Number(face) || (field.most === 10 ? 10 : 0));
  const set = (value) => (input.value = (value ?? []).join(" "));
  const key = (label, className, change, name) =>
    el("button", { type: "button", className, "aria-label": name, onclick: () => set(change(get())) }, label);
  const pad = Array.from({ length: field.most <= 20 ? field.most : 0 }, (_, n) =>
    key(String(n + 1), `die d${field.most}`, (had) => [...had, n + 1].slice(-field.count)));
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

function choosing(field, compact) {
  const options = [...(field.options ?? [])];
  const many = field.kind === "choices";
  let chosen = [];
  let offered = options;
  let drawn;
  const group = newId();
  const body = el("div", { className: "chips" });
  const select = !many && (compact || new Set(options.map((each) => each.value)).size > MOST_CHIPS) &&
    el("select", { name: field.name, oninput: () => (chosen = select.value ? [offered[select.value].value] : []) });
  const element = select
    ? labelled(field, select)
    : el("fieldset", { className: "field choice" }, el("legend", {}, field.label), body, hint(field));
  body.classList.toggle("long", options.some((each) => each.note?.length > 36));

  function toggle(value) {
    if (many) chosen = chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value];
    else chosen = chosen[0] === value && !field.required ? [] : [value];
    mark();
  }

  function mark() {
    if (select) select.value = chosen.length ? offered.findIndex((each) => each.value === chosen[0]) : "";
    body.querySelectorAll("input").forEach((input, place) => {
      const rank = chosen.indexOf(offered[place].value) + 1;
      input.checked = rank > 0;
      if (field.ordered) input.parentElement.dataset.rank = rank || "";
    });
  }

  function draw() {
    if (select) {
      const entries = offered.map((each, place) => el("option", { value: place }, each.label));
      select.replaceChildren(el("option", { value: "" }, "—"), ...entries);
      return;
    }
    const type = field.required && !many ? "radio" : "checkbox";
    body.replaceChildren(...offered.map((each) =>
      el("label", { className: each.extra ? "chip extra" : "chip" },
        el("input", { type, name: group, oninput: () => toggle(each.value) }),
        el("span", {}, each.label), each.note && el("small", {}, each.note))));
    const unfold = el("button", { type: "button", className: "small unfold", onclick: () => body.classList.add("unfolded") }, "Others…");
    if (offered.some((each) => each.extra)) body.append(unfold);
  }

  return {
    element,
    get: () => (many ? chosen : chosen[0] ?? null),
    set(value, former = []) {
      chosen = [value ?? []].flat();
      // Quietly dropping it could turn a whisper into a public post. This way the server refuses it.
      const gone = !many && !field.required && chosen.length && !options.some((each) => each.value === value);
      const label = former.find((each) => each.value === value)?.label ?? value;
      if (gone) options.push({ value, label, note: "no longer on offer" });
    },
    sample: () => offered[0]?.value,
    /** What the chosen option gives other fields. */
    sets: () => (many ? null : offered.find((each) => each.value === chosen[0])?.sets),
    /** Offers only what goes with the other fields' values. */
    refresh(values) {
      offered = options.filter(({ when = {} }) =>
        Object.entries(when).every(([name, allowed]) => allowed.includes(values[name] ?? null)));
      chosen = chosen.filter((value) => offered.some((each) => each.value === value));
      if (field.required && offered.length === 1) chosen = [offered[0].value];
      element.hidden = !offered.length || (field.required && options.length === 1 && "value" in field);
      if (drawn !== (drawn = JSON.stringify(offered))) draw();
      mark();
    },
  };
}

export const controls = {
  line: writing,
  text: writing,
  number,
  slider: number,
  faces,
  flag,
  choice: choosing,
  choices: choosing,
};
