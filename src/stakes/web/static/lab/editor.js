// The rulebook editor. The server reads the text as it is typed, and says what to show beside it.

import { byId, el, once, showMessage } from "../dom.js";
import { Fields } from "../forms/fields.js";
import { codeOf, messageOf, navigate, post, postAndNavigate, request } from "../net.js";
import { showAnswer } from "./answer.js";
import { setNames } from "./completing.js";
import * as drafts from "./drafts.js";
import { startTable } from "./new_table.js";

const OLD_DRAFT = "This draft is older than the saved version, which is under Start from…";
const textarea = byId("text");
const statusLine = byId("status");
const sheetFields = new Fields([]);
/** @type {Record<string, string>} */
/** @type {Record<string, string>} */
const examples = { first: byId("editor").dataset.example };
/** @type {SavedRulebook} */
let saved = JSON.parse(byId("editor").dataset.saved);
/** @type {RulebookReview["problems"]} */
let faults = [];
/** @type {RulebookReview["problems"]} */
let warnings = [];
let title = "";
/** @type {Values} */
let sheet = {};
let reviewing = false;
let reviewAgain = false;
let reviewTimer = 0;

const { earlier } = byId("editor").dataset;
const draft = earlier ? undefined : drafts.takeUp(saved.title);
/** The saved text that the writer has seen, which is all that saving may replace unasked. */
let was = draft?.was ?? saved.text;

/**
 * @param {string} className
 * @returns {(problem: [number, string]) => [number, string]}
 */
const marked =
  (className) =>
  ([line]) => [line, className];

function markFaultyLines() {
  const classes = new Map([...warnings.map(marked("doubt")), ...faults.map(marked("fault"))]);
  const lines = textarea.value.split("\n");
  const marks = lines.map((text, index) => el("div", { className: classes.get(index + 1) }, text));
  byId("marks").replaceChildren(...marks);
}

/** @param {number} line */
function goToLine(line) {
  const linesBefore = textarea.value.split("\n", line - 1);
  const start = line > 1 ? linesBefore.join("\n").length + 1 : 0;
  textarea.focus({ preventScroll: true });
  textarea.setSelectionRange(start, start);
  byId("marks").children[line - 1]?.scrollIntoView({ block: "center" });
}

/** @returns {Promise<RulebookReview>} */
async function fetchReview() {
  try {
    return await post("/rulebooks/review", { text: textarea.value, sheet });
  } catch (error) {
    return { problems: [[1, messageOf(error)]] };
  }
}

/** Has the server review the text: one request at a time, and then only the latest. */
async function requestReview() {
  reviewAgain = reviewing;
  if (reviewing) return;
  reviewing = true;
  const review = await fetchReview();
  reviewing = false;
  if (reviewAgain) requestReview();
  else showReview(review);
}

/** @param {RulebookReview} review */
function showReview(review) {
  faults = review.problems;
  warnings = review.warnings ?? [];
  markFaultyLines();
  const buttons = [...faults, ...warnings].map(([line, cause]) =>
    el("button", { className: faults.length ? "" : "doubt", onclick: () => goToLine(line) }, `Line ${line}: ${cause}`),
  );
  byId("faults").replaceChildren(...buttons);
  byId("live").classList.toggle("stale", faults.length > 0);
  if (faults.length) return;
  title = review.title;
  setNames(review.names);
  // Filling it in again would take the caret from someone who is typing in it.
  if (!sheetFields.element.contains(document.activeElement)) {
    sheetFields.update([]); // what was typed may not fit a field that has changed its kind
    sheetFields.update(review.fields);
    sheetFields.set(review.sheet);
  }
  const workedOut = review.worked_out.map((row) => row.join(" ")).join(" · ");
  const objections = review.objections.map((text) => el("p", { className: "warning" }, text));
  byId("worked-out").replaceChildren(el("p", {}, workedOut), ...objections);
  byId("answer").hidden = !review.odds;
  if (review.odds) showAnswer(review.odds);
}

function scheduleReview() {
  clearTimeout(reviewTimer);
  reviewTimer = setTimeout(requestReview, 250);
}

const hasACopy = () => [saved.text, ...Object.values(examples)].some((copy) => copy.trim() === textarea.value.trim());

