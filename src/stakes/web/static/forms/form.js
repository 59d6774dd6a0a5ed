// A prompt as a form. It knows no rule: bounds come with the prompt, and previews from the server.

import { el, newId } from "../dom.js";
import { Fields } from "./fields.js";
import { newKey } from "../net.js";

const TYPES_WITH_KEYS = matchMedia("(hover: hover)");

const within = (fields, name) =>
  fields.flatMap((each) => (each.name === name ? each : within(each.fields ?? [], name)));

/** The server names a field as a program would send it. Here it goes by its label. */
function labelled(message, fields) {
  return message.replace(/(^|[.?] )“([^”]+)”/g, (whole, before, path) => {
    let scope = fields;
    const labels = path.split(", ").map((step) => {
      const [field] = within(scope, step);
      scope = field?.fields ?? scope;
      return field?.label ?? (/^item \d+$/.test(step) ? step : null);
    });
    return labels.includes(null) ? whole : `${before}“${labels.filter(Boolean).join(", ")}”`;
  });
}

export class Form {
  #fields;
  #cautions = [];
  #key = newKey();
  #lost = false;
  #stopWaiting;
  #next;
  /** `{ key, body }` of a move that was sent and has had no answer. */
  unanswered = null;
  #previews = 0;
  #timer;
  #label = el("span");
  #note = el("small");
  #outlook = el("div", { className: "outlook", "aria-live": "polite" });
  #caution = el("p", { className: "warning caution", role: "alert", hidden: true });
  #remarks = new Map();
  error = el("p", { className: "error", role: "alert" });
  element = el("form", { id: newId(), noValidate: true });
  button = el("button", { className: "send", form: this.element.id }, this.#label, this.#note);
  /** What stays in view under a long form. */
  foot = el("div", { className: "foot" }, this.#outlook, this.#caution, this.error);

  /** `send(body, key, cautions)`, `foresee(body)` and `landed(key)` ask the server. `done(answer, body)` follows a success. */
  constructor(prompt, { send, foresee, landed, done }) {
    Object.assign(this, { send, foresee, landed, done });
    this.#fields = new Fields([], false, prompt.setting);
    this.element.append(this.#fields.element);
    this.element.addEventListener("input", () => {
      this.error.textContent = "";
      this.#lost = false;
      this.#warn([]);
      this.preview();
    });
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    this.element.addEventListener("keydown", (event) => {
      const sends =
        event.ctrlKey ||
        event.metaKey ||
        ((this.prompt.fields.length === 1 || this.talk) &&
          TYPES_WITH_KEYS.matches &&
          !event.target.value?.includes("\n"));
      // Safari ends an input method's word before the Enter that confirms it, and only 229 tells.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229 || !sends) return;
      if (!event.target.matches("textarea")) return;
      event.preventDefault();
      this.submit();
    });
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !event.target.matches("input")) return;
      // On a chip, Enter chooses it. In a long form, it is more often a slip than a wish to send.
      const chip = event.target.matches("[type=checkbox], [type=radio]");
      if (chip || this.element.querySelector(".list")) event.preventDefault();
      if (chip) event.target.click();
    });
    this.update(prompt);
  }

  update(prompt) {
    // The push may be the news of this very move, beside which it would seem to be refused.
    this.#next = prompt;
    if (!this.sending) this.#catchUp();
  }

  #catchUp() {
    const prompt = this.#next;
    if (!prompt) return;
    this.#next = null;
    const same = this.prompt && JSON.stringify(prompt) === JSON.stringify(this.prompt);
    this.prompt = { fields: [], ...prompt };
    if (!same) {
      const before = this.#chosen();
      this.#fields.update(this.prompt.fields);
      const lost = before.filter((value) => !this.#chosen().includes(value));
      this.#lost ||= lost.length > 0;
      if (lost.length) this.error.textContent = `No longer on offer: ${lost.join(", ")}. Look again before you send.`;
      this.#label.textContent = prompt.label;
      this.#note.textContent = prompt.blocked ?? prompt.note ?? "";
      this.#warn([]);
      this.button.disabled = Boolean(prompt.blocked);
      this.element.hidden = Boolean(prompt.blocked);
    }
    if (this.element.isConnected) this.preview();
  }

