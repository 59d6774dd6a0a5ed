// The lab's fields for sheets: ready-mades by name, or sheets from a file, which then travel whole in the link.

import { byId, dispatchInput, el, newId } from "../dom.js";
import { hint } from "../forms/controls.js";
import { messageOf, request } from "../net.js";

/** @param {Field} field */
const readyMadeOptions = (field) => field.options.map(({ value }) => el("option", { value }, String(value)));

/**
 * @param {Field} field
 * @param {(sheets: Sheet[]) => void} onRead
 */
function filePicker(field, onRead) {
  const input = el("input", { type: "file", "aria-label": `${field.label}, from a file` });
  const errorLine = el("p", { className: "error", role: "alert" });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    const url = `/lab/sheets?${new URLSearchParams({ game: byId("lab").dataset.game, filename: file.name })}`;
    errorLine.textContent = "";
    try {
      onRead(await request(url, { method: "POST", body: file }));
    } catch (error) {
      errorLine.textContent = messageOf(error);
    }
    input.value = "";
    dispatchInput(errorLine);
  });
  return el("div", { className: "remarks" }, input, errorLine);
}

/**
 * @param {Field} field
 * @returns {Control<Sheet | string>}
 */
export function sheetControl(field) {
  /** @type {Sheet} */
  let uploaded;
  const select = el("select", { id: newId() }, readyMadeOptions(field));
  const uploadedOption = el("option", { value: "" });

  /** @param {Sheet | string} value */
  function set(value) {
    if (typeof value === "object" && value?.name) {
      uploaded = value;
      uploadedOption.textContent = `${uploaded.name} (from a file)`;
      select.append(uploadedOption);
      select.value = "";
    } else {
      select.value = String(value);
    }
  }

  const picker = filePicker(field, (sheets) => {
    if (sheets.length > 1) throw new Error(`That file holds ${sheets.length} sheets, and one is needed.`);
    set(sheets[0]);
  });
  const element = el("div", { className: "field" }, el("label", { htmlFor: select.id }, field.label), select, picker);
  return { element, get: () => select.value || uploaded, set };
}

/**
 * @param {Field} field
 * @returns {Control<(Sheet | string)[]>}
 */
export function castControl(field) {
  /** @type {(Sheet | string)[]} */
  let members = [];
  const chips = el("div", { className: "chips" });
  const select = el(
    "select",
    { id: newId() },
    el("option", { value: "" }, "Add a ready-made…"),
    readyMadeOptions(field),
  );

  /**
   * @param {Sheet | string} member
   * @param {number} index
   */
  function removeButton(member, index) {
    const name = typeof member === "string" ? member : member.name;
    function onclick() {
      set(members.filter((_, other) => other !== index));
      dispatchInput(chips);
    }
    return el("button", { type: "button", className: "small", "aria-label": `Remove ${name}`, onclick }, `${name} ✕`);
  }

  /** @param {(Sheet | string)[]} values */
  function set(values) {
    members = [...(values ?? [])];
    chips.replaceChildren(...members.map(removeButton));
  }

  select.addEventListener("input", () => {
    if (select.value) set([...members, select.value]);
    select.value = "";
  });
  const picker = filePicker(field, (sheets) => set([...members, ...sheets]));
  const label = el("label", { htmlFor: select.id }, field.label);
  const element = el("div", { className: "field" }, label, chips, select, picker, hint(field));
  return { element, get: () => members, set };
}
