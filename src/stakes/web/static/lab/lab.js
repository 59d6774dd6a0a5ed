// The lab page: asks again whenever anything changes, and keeps the question in the address.
// A slow question waits to be asked. A reader without the key sees only what the address holds.

import { byId, copy, el } from "../dom.js";
import { controls } from "../forms/controls.js";
import { Fields } from "../forms/fields.js";
import { post } from "../net.js";
import { chartWidth, failedAnswer, showAnswer } from "./answer.js";
import * as ruleSets from "./rule_sets.js";
import { search } from "./searching.js";
import { castControl, sheetControl } from "./sheet_fields.js";

controls.cast = castControl;
controls.sheet = sheetControl;

const VIEWS = { exactly: "Exactly", at_least: "At least", at_most: "At most" };
// Stopping a question costs the server a fresh process, so a quick one is left to finish.
const ABORT_AFTER_MS = 500;
const TICKET_AFTER_MS = 150;

/** @type {Record<string, Study>} */
const studies = JSON.parse(byId("lab").dataset.studies);
const readOnly = "reading" in byId("lab").dataset;
const viewFields = new Fields([
  {
    name: "view",
    label: "Show the chance of",
    kind: "choice",
    required: true,
    value: "exactly",
    options: Object.entries(VIEWS).map(([value, label]) => ({ value, label })),
  },
]);
/** @type {Record<string, Question>} */
const lastQuestionByStudy = {};
/** @type {Record<string, Question>} */
const lastRuleSetsByGame = {};
let studyName = "";
let valueFields = new Fields([]);
let comparingFields = new Fields([]);
/**
 * The question as it was opened, which is all that a reader may ask.
 * @type {Question}
 */
let openedQuestion = {};
/**
 * The question that the server is working on.
 * @type {{ studyName: string, controller: AbortController } | null}
 */
let running = null;
/**
 * The way to ask again once the server is free.
 * @type {{ explicit: boolean, studyName: string } | null}
 */
let queued = null;
let editedDuringSearch = false;
let askTimer = 0;

/**
 * @param {string} name
 * @param {string} label
 * @param {boolean} current
 */
function studyButton(name, label, current) {
  const onclick = () => openQuestion(lastQuestionByStudy[name] ?? { study: name });
  return el(
    "button",
    { ariaCurrent: current ? "true" : null, disabled: readOnly, hidden: readOnly && !current, onclick },
    label,
  );
}

function showNavigation() {
  const { game } = studies[studyName];
  const entries = Object.entries(studies);
  const firstOfEachGame = entries.filter(([, study], index) => study.game !== entries[index - 1]?.[1].game);
  const ofThisGame = entries.filter(([, study]) => study.game === game);
  const focusedNav = document.activeElement.closest("nav");
  const gameButtons = firstOfEachGame.map(([name, study]) => studyButton(name, study.heading, study.game === game));
  const questionButtons = ofThisGame.map(([name, study]) => studyButton(name, study.question, name === studyName));
  byId("games").replaceChildren(...gameButtons);
  byId("questions").replaceChildren(...questionButtons);
  byId("questions").hidden = questionButtons.length < 2;
  byId("games").querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
  focusedNav?.querySelector("[aria-current]").focus();
}

/**
 * Returns a study with no form, for a reader, who is not shown the rulebook that a question is about.
 * @param {Question} question
 * @returns {Study}
 */
function rulebookStudy({ rulebook, study }) {
  const slow = !study.endsWith("playtest");
  return { ...studies.dice, fields: [], game: "rulebook", heading: rulebook, summary: "", slow };
}

/** @param {Question} question */
function openQuestion(question) {
  if (readOnly && question.rulebook) studies[question.study] = rulebookStudy(question);
  studyName = Object.hasOwn(studies, question.study) ? question.study : Object.keys(studies)[0];
  const study = studies[studyName];
  byId("every-question").hidden = true;
  byId("lab").hidden = false;
  showNavigation();
  byId("lab").classList.toggle("slow", study.slow);
  byId("lab").dataset.game = study.game;
  byId("summary").textContent = study.summary;

  valueFields = new Fields(study.fields);
  valueFields.set(question.values ?? {});
  byId("values").replaceChildren(valueFields.element);
  // A link's every choice should be in view, or its answer would be a puzzle.
  const setsFoldedField = [...valueFields].some(
    ({ name, field }) => field.extra && String(question.values?.[name] ?? field.value) !== String(field.value),
  );
  if (setsFoldedField) valueFields.element.querySelector("details").open = true;

  comparingFields = new Fields(study.comparing);
  comparingFields.set(question);
  byId("comparing").replaceChildren(comparingFields.element);
  // Rules stay while a designer moves between a game's studies.
  ruleSets.open(study, question.rule_sets ? question : (lastRuleSetsByGame[study.game] ?? {}));
  viewFields.set({ view: question.view in VIEWS ? question.view : "exactly" });
  if (study.slow) showAnswer({ problems: [] });
  openedQuestion = question;
  ask(Boolean(question.ticket));
}

function scheduleAsk() {
  clearTimeout(askTimer);
  askTimer = setTimeout(() => ask(false), 120);
}

