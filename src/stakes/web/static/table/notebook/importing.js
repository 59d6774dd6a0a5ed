// Reads a folder of Markdown notes, as Obsidian keeps them, and sends them as private pages.

import { byId, el } from "../../dom.js";
import { at, newKey, post, request, upload } from "../../net.js";

const MOST_LETTERS = 200000;
const NOTE = /\.(md|markdown|txt)$/i;
const PICTURE = /\.(jpe?g|png|gif|webp|bmp|tiff?|avif|hei[cf])$/i;
const report = byId("imported");

const plain = (text) => text.normalize().toLowerCase();
const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;
const nameOf = (path) => plain(path.split("/").at(-1).replace(NOTE, ""));

/** Says whether these texts might link to a file. The server decides where each link leads. */
function mentions(notes) {
  const text = plain(notes.map((note) => `${note.path} ${note.text}`).join("\n"));
  const all = text + plain(text.replace(/(%[\da-f]{2})+/g, (escaped) => new URLSearchParams(`x=${escaped}`).get("x")));
  return ({ path }) => all.includes(nameOf(path));
}

async function textOf(file) {
  if (file.size > 4 * MOST_LETTERS) throw new Error("A note can have at most 200,000 letters.");
  const text = await file.text();
  const whole = /[\0\ufffd]/.test(text)
    ? await request(at("/t", "/notebook/text"), { method: "POST", body: file })
    : text;
  if (whole.length > MOST_LETTERS) throw new Error("A note can have at most 200,000 letters.");
  return whole;
}

function batchesOf(notes, files) {
  const batches = [];
  for (const note of notes) {
    const last = batches.at(-1);
    if (last?.length < 200 && JSON.stringify([last, note]).length < MOST_LETTERS) last.push(note);
    else batches.push([note]);
  }
  return batches.map((batch) => ({ move: "import_pages", notes: batch, files: files.filter(mentions(batch)) }));
}

function askToUpdate(titles, progress) {
  return new Promise((answer) => {
    const choice = (label, update) => el("button", { className: "small", onclick: () => answer(update) }, label);
    const named = titles.slice(0, 8).join(", ") + (titles.length > 8 ? " and more" : "");
    progress.replaceChildren(
      `${counted(titles.length, "page")} of yours came from notes that have since changed: ${named}. `,
      choice("Update", true),
      " ",
      choice("Keep both", false),
    );
  });
}

async function bringIn(chosen) {
  // Obsidian keeps its settings and its bin in folders that start with a dot.
  const vault = chosen
    .map((file) => ({ file, path: file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name }))
    .filter(({ path }) => !/(^|\/)\./.test(path));
  const [progress, leftOut] = [
    el("p", {}, "Reading…"),
    el("ul", { className: "roster", tabIndex: 0, "aria-label": "What did not come in" }),
  ];
  const leave = (words) => leftOut.append(el("li", {}, words));
  const refused =
    ({ path }) =>
    ({ message }) =>
      void leave(`${path}: ${message}`);
  report.replaceChildren(progress, leftOut);

  const notes = [];
  for (const entry of vault.filter(({ path }) => NOTE.test(path))) {
    const text = await textOf(entry.file).catch(refused(entry));
    if (text !== undefined) notes.push({ path: entry.path, text });
  }
  const [isUsed, files] = [mentions(notes), notes.map(({ path }) => ({ path }))];
  for (const entry of vault.filter(({ path }) => !NOTE.test(path))) {
    progress.textContent = `Sending ${entry.path}…`;
    if (!PICTURE.test(entry.path))
      leave(`${entry.path}: It is neither a Markdown note nor a kind of picture that Stakes can show.`);
    else if (!isUsed(entry)) leave(`${entry.path}: No note shows it.`);
    const picture = PICTURE.test(entry.path) && isUsed(entry) && (await upload(entry.file).catch(refused(entry)));
    files.push({ path: entry.path, picture: picture || "" });
  }

  const [moves, changed, placed] = [batchesOf(notes, files), [], new Set()];
  let done = 0;
  try {
    for (const move of moves) {
      const { lines = [], notes: found = {}, refusal } = await post(at("/api/tables", "/preview"), move);
      if (refusal) throw new Error(refusal);
      lines.forEach(leave);
      changed.push(...found.changed.split("\n").filter(Boolean));
      for (const path of found.placed.split("\n").filter(Boolean)) placed.add(path);
    }
    for (const { path, picture } of files) if (picture && !placed.has(path)) leave(`${path}: No note shows it.`);
    const update = changed.length > 0 && (await askToUpdate(changed, progress));
    for (const move of moves) {
      progress.textContent = `${done} of ${notes.length} notes…`;
      await post(at("/api/tables", "/moves"), { ...move, update }, newKey());
      done += move.notes.length;
    }
  } catch ({ message }) {
    for (const note of notes.slice(done)) refused(note)({ message });
  }
  const pictures = placed.size && done === notes.length ? `, with ${counted(placed.size, "picture")}` : "";
  progress.textContent = vault.some(({ path }) => NOTE.test(path))
    ? `${done} of ${vault.filter(({ path }) => NOTE.test(path)).length} notes are in your notebook${pictures}.`
    : "There are no Markdown notes there.";
  if (leftOut.children.length) leftOut.before(el("p", { className: "warning" }, "These did not come in:"));
  else leftOut.remove();
}

for (const input of document.querySelectorAll("#importing input")) {
  input.addEventListener("change", () => bringIn([...input.files]).finally(() => (input.value = "")));
}
