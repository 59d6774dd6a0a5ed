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
  return Object.fromEntries(Object.entries(rules.get()).filter(([name, value]) => value !== usual[name] && value !== null));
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
    const taken = saved.some((each) => each.game === study.game && each.name === named());
    if (taken && named() !== name && !confirm(`Replace the rules saved as “${named()}”?`)) return;
    name = named();
    await keep(named(), changes(set.rules)).then(() => Object.assign(status, { className: "hint", textContent: "Saved." }), fail);
  });
  const start = small("Start a table with these", () => once(start, async () => {
    const host = recall("name", null) ?? prompt("What should the others call you?");
    if (host === null) return;
    const opening = { game: study.game, name: named() || study.heading, host: host.trim() || "GM", rules: changes(set.rules) };
    await post("/t", opening).then(go, fail);
  }));
  const remove = small("Remove", () => {
    sets = sets.filter((each) => each !== set);
    set.element.remove();
    changed(byId("rule-sets"));
  }, { hidden: !sets.length });
  const buttons = el("div", { className: "chips" }, save, start, remove);
  set.element = el("details", { className: "more", open }, el("summary"), set.naming.element, buttons, status, set.rules.element);
  set.element.addEventListener("input", () => (status.textContent = ""));
  sets.push(set);
  byId("rule-sets").append(set.element);
}

async function keep(name, rules) {
  saved = await post("/lab/rules", { game: study.game, name, rules });
  showSaved();
}

function showSaved() {
  const rows = saved.filter(({ game }) => game === study.game).map(({ name, rules }) => el("div", { className: "row" },
    small(`+ ${name}`, () => {
      add(rules, name, true);
      changed(byId("rule-sets"));
    }),
    small("Forget", () => confirm(`Forget “${name}”?`) && keep(name, null), { className: "small quiet", "aria-label": `Forget ${name}` })));
  byId("saved").replaceChildren(...(rows.length ? [el("b", {}, "Saved rules"), ...rows] : []));
}

export function open(opened, { rule_sets = [{}], names = [] }) {
  [study, sets] = [opened, []];
  byId("rule-sets").replaceChildren();
  if (study.rules.length) rule_sets.forEach((values, place) => add(values, names[place]));
  showSaved();
}

/** What is being compared. It also brings each set's heading up to date. */
export function get() {
  const asked = { rule_sets: sets.map(({ rules }) => changes(rules)), names: sets.map(({ naming }) => naming.get().name.trim()) };
  sets.forEach(({ element }, place) => {
    const words = Object.entries(asked.rule_sets[place]).map(([name, value]) => `${name}=${value}`).join(", ");
    element.firstChild.textContent = `${asked.names[place] || "House rules"}: ${words || "as usual"}`;
  });
  byId("compare").hidden = !sets.length || sets.length >= byId("lab").dataset.mostRuns;
  return asked;
}
