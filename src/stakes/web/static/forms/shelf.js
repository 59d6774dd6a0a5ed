// Things to start a list's item or a group from, such as ready-made traits. A preview stocks it.

import { changed, el } from "../dom.js";

/** `take(values)` is given all the parts of the one that is chosen. */
export function shelfFor(field, take) {
  const element = el("div", { className: "shelf", hidden: true });
  const label = field.label ? `From the shelf, for ${field.label}` : null;
  const button = el(
    "button",
    {
      type: "button",
      className: "small primary",
      hidden: true,
      "aria-label": label,
      onclick: () => show(element.hidden),
    },
    "From the shelf…",
  );
  let stocked;

  function show(shown) {
    element.hidden = !shown;
    button.ariaExpanded = String(shown);
    if (shown) element.children[1]?.scrollIntoView({ block: "center" });
  }

  function choose(values) {
    show(false);
    button.focus({ preventScroll: true });
    take(values);
    changed(element);
  }

  function stock(options) {
    if (stocked === (stocked = JSON.stringify(options))) return;
    button.hidden = false;
    element.replaceChildren(
      ...options.map(({ label, note, sets }) =>
        el("button", { type: "button", onclick: () => choose(sets) }, el("span", {}, label), el("small", {}, note)),
      ),
    );
  }

  return { button, element, stock };
}
