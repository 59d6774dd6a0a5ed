// A prompt as a form. It knows no rule: bounds come with the prompt, and previews from the server.

import { el, newId } from "../dom.js";
import { codeOf, messageOf, newKey } from "../net.js";
import { HAS_KEYBOARD, handleEnter } from "./enter_key.js";
import { withFieldLabels } from "./field_labels.js";
import { Fields } from "./fields.js";
import { annotateFields, paragraphs } from "./remarks.js";

const SLOW_SEND_MS = 1500;
const PREVIEW_DELAY_MS = 60;

/**
 * Whether a value is a text or a list with nothing in it.
 * @param {unknown} value
 */
const isEmpty = (value) => value === "" || (Array.isArray(value) && value.length === 0);

/**
 * Returns a choice as one that is made already, and so is not asked. If play takes that option away,
 * the server says why: no other may take its place.
 * @param {Field} field
 * @param {OptionValue | null} value
 * @returns {Field}
 */
function settled(field, value) {
  if (value === null) return { ...field, required: false, options: [] };
  const option = field.options?.find((offered) => offered.value === value) ?? { value, label: String(value) };
  return { ...field, required: true, value, options: [option] };
}

/** @template [Answer=unknown] */
export class Form {
  /** @type {Prompt} */
  prompt;
  /**
   * Values to send beside the prompt's own, such as which post is being edited.
   * @type {Values}
   */
  given;
  /** @type {Unanswered | null} */
  unanswered = null;
  /** Whether this is the box for talk, which stays on the page after it is sent. */
  isTalk = false;

  #handlers;
  #fields;
  /**
   * The values of the card that opened it.
   * @type {Values}
   */
  #cardValues = {};
  /** @type {string[]} */
  #cautions = [];
  #idempotencyKey = newKey();
  #lostAChoice = false;
  /** @type {((answer?: undefined) => void) | null} */
  #stopWaiting = null;
  /** @type {Prompt | null} */
  #pendingPrompt = null;
  #latestPreview = 0;
  #previewTimer = 0;

  #label = el("span");
  #note = el("small");
  #outlook = el("div", { className: "outlook", "aria-live": "polite" });
  #caution = el("p", { className: "warning caution", role: "alert", hidden: true });
  error = el("p", { className: "error", role: "alert" });
  element = el("form", { id: newId(), noValidate: true });
  button = el("button", { className: "send", form: this.element.id }, this.#label, this.#note);
  /** The part that stays in view under a long form. */
  foot = el("div", { className: "foot" }, this.#outlook, this.#caution, this.error);

  /**
   * @param {Prompt} prompt
   * @param {FormHandlers<Answer>} handlers
   */
  constructor(prompt, handlers) {
    this.#handlers = handlers;
    this.#fields = new Fields([], { setting: prompt.setting });
    this.element.append(this.#fields.element);
    this.element.addEventListener("input", () => {
      this.error.textContent = "";
      this.#lostAChoice = false;
      this.#showCautions([]);
      this.preview();
    });
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    const isShort = () => this.prompt.fields.length === 1 || this.isTalk;
    handleEnter(this.element, isShort, () => this.submit());
    this.update(prompt);
  }

  /** @param {Prompt} prompt */
  update(prompt) {
    // The push may be the news of this very move, beside which it would seem to be refused.
    this.#pendingPrompt = prompt;
    if (!this.isSending) this.#applyPendingPrompt();
  }

  #applyPendingPrompt() {
    const prompt = this.#pendingPrompt;
    if (!prompt) return;
    this.#pendingPrompt = null;
    const unchanged = JSON.stringify(prompt) === JSON.stringify(this.prompt);
    this.prompt = { fields: [], ...prompt };
    if (!unchanged) {
      const chosenBefore = this.#chosenValues();
      this.#updateFields();
      const lost = chosenBefore.filter((value) => !this.#chosenValues().includes(value));
      if (lost.length) {
        this.#lostAChoice = true;
        this.error.textContent = `No longer on offer: ${lost.join(", ")}. Look again before you send.`;
      }
      this.#label.textContent = prompt.label;
      this.#note.textContent = prompt.blocked ?? prompt.note ?? "";
      this.#showCautions([]);
      this.button.disabled = Boolean(prompt.blocked);
      this.element.hidden = Boolean(prompt.blocked);
    }
    if (this.element.isConnected) this.preview();
  }

  #updateFields() {
    const card = this.#cardValues;
    const isSettled = (/** @type {Field} */ field) => field.kind === "choice" && field.name in card;
    this.#fields.update(
      this.prompt.fields.map((field) =>
        isSettled(field) ? settled(field, /** @type {OptionValue | null} */ (card[field.name])) : field,
      ),
    );
  }

  /** @param {Values} values */
  set(values) {
    this.#fields.set(values);
  }

  /**
   * Fills the form in from the button that opened it, keeping what has been chosen in it already.
   * @param {Values} values
   */
  prefill(values) {
    const wanted = Object.entries(values).filter(([, value]) => !(this.hasTyping && isEmpty(value)));
    this.#fields.set(Object.fromEntries(wanted), { keepTouched: true });
    // What the button chose needs no second look.
    const chosen = Object.assign({}, values, ...Object.values(values).filter((value) => typeof value === "object"));
    for (const { name, control } of this.#fields) if (name in chosen) control.fold?.();
  }

  /** The values to keep as a draft. A card's form follows its card, so there they are only what was changed. */
  get draft() {
    return this.prompt.place === "card" ? this.#fields.edits() : this.body();
  }

  /**
   * @param {Values} draft
   * @param {Unanswered | null} unanswered
   */
  restore(draft, unanswered) {
    this.set(draft);
    this.#fields.touch(draft);
    if (this.prompt.place === "aside") {
      const asked = new Set(this.prompt.fields.map(({ name }) => name));
      this.given = Object.fromEntries(Object.entries(draft).filter(([name]) => !asked.has(name)));
    }
    if (unanswered) {
      this.unanswered = unanswered;
      this.#idempotencyKey = unanswered.key;
    }
  }

  get isSending() {
    return this.button.ariaBusy === "true";
  }

  get hasCautions() {
    return this.#cautions.length > 0;
  }

  /** Whether the form holds work that would be a pity to lose. */
  get hasTyping() {
    return [...this.#fields].some(({ field, control, touched }) => {
      if (!touched) return false;
      return field.kind === "group" || (["line", "text", "list"].includes(field.kind) && !isEmpty(control.get()));
    });
  }

  /** @param {string[]} cautions */
  #showCautions(cautions) {
    this.#cautions = [...new Set([this.prompt.caution, ...cautions].filter(Boolean))];
    this.#caution.textContent = this.#cautions.join(" ");
    this.#caution.hidden = !this.hasCautions;
  }

