// The rulebook editor. The server reads the text as it is typed, and says what to show beside it.

import { show } from "./answer.js";
import { byId, el, once } from "../dom.js";
import { Fields } from "../forms/fields.js";
import { recall, remember } from "../memory.js";
import { go, post, request } from "../net.js";

const [text, examples] = [byId("text"), JSON.parse(byId("editor").dataset.examples)];
const fields = new Fields([]);
let saved = JSON.parse(byId("editor").dataset.saved);
let [faults, title, sheet] = [[], "", {}];
let asking, again, timer;

const draftKey = () => `rulebook-${saved.title}`;
const say = (className) => (words) => Object.assign(byId("status"), { className, textContent: words });
const fail = ({ message }) => say("error")(message);

function mark() {
  const faulty = new Set(faults.map(([line]) => line));
  byId("marks").replaceChildren(
    ...text.value
      .split("\n")
      .map((line, place) => el("div", { className: faulty.has(place + 1) ? "fault" : "" }, line)),
  );
}

function goTo(line) {
  const start = text.value.split("\n", line - 1).join("\n").length + (line > 1);
  text.focus({ preventScroll: true });
  text.setSelectionRange(start, start);
  byId("marks").children[line - 1]?.scrollIntoView({ block: "center" });
}

async function review() {
  if ((again = asking)) return;
  asking = true;
  const found = await post("/rulebooks/review", { text: text.value, sheet }).catch(({ message }) => ({
    problems: [[1, message]],
  }));
  asking = false;
  if (again) return review();
  faults = found.problems;
  mark();
  byId("faults").replaceChildren(
    ...faults.map(([line, cause]) => el("button", { onclick: () => goTo(line) }, `Line ${line}: ${cause}`)),
  );
  if (byId("live").classList.toggle("stale", faults.length > 0)) return;
  title = found.title;
  // Filling it in again would take the caret from someone who is typing in it.
  if (!fields.element.contains(document.activeElement)) {
    fields.update([]); // what was typed may not fit a field that has changed its kind
    fields.update(found.fields);
    fields.set(found.sheet);
  }
  const rows = found.worked_out.map((row) => row.join(" ")).join(" · ");
  byId("worked-out").replaceChildren(
    el("p", {}, rows),
    ...found.objections.map((each) => el("p", { className: "warning" }, each)),
  );
  show(found.odds);
}

function soon() {
  clearTimeout(timer);
  timer = setTimeout(review, 250);
}

function edited() {
  remember(draftKey(), text.value.trim() === saved.text ? null : text.value);
  say("hint")(saved.title && text.value.trim() !== saved.text ? "Not saved yet. This browser keeps the draft." : "");
  byId("forget").hidden = !saved.title;
  mark();
  soon();
}

function startFrom(fresh) {
  const kept = [saved.text, ...Object.values(examples)].some((each) => each.trim() === text.value.trim());
  if (!(kept || confirm("Replace what you have written? It is not saved."))) return;
  [text.value, sheet] = [fresh, {}];
  edited();
}

async function save() {
  const send = (overwrite) => post("/rulebooks/save", { text: text.value, was: saved.text, overwrite });
  const now = await send(false).catch((refusal) => {
    if (refusal.code !== "name_taken" || !confirm(`${refusal.message} Replace it?`)) throw refusal;
    return send(true);
  });
  remember(draftKey(), null);
  saved = now;
  history.replaceState(null, "", `?${new URLSearchParams({ title: saved.title })}`);
  edited();
  say("hint")("Saved. It is on the home page now.");
}

const actions = {
  save,
  async start() {
    const host = recall("name", null) ?? prompt("What should the others call you?");
    if (host !== null)
      await go(
        await post("/t", {
          game: "rulebook",
          name: title || "A table",
          host: host.trim() || "GM",
          rulebook: text.value,
        }),
      );
  },
  async playtest() {
    await save();
    await go({ go: `/lab?${new URLSearchParams({ rulebook: saved.title })}` });
  },
  async keep() {
    el("a", {
      href: URL.createObjectURL(new Blob([text.value], { type: "application/toml" })),
      download: `${title || "rulebook"}.toml`,
    }).click();
  },
  async forget() {
    if (confirm(`Forget “${saved.title}”? Tables that play it keep their own copy.`))
      await go(await post("/rulebooks/forget", { title: saved.title }));
  },
};
const brief = (refusal) =>
  refusal.code === "rulebook" ? { message: "Mend the faults first. Download keeps it as it is." } : refusal;
for (const [id, act] of Object.entries(actions))
  byId(id).addEventListener("click", () => once(byId(id), () => act().catch((it) => fail(brief(it)))));

byId("example").addEventListener("change", ({ target }) => {
  if (target.value === "file") byId("file").click();
  else if (target.value) startFrom(examples[target.value]);
  target.value = "";
});
byId("file").addEventListener("change", async ({ target }) => {
  await request("/rulebooks/text", { method: "POST", body: target.files[0] }).then(
    (file) => startFrom(file.text),
    fail,
  );
  target.value = "";
});
text.addEventListener("input", edited);
byId("sheet").append(fields.element);
byId("sheet").addEventListener("input", () => {
  sheet = { name: "This sheet", ...fields.get() };
  soon();
});
byId("sheet")
  .closest("form")
  .addEventListener("submit", (event) => event.preventDefault());
text.value = recall(draftKey(), null) ?? (saved.text || Object.values(examples)[0]);
edited();
