// The field for a picture: chosen, pasted or dropped anywhere on its form, and uploaded at once.

import { changed, el, newId } from "../dom.js";
import { pictureAt, upload } from "../net.js";

export function picture(field) {
  let id = "";
  let uploading, failure;
  const input = el("input", {
    type: "file",
    id: newId(),
    accept: "image/*,.heic,.heif",
    hidden: true,
    onchange: () => take(input.files[0]),
  });
  const choose = el("button", { type: "button", className: "small", onclick: () => input.click() });
  const shown = el("img", { alt: "The picture", hidden: true });
  const remove = el(
    "button",
    { type: "button", className: "small", hidden: true, onclick: () => (set(""), changed(remove)) },
    "Remove the picture",
  );
  const report = el("p", { className: "hint", "aria-live": "polite" });
  const element = el(
    "div",
    { className: "field picture" },
    el("label", { htmlFor: input.id }, field.label),
    shown,
    el("div", { className: "row" }, input, choose, remove),
    report,
  );
  const say = (textContent, className = "hint") => Object.assign(report, { textContent, className });

  function set(value) {
    id = value ?? "";
    shown.hidden = remove.hidden = !id;
    if (id) shown.src = pictureAt(id);
    choose.textContent = id ? "Choose another" : "Choose a picture";
    say(id ? "" : "Or paste or drop one here.");
  }

  function take(file) {
    if (!file) return;
    say("Uploading…");
    failure = null;
    uploading = upload(file).then(
      (kept) => (set(kept), changed(report)),
      ({ message }) => say((failure = message), "error"),
    );
    input.value = "";
  }

  /** Holds the form back once, so that it never goes without its picture unnoticed. */
  async function ready() {
    await uploading;
    const cause = failure;
    failure = null;
    if (cause) throw new Error(`Nothing is sent yet. ${cause} Choose it again, or tap again to go without it.`);
  }

  element.addEventListener("take", ({ detail }) => take(detail));
  return { element, get: () => id, set, ready };
}

const openField = () => document.querySelector("dialog[open] .field.picture");
for (const kind of ["paste", "drop"]) {
  document.addEventListener(kind, (event) => {
    const data = event.clipboardData ?? event.dataTransfer;
    // A word processor puts a picture of copied text beside the text itself.
    if (!openField() || !data.files.length || (kind === "paste" && data.types.includes("text/plain"))) return;
    event.preventDefault();
    openField().dispatchEvent(new CustomEvent("take", { detail: data.files[0] }));
  });
}
document.addEventListener("dragover", (event) => openField() && event.preventDefault());
