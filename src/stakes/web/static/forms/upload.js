// The field for a file of sheets. The server reads it at once, so that what will come in shows before sending.

import { dispatchInput, el, focusedIndex, newId } from "../dom.js";
import { messageOf, request, tableUrl } from "../net.js";
import { hint } from "./controls.js";

/**
 * @param {string} className
 * @param {string} text
 */
const paragraph = (className, text) => el("p", { className }, text);

/** @param {string} key */
const inWords = (key) => key.replaceAll("_", " ");

/**
 * Returns a value of a sheet, however deep, in a few words.
 * @param {unknown} value
 * @returns {string}
 */
function summarize(value) {
  if (Array.isArray(value)) return value.map((item) => item.name ?? summarize(item)).join(", ");
  if (typeof value !== "object") return String(value);
  const filled = Object.entries(value ?? {}).filter(([, part]) => part);
  return filled.map(([key, part]) => `${inWords(key)} ${summarize(part)}`).join(", ");
}

/**
 * Returns the list of sheets that will come in, each with who will see it.
 * @param {SheetReading} reading
 * @param {Set<string> | null} shown The names that everyone will see, or null if there is no choice.
 * @param {FieldOption[]} audiences
 */
function roster({ sheets, hidden }, shown, [gmOnly, everyone] = []) {
  /** @type {Map<string, { checkbox: HTMLInputElement, caption: HTMLElement }>} */
  const toggles = new Map();

  function drawToggles() {
    for (const [name, { checkbox, caption }] of toggles) {
      checkbox.checked = shown.has(name);
      caption.textContent = (checkbox.checked ? everyone : gmOnly).label;
    }
  }

  /** @param {string} name */
  function audienceToggle(name) {
    const checkbox = el("input", { type: "checkbox", "aria-label": `Show ${name} to everyone` });
    const caption = el("span");
    checkbox.oninput = () => {
      if (checkbox.checked) shown.add(name);
      else shown.delete(name);
      drawToggles();
    };
    toggles.set(name, { checkbox, caption });
    return el("label", { className: "chip" }, checkbox, caption);
  }

  /** @param {Sheet} sheet */
  function row({ name, ...rest }) {
    const filled = Object.entries(rest).filter(([, value]) => summarize(value));
    const summary = filled.map(([key, value]) => `${inWords(key)}: ${summarize(value)}`).join(" · ");
    const mark = hidden.includes(name) && " (marked hidden)";
    const text = el("div", {}, el("strong", {}, name), mark, " ", el("span", { className: "hint" }, summary));
    return el("li", {}, text, shown && audienceToggle(name));
  }

  /**
   * @param {string} label
   * @param {string[]} names
   */
  function showOnlyButton(label, names) {
    const button = el("button", { type: "button", className: "small" }, label);
    button.onclick = () => {
      shown.clear();
      for (const name of names) shown.add(name);
      drawToggles();
      dispatchInput(button);
    };
    return button;
  }

  const list = el("ul", { className: "roster", tabIndex: 0, "aria-label": "What will come in" }, sheets.map(row));
  if (!shown) return [list];
  drawToggles();
  const unmarked = sheets.map(({ name }) => name).filter((name) => !hidden.includes(name));
  const showAll = showOnlyButton(hidden.length ? "Show all but the marked" : "Show all", unmarked);
  return [el("div", { className: "chips" }, showAll, showOnlyButton("Hide all", [])), list];
}

/**
 * Returns the control for the file's encoding, if that is in doubt. It changes `choices`.
 * @param {SheetReading} reading
 * @param {SheetChoices} choices
 * @param {() => void} onChange
 */
function encodingPicker({ encoding, encodings = {} }, choices, onChange) {
  const options = Object.entries(encodings).map(([value, label]) =>
    el("option", { value, selected: value === encoding }, label),
  );
  if (!options.length) return [];
  const select = el("select", {}, options);
  select.onchange = () => {
    choices.encoding = select.value;
    onChange();
  };
  const caption = el("span", {}, "If the letters look wrong, choose the file’s language");
  return [el("label", { className: "matches" }, caption, select)];
}

/**
 * Returns the controls for which tabs to read and what each column means. They change `choices`.
 * @param {SheetReading} reading
 * @param {SheetChoices} choices
 * @param {() => void} onChange
 */
