// Things to start a list's item or a group from, such as ready-made traits. A preview stocks it.

import { dispatchInput, el } from "../dom.js";

/**
 * @param {Field} field
 * @param {(values: Values) => void} onChoose Given all the parts of the thing that is chosen.
 */
export function shelfFor(field, onChoose) {
  const element = el("div", { className: "shelf", hidden: true });
  const label = field.label ? `From the shelf, for ${field.label}` : null;
  const button = el(
    "button",
    { type: "button", className: "small primary", hidden: true, "aria-label": label },
    "From the shelf…",
  );
  button.onclick = () => setOpen(Boolean(element.hidden));
  let stockJson = "";

  /** @param {boolean} open */
  function setOpen(open) {
    element.hidden = !open;
    button.ariaExpanded = String(open);
    if (open) element.children[1]?.scrollIntoView({ block: "center" });
  }

  /** @param {FieldOption} option */
  function buttonFor({ label, note, sets }) {
    function onclick() {
      setOpen(false);
      button.focus({ preventScroll: true });
      onChoose(sets);
      dispatchInput(element);
    }
    return el("button", { type: "button", onclick }, el("span", {}, label), el("small", {}, note));
  }

  /** @param {FieldOption[]} options */
  function stock(options) {
    const json = JSON.stringify(options);
    if (json === stockJson) return;
    stockJson = json;
    button.hidden = false;
    element.replaceChildren(...options.map(buttonFor));
  }

  return { button, element, stock };
}
