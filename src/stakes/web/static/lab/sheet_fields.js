// The lab's fields for sheets: ready-mades by name, or sheets from a file, which then travel whole in the link.

import { hint } from "../forms/controls.js";
import { byId, changed, el, newId } from "../dom.js";
import { request } from "../net.js";

const options = (field) => field.options.map(({ value }) => el("option", { value }, value));

function fromFile(field, take) {
  const input = el("input", { type: "file", "aria-label": `${field.label}, from a file` });
  const error = el("p", { className: "error", role: "alert" });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    const url = `/lab/sheets?${new URLSearchParams({ game: byId("lab").dataset.game, filename: file.name })}`;
    error.textContent = "";
    await request(url, { method: "POST", body: file })
      .then(take)
      .catch(({ message }) => (error.textContent = message));
    input.value = "";
    changed(error);
  });
  return el("div", { className: "remarks" }, input, error);
}

export function sheet(field) {
  let own;
  const select = el("select", { id: newId() }, options(field));
  const ownOption = el("option", { value: "" });
  const set = (value) => {
    if (value?.name) {
      own = value;
      select.append(Object.assign(ownOption, { textContent: `${own.name} (from a file)` }));
    }
    select.value = value?.name ? "" : value;
  };
  const file = fromFile(field, (sheets) => {
    if (sheets.length > 1) throw new Error(`That file holds ${sheets.length} sheets, and one is needed.`);
    set(sheets[0]);
  });
  const element = el("div", { className: "field" }, el("label", { htmlFor: select.id }, field.label), select, file);
  return { element, get: () => select.value || own, set };
}

export function cast(field) {
  let members = [];
  const chips = el("div", { className: "chips" });
  const select = el("select", { id: newId() }, el("option", { value: "" }, "Add a ready-made…"), options(field));
  function set(values) {
    members = [...(values ?? [])];
    chips.replaceChildren(
      ...members.map((each, place) =>
        el(
          "button",
          {
            type: "button",
            className: "small",
            "aria-label": `Remove ${each.name ?? each}`,
            onclick() {
              set(members.filter((_, other) => other !== place));
              changed(chips);
            },
          },
          `${each.name ?? each} ✕`,
        ),
      ),
    );
  }
  select.addEventListener("input", () => {
    if (select.value) set([...members, select.value]);
    select.value = "";
  });
  const file = fromFile(field, (sheets) => set([...members, ...sheets]));
  const label = el("label", { htmlFor: select.id }, field.label);
  return {
    element: el("div", { className: "field" }, label, chips, select, file, hint(field)),
    get: () => members,
    set,
  };
}
