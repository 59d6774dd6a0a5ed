// The field for a picture: chosen, pasted or dropped anywhere on its form, and uploaded at once.

import { dispatchInput, el, newId, showMessage } from "../dom.js";
import { messageOf, pictureUrl, uploadPicture } from "../net.js";

/**
 * The way to give a file to each picture field, by its element.
 * @type {WeakMap<Element, (file: File) => void>}
 */
const uploaders = new WeakMap();

/**
 * @param {Field} field
 * @returns {Control<string>}
 */
export function pictureControl(field) {
  let pictureId = "";
  let uploading = Promise.resolve();
  let failure = "";
  const input = el("input", { type: "file", id: newId(), accept: "image/*,.heic,.heif", hidden: true });
  const choose = el("button", { type: "button", className: "small", onclick: () => input.click() });
  const image = el("img", { alt: "The picture", hidden: true });
  const remove = el("button", { type: "button", className: "small", hidden: true }, "Remove the picture");
  const status = el("p", { className: "hint", "aria-live": "polite" });
  const label = el("label", { htmlFor: input.id }, field.label);
  const buttons = el("div", { className: "row" }, input, choose, remove);
  const element = el("div", { className: "field picture" }, label, image, buttons, status);

  /** @param {string} value */
  function set(value) {
    pictureId = value ?? "";
    image.hidden = !pictureId;
    remove.hidden = !pictureId;
    if (pictureId) image.src = pictureUrl(pictureId);
    choose.textContent = pictureId ? "Choose another" : "Choose a picture";
    showMessage(status, "hint", pictureId ? "" : "Or paste or drop one here.");
  }

  /** @param {File} file */
  async function upload(file) {
    showMessage(status, "hint", "Uploading…");
    failure = "";
    try {
      set(await uploadPicture(file));
      dispatchInput(status);
    } catch (error) {
      failure = messageOf(error);
      showMessage(status, "error", failure);
    }
  }

  /** @param {File} [file] */
  function startUpload(file) {
    if (!file) return;
    uploading = upload(file);
    input.value = "";
  }

  /** Holds the form back once, so that it never goes without its picture unnoticed. */
  async function ready() {
    await uploading;
    const cause = failure;
    failure = "";
    if (cause) throw new Error(`Nothing is sent yet. ${cause} Choose it again, or tap again to go without it.`);
  }

  input.onchange = () => startUpload(input.files[0]);
  remove.onclick = () => {
    set("");
    dispatchInput(remove);
  };
  uploaders.set(element, startUpload);
  return { element, get: () => pictureId, set, ready };
}

const visibleField = () => document.querySelector("dialog[open] .field.picture");

/**
 * @param {Event} event
 * @param {DataTransfer} transfer
 */
function receiveFile(event, transfer) {
  if (!visibleField() || !transfer.files.length) return;
  event.preventDefault();
  uploaders.get(visibleField())(transfer.files[0]);
}

document.addEventListener("paste", (event) => {
  // A word processor puts a picture of copied text beside the text itself.
  if (!event.clipboardData?.types.includes("text/plain")) receiveFile(event, event.clipboardData);
});
document.addEventListener("drop", (event) => receiveFile(event, event.dataTransfer));
document.addEventListener("dragover", (event) => {
  if (visibleField()) event.preventDefault();
});