function onEdit() {
  const unsaved = !hasACopy();
  drafts.keep(unsaved ? { title: saved.title, was, text: textarea.value } : null);
  if (unsaved && was !== saved.text) showMessage(statusLine, "warning", OLD_DRAFT);
  else showMessage(statusLine, "hint", saved.title && unsaved ? "Not saved yet. This browser keeps the draft." : "");
  for (const id of ["forget", "versions", "note"]) byId(id).hidden = !saved.title;
  byId("versions").setAttribute("href", `/rulebooks/versions?${new URLSearchParams({ title: saved.title })}`);
  markFaultyLines();
  scheduleReview();
}

/** @param {string} text */
function replaceText(text) {
  if (!hasACopy() && !confirm("Replace what you have written? It is not saved.")) return;
  textarea.value = text;
  if (text === saved.text) was = text;
  sheet = {};
  onEdit();
}

async function save() {
  /**
   * @param {boolean} overwrite
   * @returns {Promise<SavedRulebook>}
   */
  const send = (overwrite) =>
    post("/rulebooks/save", { text: textarea.value, was, overwrite, note: byId("note").value });
  const rulebook = await send(false).catch((error) => {
    if (codeOf(error) !== "name_taken") throw error;
    if (!confirm(`${messageOf(error)} Save this as the next version?`)) throw new Error("It is not saved.");
    return send(true);
  });
  saved = rulebook;
  was = saved.text;
  byId("note").value = "";
  history.replaceState(history.state, "", `?${new URLSearchParams({ title: saved.title })}`);
  onEdit();
  showMessage(statusLine, "hint", `Saved as version ${saved.version}. It is on the home page.`);
}

async function play() {
  const { title } = await fetchReview(); // the latest review may be of an earlier text
  await startTable("/t", { game: "rulebook", name: title || "A table", rulebook: textarea.value });
}

async function playtest() {
  await save();
  await navigate({ go: `/lab?${new URLSearchParams({ rulebook: saved.title })}` });
}

async function download() {
  const href = URL.createObjectURL(new Blob([textarea.value], { type: "application/toml" }));
  el("a", { href, download: `${title || "rulebook"}.toml` }).click();
}

async function forget() {
  if (!confirm(`Forget “${saved.title}” and all its versions? Tables that play it keep their own copy.`)) return;
  await postAndNavigate("/rulebooks/forget", { title: saved.title });
}

/** @param {unknown} error */
function showFailedAction(error) {
  const hasFaults = codeOf(error) === "rulebook";
  showMessage(statusLine, "error", hasFaults ? "Mend the faults first. Download keeps it as it is." : messageOf(error));
}

for (const [id, action] of Object.entries({ save, start: play, playtest, keep: download, forget })) {
  const button = byId(id);
  button.addEventListener("click", () => once(button, () => action().catch(showFailedAction)));
}

/** @type {Map<string, string>} */
const starts = new Map(saved.text ? [["The saved version", saved.text]] : []);
for (const [, { title, text, at }] of drafts.others())
  starts.set(`A draft${title && ` of ${title}`}, ${new Date(at).toLocaleString()}`, text);
byId("example").append(...[...starts.keys()].map((label) => el("option", {}, label)));

byId("add").addEventListener("change", () => {
  const above = `${textarea.value.trimEnd()}\n\n`;
  textarea.value = `${above}${JSON.parse(byId("editor").dataset.additions)[byId("add").value]}\n`;
  byId("add").value = "";
  onEdit();
  goToLine(above.split("\n").length);
});
byId("example").addEventListener("change", async () => {
  const { value } = byId("example");
  byId("example").value = "";
  if (value === "file") return byId("file").click();
  if (!examples[value]) Object.assign(examples, await request("/rulebooks/examples").catch(showFailedAction));
  const text = starts.get(value) ?? examples[value];
  if (text) replaceText(text);
});
byId("file").addEventListener("change", async () => {
  try {
    /** @type {{ text: string }} */
    const { text } = await request("/rulebooks/text", { method: "POST", body: byId("file").files[0] });
    replaceText(text);
  } catch (error) {
    showMessage(statusLine, "error", messageOf(error));
  }
  byId("file").value = "";
});
textarea.addEventListener("input", onEdit);
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  byId("save").click();
});
byId("sheet").append(sheetFields.element);
byId("sheet").addEventListener("input", () => {
  sheet = { name: "This sheet", ...sheetFields.get() };
  scheduleReview();
});
const sheetForm = byId("sheet").closest("form");
sheetForm.addEventListener("submit", (event) => event.preventDefault());
textarea.value = draft?.text ?? (earlier || saved.text || examples.first);
onEdit();