  #chosenValues() {
    const choices = [...this.#fields].filter(({ field }) => field.kind.startsWith("choice"));
    return choices.flatMap(({ control }) => control.get() ?? []);
  }

  /**
   * Takes on the values of the card that opened the form. The card's choices are settled, so they are not asked.
   * @param {Values} values
   */
  follow(values) {
    this.#cardValues = values;
    this.#updateFields();
    const changed = this.#fields.follow(values);
    if (changed.length)
      this.error.textContent = `Play has just changed ${changed.map((label) => `“${label}”`).join(" and ")}. Look again.`;
  }

  /** @returns {Values} */
  body(drafting = false) {
    const { move, given } = this.prompt;
    return { ...(move && { move }), ...this.#fields.get(drafting), ...given, ...this.given };
  }

  #bodyToSend() {
    return { ...this.body(), ...this.#fields.defaultTexts() };
  }

  /** Focuses the first text to type. One that need not be typed is not worth bringing up a phone's keyboard for. */
  focus() {
    let part = this.#fields.firstMissing();
    if (!part && HAS_KEYBOARD.matches)
      part = [...this.#fields].find(({ field, control }) => field.otherwise && !control.element.hidden);
    if (["line", "text"].includes(part?.field.kind) && !part.field.step)
      part.control.element.querySelector("input, textarea").focus();
  }

  async submit() {
    if (this.isSending || !this.#checkBeforeSending()) return;
    this.button.ariaBusy = "true";
    this.error.textContent = "";
    this.#latestPreview += 1;
    const slowNotice = el("p", { className: "warning", role: "status" }, "Not through yet. Still trying…");
    const slowTimer = setTimeout(() => {
      this.#outlook.append(slowNotice);
      this.finishIfLanded();
    }, SLOW_SEND_MS);
    try {
      const { answer, body } = await this.#sendOnce();
      clearTimeout(slowTimer);
      await this.#finish(answer, body, false);
    } catch (error) {
      await this.#showRefusal(error);
    } finally {
      clearTimeout(slowTimer);
      slowNotice.remove();
      this.#stopWaiting = null;
      this.button.ariaBusy = "false";
      this.#applyPendingPrompt();
    }
  }

  /** Returns whether the form can be sent, and shows why if it cannot. */
  #checkBeforeSending() {
    const missing = this.#fields.firstMissing();
    if (missing) {
      this.error.textContent = `Still to answer: ${missing.field.label}`;
      missing.control.element.closest("details")?.toggleAttribute("open", true);
      missing.control.element.querySelector("input, textarea, select")?.focus();
      return false;
    }
    if (this.#lostAChoice) {
      this.#lostAChoice = false;
      this.error.textContent =
        "Something that you chose is no longer on offer. Choose again, or tap again to send it as it is.";
      return false;
    }
    return true;
  }

  /**
   * Sends the move, unless an earlier try turns out to have landed.
   * @returns {Promise<{ answer?: Answer, body: Values }>}
   */
  async #sendOnce() {
    if (await this.#hasLanded()) return { body: this.unanswered.body };
    for (const { control } of this.#fields) if (control.ready) await control.ready();
    const body = this.#bodyToSend();
    this.#setUnanswered({ key: this.#idempotencyKey, body });
    const foundLanded = new Promise((resolve) => {
      this.#stopWaiting = resolve;
    });
    const answer = await Promise.race([this.#handlers.send(body, this.#idempotencyKey, this.#cautions), foundLanded]);
    return { answer, body };
  }

  /** @param {unknown} error */
  async #showRefusal(error) {
    const code = codeOf(error);
    if (code) this.#setUnanswered(null);
    if (code === "key_reused") this.#idempotencyKey = newKey();
    this.#outlook.querySelector(".warning")?.remove();
    this.#applyPendingPrompt();
    if (code === "caution") await this.#askToConfirm(messageOf(error));
    else this.error.textContent = withFieldLabels(messageOf(error), this.prompt.fields);
    this.element.querySelector(".remarks .warning")?.scrollIntoView({ block: "center" });
  }

  /**
   * Shows what the server held the move back for. Sending it again then goes ahead.
   * @param {string} refusal
   */
  async #askToConfirm(refusal) {
    const { cautions = [] } = await this.#fetchPreview(this.#bodyToSend());
    this.#showCautions(cautions);
    this.error.textContent = cautions.length
      ? `Nothing is sent yet. Tap ${this.prompt.label} again to go ahead.`
      : refusal;
  }

  /** Finishes a move whose answer was lost, if the table has it. */
  async finishIfLanded() {
    const move = this.unanswered;
    const landed = await this.#hasLanded();
    if (!landed || move !== this.unanswered) return;
    if (this.isSending) this.#stopWaiting?.();
    else await this.#finish(undefined, move.body, true);
  }

  async #hasLanded() {
    if (!this.unanswered) return false;
    return Boolean(await this.#handlers.landed?.(this.unanswered.key).catch(() => false));
  }

  /**
   * @param {Answer | undefined} answer
   * @param {Values} body
   * @param {boolean} late
   */
  #finish(answer, body, late) {
    this.#idempotencyKey = newKey();
    this.#setUnanswered(null);
    this.error.textContent = "";
    return this.#handlers.done?.(answer, body, late);
  }

  /** @param {Unanswered | null} unanswered */
  #setUnanswered(unanswered) {
    this.unanswered = unanswered;
    this.element.dispatchEvent(new Event("draft"));
  }

  /** Asks the server what would come of the move, and shows it. */
  preview() {
    if (!this.prompt.previewed || this.prompt.blocked) return;
    this.#latestPreview += 1;
    const thisPreview = this.#latestPreview;
    if (this.#fields.firstMissing("sheets") || this.#fields.firstMissing("file")) return this.#showPreview({});
    clearTimeout(this.#previewTimer);
    this.#previewTimer = setTimeout(async () => {
      const preview = await this.#fetchPreview(this.body(true));
      if (thisPreview === this.#latestPreview) this.#showPreview(preview);
    }, PREVIEW_DELAY_MS);
  }

  /**
   * @param {Values} body
   * @returns {Promise<Preview>}
   */
  #fetchPreview(body) {
    return this.#handlers.preview(body).catch(() => ({}));
  }

  /** @param {Preview} preview */
  #showPreview(preview) {
    const { lines = [], note, faults = {}, refusal, cautions = [] } = preview;
    // While a choice is still to be made, the preview is of a made-up one.
    const madeUp = Boolean(this.#fields.firstMissing("choice"));
    this.#showCautions(madeUp ? [] : cautions);
    const explained = Object.keys(faults).length > 0 || this.error.textContent;
    const refusals = refusal && !explained ? [withFieldLabels(refusal, this.prompt.fields)] : [];
    if (madeUp) this.#outlook.replaceChildren();
    else this.#outlook.replaceChildren(...paragraphs(lines, "", preview.warnings), ...paragraphs(refusals, "warning"));
    this.#note.textContent = note ?? this.prompt.note ?? "";
    annotateFields(this.#fields, preview);
  }

  /** Returns the whole form's elements, for a dialog or a page of its own. */
  standalone() {
    this.button.classList.add("primary");
    this.foot.append(this.button);
    this.preview();
    const quote = this.prompt.quote && el("blockquote", {}, this.prompt.quote);
    return [quote, this.element, this.foot].filter(Boolean);
  }
}
