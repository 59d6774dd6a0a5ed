// The field for a short text file, such as a rulebook.

import { labelled } from "./controls.js";
import { changed, el } from "../dom.js";

export function file(field) {
  let text = null;
  const input = el("input", { type: "file" });
  // Otherwise choosing the same file again, now mended, would go unnoticed.
  input.addEventListener("click", () => (input.value = ""));
  input.addEventListener("change", async () => {
    text = (await input.files[0]?.slice(0, field.most / 2).text()) ?? null;
    changed(input);
  });
  return { element: labelled(field, input), get: () => text, set: (value) => (text = value ?? null) };
}
