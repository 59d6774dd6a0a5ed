// The field for a short text file, such as a rulebook.

import { dispatchInput, el } from "../dom.js";
import { request } from "../net.js";
import { labelled } from "./controls.js";

/**
 * @param {Field} field
 * @returns {Control<string | null>}
 */
export function textFileControl(field) {
  /** @type {string | null} */
  let text = null;
  const input = el("input", { type: "file" });
  // Otherwise choosing the same file again, now mended, would go unnoticed.
  input.addEventListener("click", () => {
    input.value = "";
  });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    text = file ? await file.slice(0, field.most / 2).text() : null;
    dispatchInput(input);
  });
  const useSaved = el("button", { type: "button", className: "small", hidden: true }, "Use the saved version");
  /** @returns {Promise<{ text?: string }>} */
  const fetchSaved = () => request(`/rulebooks/saved?${new URLSearchParams({ title: field.among })}`).catch(() => ({}));
  useSaved.onclick = async () => {
    text = (await fetchSaved()).text ?? null;
    input.value = "";
    dispatchInput(input);
  };
  if (field.among)
    fetchSaved().then((saved) => {
      useSaved.hidden = !saved.text;
    });
  return {
    element: labelled(field, input, el("div", { className: "chips" }, useSaved, input)),
    get: () => text,
    set(value) {
      text = value ?? null;
    },
  };
}
