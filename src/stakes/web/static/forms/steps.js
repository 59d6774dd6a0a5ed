// A long form as steps, of which one is open at a time.

import { arrange, el, newId } from "../dom.js";

export class Steps {
  #name = newId();
  /** @type {Map<string, HTMLDetailsElement>} */
  #steps = new Map();

  /**
   * Returns an element for each step, which holds that step's controls.
   * @param {Part[]} parts
   */
  holding(parts) {
    const titles = [...new Set(parts.map(({ field }) => field.step))];
    return titles.map((title, index) => {
      if (!this.#steps.has(title)) this.#steps.set(title, this.#build(title, index, titles[index + 1]));
      const controls = parts.filter(({ field }) => field.step === title).map(({ control }) => control.element);
      arrange(this.#steps.get(title).querySelector(".fields"), controls);
      return this.#steps.get(title);
    });
  }

  /**
   * @param {string} title
   * @param {number} index
   * @param {string} [next]
   */
  #build(title, index, next) {
    const onclick = () => {
      for (const [other, step] of this.#steps) step.open = other === next;
      this.#steps.get(next).querySelector("summary").focus();
    };
    return el(
      "details",
      { className: "stage", name: this.#name, open: index === 0 },
      el("summary", {}, `${index + 1}. ${title}`),
      el("div", { className: "fields" }),
      next && el("button", { type: "button", className: "small", onclick }, "Next"),
    );
  }
}