  set(values) {
    this.#fields.set(values);
  }

  /** Fills it in from the button that opened it, keeping to what has been chosen in it already. */
  open(values) {
    const chosen = Object.entries(values).filter(([, value]) => !(this.typed && value.length === 0));
    this.#fields.set(Object.fromEntries(chosen), { sparing: true });
    for (const { name, control } of this.#fields) if (name in values) control.fold?.();
  }

  /** What to keep as a draft. A card's form follows its card, so there it is only what was changed. */
  get draft() {
    return this.prompt.place === "card" ? this.#fields.edits() : this.body();
  }

  restore(values, unanswered) {
    this.set(values);
    this.#fields.touch(values);
    const asked = new Set(this.prompt.fields.map(({ name }) => name));
    if (this.prompt.place === "aside")
      this.given = Object.fromEntries(Object.entries(values).filter(([name]) => !asked.has(name)));
    if (unanswered) [this.unanswered, this.#key] = [unanswered, unanswered.key];
  }

  get sending() {
    return this.button.ariaBusy === "true";
  }

  get warns() {
    return this.#cautions.length > 0;
  }

  #warn(cautions) {
    this.#cautions = [...new Set([this.prompt.caution, ...cautions].filter(Boolean))];
    Object.assign(this.#caution, { textContent: this.#cautions.join(" "), hidden: !this.warns });
  }

  #chosen() {
    return [...this.#fields]
      .filter(({ field }) => field.kind.startsWith("choice"))
      .flatMap(({ control }) => control.get() ?? []);
  }

  /** The values of the card that opened it. Its choices are settled, so they are not asked. */
  follow(values) {
    const replaced = this.#fields.follow(values);
    if (replaced.length)
      this.error.textContent = `Play has just changed ${replaced.join(" and ")}. Make your change again.`;
    for (const { name, field, control } of this.#fields) {
      if (field.kind === "choice" && name in values) control.element.classList.add("settled");
    }
  }

  get typed() {
    return [...this.#fields].some(
      ({ field, control, touched }) =>
        touched &&
        (field.kind === "group" || (["line", "text", "list"].includes(field.kind) && control.get().length > 0)),
    );
  }

  body(drafting = false) {
    return {
      ...(this.prompt.move && { move: this.prompt.move }),
      ...this.#fields.get(drafting),
      ...this.prompt.given,
      ...this.given,
    };
  }

  #inFull() {
    return { ...this.body(), ...this.#fields.plainWords() };
  }

  /** Text that need not be typed is not worth bringing up a phone's keyboard for. */
  focus() {
    const invited =
      TYPES_WITH_KEYS.matches &&
      [...this.#fields].find(({ field, control }) => field.otherwise && !control.element.hidden);
    const first = this.#fields.missing() ?? (invited || null);
    if (["line", "text"].includes(first?.field.kind)) first.control.element.querySelector("input, textarea").focus();
  }

  async submit() {
    if (this.sending) return;
    const missing = this.#fields.missing();
    if (missing) {
      this.error.textContent = `Still to answer: ${missing.field.label}`;
      missing.control.element.closest("details")?.toggleAttribute("open", true);
      missing.control.element.querySelector("input, textarea, select")?.focus();
      return;
    }
    if (this.#lost) {
      this.#lost = false;
      this.error.textContent =
        "Something that you chose is no longer on offer. Choose again, or tap again to send it as it is.";
      return;
    }
    this.button.ariaBusy = "true";
    this.error.textContent = "";
    this.#previews++;
    const slow = el("p", { className: "warning", role: "status" }, "Not through yet. Still trying…");
    const telling = setTimeout(() => (this.#outlook.append(slow), this.settle()), 1500);
    try {
      const [answer, body] = await this.#sendOnce();
      clearTimeout(telling);
      await this.#finish(answer, body);
    } catch (refusal) {
      if (refusal.code) this.#await(null);
      if (refusal.code === "key_reused") this.#key = newKey();
      this.#outlook.querySelector(".warning")?.remove();
      this.#catchUp();
      if (refusal.code === "caution") await this.#confirm(refusal);
      else this.error.textContent = labelled(refusal.message, this.prompt.fields);
      this.element.querySelector(".remarks .warning")?.scrollIntoView({ block: "center" });
    } finally {
      clearTimeout(telling);
      slow.remove();
      this.#stopWaiting = null;
      this.button.ariaBusy = "false";
      this.#catchUp();
    }
  }

  /** If an earlier try turns out to have landed, that is all that is done. */
  async #sendOnce() {
    if (await this.#hasLanded()) return [{}, this.unanswered.body];
    for (const { control } of this.#fields) if (control.ready) await control.ready();
    const body = this.#inFull();
    this.#await({ key: this.#key, body });
    const found = new Promise((stop) => (this.#stopWaiting = stop));
    return [await Promise.race([this.send(body, this.#key, this.#cautions), found]), body];
  }

  /** Finishes a move whose answer was lost, if the table has it. */
  async settle() {
    const asked = this.unanswered;
    if (!(await this.#hasLanded()) || asked !== this.unanswered) return;
    if (this.sending) this.#stopWaiting?.({});
    else await this.#finish({ late: true }, asked.body);
  }

  async #hasLanded() {
    return Boolean(this.unanswered && (await this.landed?.(this.unanswered.key).catch(() => false)));
  }

  #finish(answer, body) {
    this.#key = newKey();
    this.#await(null);
    this.error.textContent = "";
    return this.done?.(answer, body);
  }

  #await(unanswered) {
    this.unanswered = unanswered;
    this.element.dispatchEvent(new Event("draft"));
  }

  /** Shows what the server held the move back for. Sending it again then goes ahead. */
  async #confirm(refusal) {
    const { cautions = [] } = await this.foresee(this.#inFull()).catch(() => ({}));
    this.#warn(cautions);
    this.error.textContent = cautions.length
      ? `Nothing is sent yet. Tap ${this.prompt.label} again to go ahead.`
      : refusal.message;
  }

  preview() {
    if (!this.prompt.foreseen || this.prompt.blocked) return;
    const mine = ++this.#previews;
    if (this.#fields.missing("sheets") || this.#fields.missing("file")) return this.#show({});
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const preview = await this.foresee(this.body(true)).catch(() => ({}));
      if (mine === this.#previews) this.#show(preview);
    }, 60);
  }

  #show({ lines = [], note, notes = {}, faults = {}, most = {}, options = {}, refusal, cautions = [] }) {
    // While a choice is still to be made, the preview is of a made-up one.
    const unchosen = Boolean(this.#fields.missing("choice"));
    this.#warn(unchosen ? [] : cautions);
    const paragraph = (className) => (text) =>
      el("p", { className: text.startsWith("Careful") ? "warning" : className }, text);
    const explained = Object.keys(faults).length > 0 || this.error.textContent;
    const said = [
      ...lines.map(paragraph("")),
      ...(refusal && !explained ? [labelled(refusal, this.prompt.fields)] : []).map(paragraph("warning")),
    ];
    this.#outlook.replaceChildren(...(unchosen ? [] : said));
    this.#note.textContent = note ?? this.prompt.note ?? "";
    for (const { name, control } of this.#fields) {
      if (name in most) control.limit(most[name]);
      if (name in options) control.shelf?.stock(options[name]);
      if (!(name in notes)) continue;
      if (!this.#remarks.get(name)?.isConnected) {
        this.#remarks.set(name, control.element.appendChild(el("div", { className: "remarks" })));
      }
      this.#remarks
        .get(name)
        .replaceChildren(
          ...notes[name].split("\n").filter(Boolean).map(paragraph("budget")),
          ...(faults[name] ?? []).map(paragraph("warning")),
        );
    }
  }

  /** The whole form, for a dialog or a page of its own. */
  whole() {
    this.button.classList.add("primary");
    this.foot.append(this.button);
    this.preview();
    return [this.prompt.quote && el("blockquote", {}, this.prompt.quote), this.element, this.foot];
  }
}