/** @param {Question} question */
function putInAddress(question) {
  history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(question))}`);
}

/**
 * Puts a question's ticket in the address before its answer comes, so that a link works meanwhile.
 * @param {Question} question
 */
async function fetchTicket(question) {
  if (readOnly) return;
  const address = location.hash;
  /** @type {{ ticket?: string }} */
  const { ticket } = await post("/lab/ticket", question).catch(() => ({}));
  if (ticket && location.hash === address) putInAddress({ ...question, ticket });
}

/** Lists every question, for someone who has yet to ask one. */
function showQuestions() {
  const entries = Object.entries(studies);
  const sections = [...new Set(entries.map(([, study]) => study.heading))].map((heading) => {
    const own = entries.filter(([, study]) => study.heading === heading);
    const buttons = own.map(([name, { question, summary }]) =>
      el(
        "button",
        { onclick: () => openQuestion({ study: name }) },
        el("b", {}, question),
        el("small", {}, summary.split(/(?<=\.)\s/)[0]),
      ),
    );
    return el("section", { className: "game" }, el("h2", {}, heading), buttons);
  });
  byId("every-question").append(...sections);
  byId("every-question").hidden = false;
}

/**
 * Returns the question that the forms now hold, and keeps it for a return to this study.
 * @returns {Question}
 */
function readQuestion() {
  const question = { study: studyName, values: valueFields.get(), ...comparingFields.get(), ...viewFields.get() };
  lastQuestionByStudy[studyName] = question;
  lastRuleSetsByGame[studies[studyName].game] = ruleSets.all();
  ruleSets.updateHeadings();
  if (readOnly) return { ...openedQuestion, ...viewFields.get() };
  return { ...question, ...ruleSets.inUse(), ...ruleSets.rulebookQuery() };
}

/**
 * Asks the server: one question at a time, and then only the latest.
 * @param {boolean} explicit Whether someone asked for it, which a slow question waits for.
 */
async function ask(explicit) {
  const question = readQuestion();
  const { slow } = studies[studyName];
  putInAddress(question);
  byId("share").textContent = "Copy a link to this";
  // A search goes on while its question is changed, and its answer is then shown faded.
  editedDuringSearch = running?.studyName === studyName && slow && !explicit;
  if (editedDuringSearch) return;
  if (running) {
    const { controller } = running;
    queued = { explicit: explicit || (queued?.explicit && queued.studyName === studyName), studyName };
    setTimeout(() => controller.abort(), ABORT_AFTER_MS);
    return;
  }
  queued = null;
  byId("answer").classList.toggle("stale", slow);
  if (slow && !explicit) return;

  running = { studyName, controller: new AbortController() };
  const { signal } = running.controller;
  const ticketTimer = setTimeout(() => fetchTicket(question), TICKET_AFTER_MS);
  const body = { ...question, width: chartWidth() };
  byId("answer").ariaBusy = String(!slow);
  /** @type {Promise<LabAnswer | null>} */
  const asking = slow ? search(body, signal) : post("/lab/answer", body, null, { signal });
  const answer = await asking.catch(failedAnswer);
  clearTimeout(ticketTimer);
  running = null;
  byId("answer").ariaBusy = "false";
  if (queued) ask(queued.explicit);
  else if (answer) showResult(question, answer);
}

/**
 * @param {Question} question
 * @param {LabAnswer} answer
 */
function showResult(question, answer) {
  if (answer.ticket && !editedDuringSearch) putInAddress({ ...question, ticket: answer.ticket });
  showAnswer(answer);
  if (editedDuringSearch) byId("answer").classList.add("stale");
  if (!readOnly) ruleSets.showRecommended(answer.rule_sets ?? {});
}

function openLink() {
  try {
    openQuestion(location.hash ? JSON.parse(decodeURIComponent(location.hash.slice(1))) : {});
  } catch {
    openQuestion({});
    byId("summary").prepend(el("span", { className: "error" }, "That link was cut short or changed. "));
  }
}

byId("views").append(viewFields.element);
byId("lab").addEventListener("input", scheduleAsk);
byId("question").addEventListener("submit", (event) => event.preventDefault());
byId("compare").addEventListener("click", () => {
  ruleSets.add({}, "", true);
  scheduleAsk();
});
byId("to-answer").addEventListener("click", () => byId("answer").scrollIntoView({ behavior: "smooth" }));
byId("share").addEventListener("click", () => copy(location.href, byId("share")));
byId("search").addEventListener("click", () => {
  clearTimeout(askTimer);
  ask(true);
  byId("answer").scrollIntoView({ behavior: "smooth" });
});
byId("stop").addEventListener("click", () => running?.controller.abort());
addEventListener("hashchange", openLink);
let lastWidth = innerWidth;
addEventListener("resize", () => {
  // A phone's address bar changes the height at every scroll.
  if (innerWidth === lastWidth) return;
  lastWidth = innerWidth;
  if (studyName && !studies[studyName].slow) scheduleAsk();
});
if (readOnly ? location.hash.includes("ticket") : location.hash || location.search) openLink();
else if (!readOnly) showQuestions();