function layoutPickers({ tabs = {}, columns = {}, meanings }, choices, onChange) {
  const tabChips = Object.entries(tabs).map(([name, checked]) => {
    const checkbox = el("input", { type: "checkbox", checked });
    checkbox.onchange = () => {
      tabs[name] = checkbox.checked;
      choices.tabs = Object.keys(tabs).filter((tab) => tabs[tab]);
      onChange();
    };
    return el("label", { className: "chip" }, checkbox, el("span", {}, name));
  });
  const columnSelects = Object.entries(columns).map(([heading, meaning]) => {
    const options = meanings.map((value) => el("option", { value, selected: value === meaning }, inWords(value)));
    const select = el("select", {}, !meaning && el("option", { value: "" }, "Choose…"), options);
    select.onchange = () => {
      choices.columns[heading] = select.value;
      onChange();
    };
    return el("label", {}, el("span", {}, heading), select);
  });
  return [
    tabChips.length > 0 && el("div", { className: "chips" }, tabChips),
    columnSelects.length > 0 && el("div", { className: "matches" }, columnSelects),
  ].filter(Boolean);
}

/**
 * @param {File} file
 * @param {SheetChoices} choices
 * @returns {Promise<SheetReading>}
 */
async function fetchReading(file, choices) {
  const url = tableUrl("/api/tables", "/sheets", { filename: file.name, choices: JSON.stringify(choices) });
  try {
    return await request(url, { method: "POST", body: file });
  } catch (error) {
    return { problems: [messageOf(error)] };
  }
}

/**
 * @param {Field} field
 * @returns {Control<Sheet[] | null>}
 */
export function sheetsControl(field) {
  /** @type {Sheet[] | null} */
  let sheets = null;
  /** @type {SheetChoices} */
  let choices = {};
  let latestRequest = 0;
  /** @type {Set<string> | null} */
  const shown = field.options?.length ? new Set() : null;
  const input = el("input", { type: "file", id: newId(), accept: ".json,.toml,.csv,.tsv,.txt,.xlsx" });
  const report = el("div", { className: "remarks", "aria-live": "polite" });
  const layout = el("div");
  const details = el("details", { className: "more", hidden: true }, el("summary", {}, "Tabs and columns"), layout);

  async function read() {
    const [file] = input.files;
    latestRequest += 1;
    const thisRequest = latestRequest;
    sheets = null;
    report.replaceChildren(file ? paragraph("hint", "Reading…") : "");
    if (!file) {
      details.hidden = true;
      return;
    }
    const reading = await fetchReading(file, choices);
    if (thisRequest !== latestRequest) return;
    sheets = reading.problems.length ? null : reading.sheets;
    showReport(reading);
    showLayout(reading);
    dispatchInput(report);
  }

  /** @param {SheetReading} reading */
  function showReport(reading) {
    report.replaceChildren(...encodingPicker(reading, choices, read));
    if (sheets) {
      const count = `${sheets.length} will come in${shown ? ", hidden unless you show them" : ""}:`;
      report.append(paragraph("budget", count), ...roster(reading, shown, field.options));
    } else {
      report.append(paragraph("error", "Nothing can be imported until this is mended."));
    }
    for (const problem of reading.problems) report.append(paragraph("warning", problem));
    for (const note of reading.notes ?? []) report.append(paragraph("hint", note));
  }

  /** @param {SheetReading} reading */
  function showLayout(reading) {
    const pickers = () => [...layout.querySelectorAll("input, select")];
    const focused = focusedIndex(pickers());
    layout.replaceChildren(...layoutPickers(reading, choices, read));
    pickers()[focused]?.focus();
    details.hidden = !layout.children.length;
    details.open ||= !sheets;
  }

  // Otherwise choosing the same file again, now mended, would go unnoticed.
  input.addEventListener("click", () => {
    input.value = "";
  });
  input.addEventListener("change", () => {
    choices = { columns: {} };
    shown?.clear();
    read();
  });
  const label = el("label", { htmlFor: input.id }, field.label);
  return {
    element: el("div", { className: "field" }, label, input, hint(field), report, details),
    get: () => sheets,
    set(value) {
      sheets = value ?? null;
    },
    extraValues() {
      if (!shown || !sheets) return {};
      return { hiding: sheets.map(({ name }) => name).filter((name) => !shown.has(name)) };
    },
  };
}
