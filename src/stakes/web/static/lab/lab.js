// The lab page: asks again whenever anything changes, and keeps the question in the address.
// A slow question waits to be asked. A reader without the key sees only what the address holds.

import { room, show } from "./answer.js";
import { controls } from "../forms/controls.js";
import { byId, copy, el } from "../dom.js";
import { Fields } from "../forms/fields.js";
import { cast, sheet } from "./sheet_fields.js";
import { post } from "../net.js";
import * as ruleSets from "./rule_sets.js";
import { search } from "./searching.js";

Object.assign(controls, { cast, sheet });

const studies = JSON.parse(byId("lab").dataset.studies);
const VIEWS = { exactly: "Exactly", at_least: "At least", at_most: "At most" };
const view = new Fields([
  {
    name: "view",
    label: "Show the chance of",
    kind: "choice",
    required: true,
    value: "exactly",
    options: Object.entries(VIEWS).map(([value, label]) => ({ value, label })),
  },
]);
// Stopping a question costs the server a fresh process, so a quick one is left to finish.
const GRACE = 500;
const reading = "reading" in byId("lab").dataset;
const left = {};
let study, values, comparing, asking, again, timer, linked, changed;

function showChoices() {
  const { game } = studies[study];
  const button = (name, label, current) =>
    el(
      "button",
      {
        ariaCurrent: current || null,
        disabled: reading,
        hidden: reading && !current,
        onclick: () => open(left[name] ?? { study: name }),
      },
      label,
    );
  const firsts = Object.entries(studies).filter(([, it], n, all) => it.game !== all[n - 1]?.[1].game);
  const questions = Object.entries(studies).filter(([, it]) => it.game === game);
  const within = document.activeElement.closest("nav");
  byId("games").replaceChildren(...firsts.map(([name, it]) => button(name, it.heading, it.game === game)));
  byId("questions").replaceChildren(...questions.map(([name, it]) => button(name, it.question, name === study)));
  byId("questions").hidden = questions.length < 2;
  byId("games").querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
  within?.querySelector("[aria-current]").focus();
}

function open(question) {
  // A reader is not shown the rulebook, so its questions have no form.
  if (reading && question.rulebook)
    studies[question.study] = {
      ...studies.dice,
      fields: [],
      game: "rulebook",
      heading: question.rulebook,
      summary: "",
      slow: !question.study.endsWith("playtest"),
    };
  study = Object.hasOwn(studies, question.study) ? question.study : Object.keys(studies)[0];
  showChoices();
  byId("lab").classList.toggle("slow", studies[study].slow);
  byId("lab").dataset.game = studies[study].game;
  byId("summary").textContent = studies[study].summary;
  values = new Fields(studies[study].fields);
  values.set(question.values ?? {});
  byId("values").replaceChildren(values.element);
  // A link's every choice should be in view, or its answer would be a puzzle.
  const tucked = ({ name, field }) =>
    field.extra && String(question.values?.[name] ?? field.value) !== String(field.value);
  if ([...values].some(tucked)) values.element.querySelector("details").open = true;
  comparing = new Fields(studies[study].comparing);
  comparing.set(question);
  byId("comparing").replaceChildren(comparing.element);
  // Rules stay on the bench while a designer moves between a game's studies.
  ruleSets.open(studies[study], question.rule_sets ? question : (left[studies[study].game] ?? {}));
  view.set({ view: question.view in VIEWS ? question.view : "exactly" });
  if (studies[study].slow) show({ problems: [] });
  linked = question;
  ask(Boolean(question.ticket));
}

function soon() {
  clearTimeout(timer);
  timer = setTimeout(ask, 120);
}

const address = (question) => history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(question))}`);

/** One question at a time, and then only the latest. */
async function ask(told = false) {
  left[study] = { study, values: values.get(), ...comparing.get(), ...view.get() };
  left[studies[study].game] = ruleSets.get();
  const question = reading
    ? { ...linked, ...view.get() }
    : { ...left[study], ...ruleSets.asked(), ...ruleSets.rulebook() };
  const { slow } = studies[study];
  address(question);
  byId("share").textContent = "Copy a link to this";
  // A search goes on while its question is changed, and its answer is then shown faded.
  if ((changed = asking?.study === study && slow && !told)) return;
  again = asking && { told };
  if (asking) return void setTimeout((overtaken) => overtaken.abort(), GRACE, asking);
  byId("answer").classList.toggle("stale", slow);
  if (slow && !told) return;
  const { signal } = (asking = Object.assign(new AbortController(), { study }));
  const sized = { ...question, width: room() };
  byId("answer").ariaBusy = String(!slow);
  const answer = await (slow ? search(sized, signal) : post("/lab/answer", sized, null, { signal })).catch(
    ({ message }) => ({ problems: [message] }),
  );
  asking = null;
  byId("answer").ariaBusy = "false";
  if (again) return ask(again.told);
  if (!answer) return;
  if (answer.ticket && !changed) address({ ...question, ticket: answer.ticket });
  show(answer);
  if (changed) byId("answer").classList.add("stale");
  if (!reading) ruleSets.offer(answer.rule_sets ?? {});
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
byId("search").addEventListener("click", () => {
  clearTimeout(timer);
  ask(true);
  byId("answer").scrollIntoView({ behavior: "smooth" });
});
byId("stop").addEventListener("click", () => asking?.abort());
addEventListener("hashchange", openLink);
// A phone's address bar changes the height at every scroll.
let drawnFor = innerWidth;
addEventListener("resize", () => drawnFor !== (drawnFor = innerWidth) && !studies[study].slow && soon());
byId("lab").hidden = reading && !location.hash.includes("ticket");
if (!byId("lab").hidden) openLink();
