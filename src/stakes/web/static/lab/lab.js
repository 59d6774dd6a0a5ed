// The lab page: asks again whenever anything changes, and keeps the question in the address.

import { room, show } from "./answer.js";
import { controls } from "../forms/controls.js";
import { byId, copy, el } from "../dom.js";
import { Fields } from "../forms/fields.js";
import { cast, sheet } from "./sheet_fields.js";
import { post } from "../net.js";
import * as ruleSets from "./rule_sets.js";

Object.assign(controls, { cast, sheet });

const studies = JSON.parse(byId("lab").dataset.studies);
const VIEWS = { exactly: "Exactly", at_least: "At least", at_most: "At most" };
const view = new Fields([{
  name: "view",
  label: "Show the chance of",
  kind: "choice",
  required: true,
  value: "exactly",
  options: Object.entries(VIEWS).map(([value, label]) => ({ value, label })),
}]);
// Stopping a question costs the server a fresh process, so a quick one is left to finish.
const GRACE = 500;
const left = {};
let study, values, comparing, asking, again, timer;

function open(question) {
  study = Object.hasOwn(studies, question.study) ? question.study : Object.keys(studies)[0];
  for (const tab of document.querySelectorAll("[data-study]")) tab.ariaCurrent = tab.dataset.study === study || null;
  document.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
  byId("lab").dataset.game = studies[study].game;
  byId("summary").textContent = studies[study].summary;
  values = new Fields(studies[study].fields);
  values.set(question.values ?? {});
  byId("values").replaceChildren(values.element);
  // A link's every choice should be in view, or its answer would be a puzzle.
  const tucked = ({ name, field }) => field.extra && String(question.values?.[name] ?? field.value) !== String(field.value);
  if ([...values].some(tucked)) values.element.querySelector("details").open = true;
  comparing = new Fields(studies[study].comparing);
  comparing.set(question);
  byId("comparing").replaceChildren(comparing.element);
  // Rules stay on the bench while a designer moves between a game's studies.
  ruleSets.open(studies[study], question.rule_sets ? question : left[studies[study].game] ?? {});
  view.set({ view: question.view in VIEWS ? question.view : "exactly" });
  ask();
}

function soon() {
  clearTimeout(timer);
  timer = setTimeout(ask, 120);
}

/** One question at a time, and then only the latest. */
async function ask() {
  left[study] = { study, values: values.get(), ...comparing.get(), ...view.get() };
  left[studies[study].game] = ruleSets.get();
  const question = { ...left[study], ...left[studies[study].game] };
  history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(question))}`);
  byId("share").textContent = "Copy a link to this";
  if ((again = asking)) return void setTimeout((overtaken) => overtaken.abort(), GRACE, asking);
  const { signal } = (asking = new AbortController());
  byId("answer").ariaBusy = "true";
  const answer = await post("/lab/answer", { ...question, width: room() }, null, { signal })
    .catch(({ message }) => ({ problems: [message] }));
  asking = null;
  if (again) return ask();
  byId("answer").ariaBusy = "false";
  show(answer);
}

function openLink() {
  try {
    open(location.hash ? JSON.parse(decodeURIComponent(location.hash.slice(1))) : {});
  } catch {
    open({});
    byId("summary").prepend(el("span", { className: "error" }, "That link was cut short or changed. "));
  }
}

byId("views").append(view.element);
byId("lab").addEventListener("input", soon);
byId("question").addEventListener("submit", (event) => event.preventDefault());
byId("compare").addEventListener("click", () => {
  ruleSets.add({}, "", true);
  soon();
});
byId("to-answer").addEventListener("click", () => byId("answer").scrollIntoView({ behavior: "smooth" }));
byId("share").addEventListener("click", () => copy(location.href, byId("share")));
for (const tab of document.querySelectorAll("[data-study]")) {
  tab.addEventListener("click", () => open(left[tab.dataset.study] ?? { study: tab.dataset.study }));
}
addEventListener("hashchange", openLink);
// A phone's address bar changes the height at every scroll.
let drawnFor = innerWidth;
addEventListener("resize", () => drawnFor !== (drawnFor = innerWidth) && soon());
openLink();
