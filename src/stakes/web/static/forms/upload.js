// The field for a file of sheets. The server reads it at once, so that what will come in shows before sending.

import { hint } from "./controls.js";
import { changed, el, newId } from "../dom.js";
import { at, request } from "../net.js";

const say = (className) => (text) => el("p", { className }, text);
const inWords = (key) => key.replaceAll("_", " ");

/** A value of a sheet, however deep, in a few words. */
function brief(value) {
  if (Array.isArray(value)) return value.map((each) => each.name ?? brief(each)).join(", ");
  if (typeof value !== "object") return String(value);
  return Object.entries(value ?? {})
    .filter(([, each]) => each)
    .map(([key, each]) => `${inWords(key)} ${brief(each)}`)
    .join(", ");
}

/** Each row with who will see it. `shown` is the set of names that everyone will, or null if there is no choice. */
function preview({ sheets, hidden }, shown, [alone, everyone] = []) {
  const boxes = new Map();
  const draw = () =>
    boxes.forEach(([box, words], name) => {
      box.checked = shown.has(name);
      words.textContent = (box.checked ? everyone : alone).label;
    });
  function audience(name) {
    const box = el("input", {
      type: "checkbox",
      "aria-label": `Show ${name} to everyone`,
      oninput: () => (shown[box.checked ? "add" : "delete"](name), draw()),
    });
    boxes.set(name, [box, el("span")]);
    return el("label", { className: "chip" }, boxes.get(name));
  }
  const row = ({ name, ...rest }) =>
    el(
      "li",
      {},
      el(
        "div",
        {},
        el("strong", {}, name),
        hidden.includes(name) && " (marked hidden)",
        " ",
        el(
          "span",
          { className: "hint" },
          Object.entries(rest)
            .filter(([, value]) => brief(value))
            .map(([key, value]) => `${inWords(key)}: ${brief(value)}`)
            .join(" · "),
        ),
      ),
      shown && audience(name),
    );
  const showing = (label, names) =>
    el(
      "button",
      {
        type: "button",
        className: "small",
        onclick({ target }) {
          shown.clear();
          for (const name of names) shown.add(name);
          draw();
          changed(target);
        },
      },
      label,
    );
  const roster = el("ul", { className: "roster", tabIndex: 0, "aria-label": "What will come in" }, sheets.map(row));
  const unmarked = sheets.map(({ name }) => name).filter((name) => !hidden.includes(name));
  draw();
  return [
    shown &&
      el(
        "div",
        { className: "chips" },
        showing(hidden.length ? "Show all but the marked" : "Show all", unmarked),
        showing("Hide all", []),
      ),
    roster,
  ].filter(Boolean);
}

function language({ encoding, encodings = {} }, choices, read) {
  const options = Object.entries(encodings).map(([value, label]) =>
    el("option", { value, selected: value === encoding }, label),
  );
  const select = el("select", { onchange: () => ((choices.encoding = select.value), read()) }, options);
  return options.length
    ? [
        el(
          "label",
          { className: "matches" },
          el("span", {}, "If the letters look wrong, choose the file’s language"),
          select,
        ),
      ]
    : [];
}

/** Changes `choices` as the GM does, and then calls `read`. */
function matching({ tabs = {}, columns = {}, meanings }, choices, read) {
  const tab = ([name, checked]) =>
    el(
      "label",
      { className: "chip" },
      el("input", {
        type: "checkbox",
        checked,
        onchange({ target }) {
          tabs[name] = target.checked;
          choices.tabs = Object.keys(tabs).filter((each) => tabs[each]);
          read();
        },
      }),
      el("span", {}, name),
    );
  const column = ([heading, meant]) =>
    el(
      "label",
      {},
      el("span", {}, heading),
      el(
        "select",
        {
          onchange({ target }) {
            choices.columns[heading] = target.value;
            read();
          },
        },
        !meant && el("option", { value: "" }, "Choose…"),
        meanings.map((value) => el("option", { value, selected: value === meant }, inWords(value))),
      ),
    );
  const [ticks, selects] = [Object.entries(tabs).map(tab), Object.entries(columns).map(column)];
  return [
    ticks.length && el("div", { className: "chips" }, ticks),
    selects.length && el("div", { className: "matches" }, selects),
  ].filter(Boolean);
}

export function sheets(field) {
  let [found, choices, asked] = [null, {}, 0];
  const shown = field.options?.length ? new Set() : null;
  const input = el("input", { type: "file", id: newId(), accept: ".json,.toml,.csv,.tsv,.txt,.xlsx" });
  const report = el("div", { className: "remarks", "aria-live": "polite" });
  const layout = el("div");
  const more = el("details", { className: "more", hidden: true }, el("summary", {}, "Tabs and columns"), layout);

  async function read() {
    const [[file], mine] = [input.files, ++asked];
    found = null;
    report.replaceChildren(file ? say("hint")("Reading…") : "");
    if (!file) return (more.hidden = true);
    const url = at("/api/tables", "/sheets", { filename: file.name, choices: JSON.stringify(choices) });
    const reading = await request(url, { method: "POST", body: file }).catch((error) => ({
      problems: [error.message],
    }));
    if (mine !== asked) return;
    const { sheets, problems, notes = [] } = reading;
    found = problems.length ? null : sheets;
    const verdict = found
      ? [
          say("budget")(`${found.length} will come in${shown ? ", hidden unless you show them" : ""}:`),
          ...preview(reading, shown, field.options),
        ]
      : [say("error")("Nothing can be imported until this is mended.")];
    report.replaceChildren(
      ...language(reading, choices, read),
      ...verdict,
      ...problems.map(say("warning")),
      ...notes.map(say("hint")),
    );
    const focused = [...layout.querySelectorAll("input, select")].indexOf(document.activeElement);
    layout.replaceChildren(...matching(reading, choices, read));
    layout.querySelectorAll("input, select")[focused]?.focus();
    more.hidden = !layout.children.length;
    more.open ||= !found;
    changed(report);
  }

  // Otherwise choosing the same file again, now mended, would go unnoticed.
  input.addEventListener("click", () => (input.value = ""));
  input.addEventListener("change", () => {
    choices = { columns: {} };
    shown?.clear();
    read();
  });
  return {
    element: el(
      "div",
      { className: "field" },
      el("label", { htmlFor: input.id }, field.label),
      input,
      hint(field),
      report,
      more,
    ),
    get: () => found,
    set: (value) => (found = value ?? null),
    beside: () => (shown && found ? { hiding: found.map(({ name }) => name).filter((name) => !shown.has(name)) } : {}),
  };
}
