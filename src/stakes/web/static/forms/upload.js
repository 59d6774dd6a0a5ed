// The field for a file of sheets. The server reads it at once, so its faults show before sending.

import { hint } from "./controls.js";
import { changed, el, newId } from "../dom.js";
import { at, request } from "../net.js";

export function sheets(field) {
  let found = null;
  const input = el("input", { type: "file", id: newId(), accept: ".json,.toml,.csv,.tsv,.txt,.xlsx" });
  const report = el("div", { className: "remarks", "aria-live": "polite" });
  const say = (className) => (text) => el("p", { className }, text);

  // Otherwise choosing the same file again, now mended, would go unnoticed.
  input.addEventListener("click", () => (input.value = ""));
  input.addEventListener("change", async () => {
    const [file] = input.files;
    found = null;
    if (!file) return report.replaceChildren();
    report.replaceChildren(say("hint")("Reading…"));
    const url = at("/api/tables", "/sheets", { filename: file.name });
    const { sheets, problems, notes = [] } = await request(url, { method: "POST", body: file })
      .catch((error) => ({ problems: [error.message] }));
    if (file !== input.files[0]) return;
    found = problems.length ? null : sheets;
    const verdict = found
      ? say("budget")(`The file holds: ${found.map((sheet) => sheet.name).join(", ")}`)
      : say("error")("Nothing can be imported until the file is mended.");
    report.replaceChildren(verdict, ...problems.map(say("warning")), ...notes.map(say("hint")));
    changed(report);
  });
  return {
    element: el("div", { className: "field" }, el("label", { htmlFor: input.id }, field.label), input, hint(field), report),
    get: () => found,
    set: (value) => (found = value ?? null),
  };
}
