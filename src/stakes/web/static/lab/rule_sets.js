// The lab's sets of house rules: those being compared, and those saved on the server.

import { byId, changed, el, once } from "../dom.js";
import { Fields } from "../forms/fields.js";
import { recall } from "../memory.js";
import { go, post } from "../net.js";

const NAME = { name: "name", label: "A name for these rules", kind: "line" };
const small = (label, onclick, more) => el("button", { type: "button", className: "small", onclick, ...more }, label);
let saved = JSON.parse(byId("lab").dataset.saved);
let study;
let sets = [];

function changes(rules) {
  const usual = Object.fromEntries(study.rules.map(({ name, value }) => [name, value ?? null]));
  return Object.fromEntries(
    Object.entries(rules.get()).filter(([name, value]) => value !== usual[name] && value !== null),
  );
}

export function add(values = {}, name = "", open = false) {
  const set = { rules: new Fields(study.rules, true), naming: new Fields([NAME]) };
  const named = () => set.naming.get().name.trim();
  const status = el("p", { role: "status" });
  const fail = ({ message }) => Object.assign(status, { className: "error", textContent: message });
  set.rules.set(values);
  set.naming.set({ name });
  const save = small("Save", async () => {
    if (!named()) return fail({ message: "Give these rules a name first." });
    const overwrite = (refusal) => {
      if (refusal.code !== "name_taken" || !confirm(`${refusal.message} Replace them?`)) throw refusal;
      return keep(named(), changes(set.rules), "?overwrite=true");
    };
    await keep(named(), changes(set.rules))
      .catch(overwrite)
      .then(() => Object.assign(status, { className: "hint", textContent: "Saved." }), fail);
  });
  const start = small("Start a table with these", () =>
    once(start, () => startTable(named(), changes(set.rules)).catch(fail)),
  );
  const remove = small(
    "Remove",
    () => {
      sets = sets.filter((each) => each !== set);
      set.element.remove();
      changed(byId("rule-sets"));
    },
    { hidden: !sets.length },
  );
  const buttons = el("div", { className: "chips" }, study.game !== "rulebook" && save, start, remove);
  set.element = el(
    "details",
    { className: "more", open },
    el("summary"),
    set.naming.element,
    buttons,
    status,
    set.rules.element,
  );
  set.element.addEventListener("input", () => (status.textContent = ""));
  sets.push(set);
  byId("rule-sets").append(set.element);
}

/** The saved rulebook that the open question is about, if any. */
export const rulebook = () =>
  study.game === "rulebook" ? { rulebook: new URLSearchParams(location.search).get("rulebook") } : {};

async function startTable(name, rules) {
  const host = recall("name", null) ?? prompt("What should the others call you?");
  if (host !== null)
    await go(
      await post(`/t?${new URLSearchParams(rulebook())}`, {
        game: study.game,
        name: name || study.heading,
        host: host.trim() || "GM",
        rules,
      }),
    );
}

/** Buttons for the changes that an answer recommends, on top of the rules that it was asked about. */
export function offer(recommended) {
  const fail = ({ message }) => byId("problems").replaceChildren(el("p", { className: "error" }, message));
  const [before] = asked().rule_sets;
  byId("recommended").replaceChildren(
    ...Object.entries(recommended).map(([name, rules]) =>
      small(`Start a table with ${name}`, ({ target }) =>
        once(target, () => startTable("", { ...before, ...rules }).catch(fail)),
      ),
    ),
  );
}

async function keep(name, rules, query = "") {
  saved = await post(`/lab/rules${query}`, { game: study.game, name, rules });
  showSaved();
}

function showSaved() {
  const adding = (name, rules) =>
    small(`+ ${name}`, () => {
      if (study.alone || sets.length >= byId("lab").dataset.mostRuns)
        sets.splice(study.alone ? 0 : -1).forEach((each) => each.element.remove());
      add(rules, name, !study.alone);
      changed(byId("rule-sets"));
    });
  const named = Object.entries(study.named).map(([name, rules]) => adding(name, rules));
  const rows = saved
    .filter(({ game }) => game === study.game)
    .map(({ name, rules }) =>
      el(
        "div",
        { className: "row" },
        adding(name, rules),
        small("Forget", () => confirm(`Forget “${name}”?`) && keep(name, null), {
          className: "small quiet",
          "aria-label": `Forget ${name}`,
        }),
      ),
    );
  byId("saved").replaceChildren(
    ...(named.length ? [el("div", { className: "chips" }, named)] : []),
    ...(rows.length ? [el("b", {}, "Saved rules"), ...rows] : []),
  );
}

export function open(opened, { rule_sets = [{}], names = [] }) {
  [study, sets] = [opened, []];
  byId("rule-sets").replaceChildren();
  if (study.rules.length) rule_sets.forEach((values, place) => add(values, names[place]));
  // A search starts from one set. The others stay on the bench for the next question.
  if (study.alone) for (const { element } of sets.slice(1)) element.hidden = true;
  showSaved();
}

export function asked() {
  const { rule_sets, names } = get();
  return study.alone ? { rule_sets: rule_sets.slice(0, 1), names: names.slice(0, 1) } : { rule_sets, names };
}

/** What is on the bench. It also brings each set's heading up to date. */
export function get() {
  const bench = {
    rule_sets: sets.map(({ rules }) => changes(rules)),
    names: sets.map(({ naming }) => naming.get().name.trim()),
  };
  sets.forEach(({ element }, place) => {
    const words = Object.entries(bench.rule_sets[place])
      .map(([name, value]) => `${name}=${value}`)
      .join(", ");
    element.firstChild.textContent = `${bench.names[place] || "House rules"}: ${words || "as usual"}`;
  });
  byId("compare").hidden = !sets.length || study.alone || sets.length >= byId("lab").dataset.mostRuns;
  return bench;
}
