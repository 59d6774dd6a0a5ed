// Reads a folder of Markdown notes, as Obsidian keeps them, and sends them as private pages.

import { byId, el } from "../../dom.js";
import { messageOf, newKey, post, request, tableUrl, uploadPicture } from "../../net.js";

/** @typedef {{ path: string, file: File }} VaultFile */
/** @typedef {{ path: string, text: string }} Note */
/** @typedef {{ path: string, picture?: string }} LinkTarget */
/** @typedef {{ move: string, notes: Note[], files: LinkTarget[] }} ImportMove */

const MOST_LETTERS = 200000;
const MOST_NOTES_PER_MOVE = 200;
const TOO_LONG = "A note can have at most 200,000 letters.";
const NOTE = /\.(md|markdown|txt)$/i;
const PICTURE = /\.(jpe?g|png|gif|webp|bmp|tiff?|avif|hei[cf])$/i;

/** The progress of one import, and the list of what did not come in. */
class Report {
  progress = el("p", {}, "Reading…");
  #leftOut = el("ul", { className: "roster", tabIndex: 0, "aria-label": "What did not come in" });

  constructor() {
    byId("imported").replaceChildren(this.progress, this.#leftOut);
  }

  /** @param {string} reason */
  leaveOut(reason) {
    this.#leftOut.append(el("li", {}, reason));
  }

  /** @param {string} summary */
  finish(summary) {
    this.progress.textContent = summary;
    if (this.#leftOut.children.length)
      this.#leftOut.before(el("p", { className: "warning" }, "These did not come in:"));
    else this.#leftOut.remove();
  }
}

/** @param {string} text */
const normalized = (text) => text.normalize().toLowerCase();

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} path */
const nameOf = (path) => normalized(path.split("/").at(-1).replace(NOTE, ""));

/** @param {string} text */
const linesOf = (text) => text.split("\n").filter(Boolean);

/**
 * Returns a test of whether these notes might link to a file. The server decides where each link leads.
 * @param {Note[]} notes
 * @returns {(file: { path: string }) => boolean}
 */
function mentionedIn(notes) {
  const text = normalized(notes.map((note) => `${note.path} ${note.text}`).join("\n"));
  // Unlike decodeURIComponent, URLSearchParams takes a faulty escape without throwing.
  const unescaped = text.replace(/(%[\da-f]{2})+/g, (escaped) => new URLSearchParams(`x=${escaped}`).get("x"));
  const searched = text + normalized(unescaped);
  return ({ path }) => searched.includes(nameOf(path));
}

/**
 * Returns a file's text. The server decodes one that is not UTF-8.
 * @param {File} file
 */
async function textOf(file) {
  if (file.size > 4 * MOST_LETTERS) throw new Error(TOO_LONG);
  let text = await file.text();
  if (/[\0\ufffd]/.test(text)) text = await request(tableUrl("/t", "/notebook/text"), { method: "POST", body: file });
  if (text.length > MOST_LETTERS) throw new Error(TOO_LONG);
  return text;
}

/**
 * @param {VaultFile[]} files
 * @param {Report} report
 */
async function readNotes(files, report) {
  const notes = [];
  for (const { path, file } of files) {
    try {
      notes.push({ path, text: await textOf(file) });
    } catch (error) {
      report.leaveOut(`${path}: ${messageOf(error)}`);
    }
  }
  return notes;
}

/**
 * Uploads the pictures that the notes mention. Returns every file's path, with its picture's id if it has one.
 * @param {VaultFile[]} files
 * @param {Note[]} notes
 * @param {Report} report
 */
async function uploadPictures(files, notes, report) {
  const isMentioned = mentionedIn(notes);
  const targets = [];
  for (const { path, file } of files) {
    report.progress.textContent = `Sending ${path}…`;
    let picture = "";
    try {
      if (!PICTURE.test(path))
        throw new Error("It is neither a Markdown note nor a kind of picture that Stakes can show.");
      if (!isMentioned({ path })) throw new Error("No note shows it.");
      picture = await uploadPicture(file);
    } catch (error) {
      report.leaveOut(`${path}: ${messageOf(error)}`);
    }
    targets.push({ path, picture });
  }
  return targets;
}

/**
 * Returns the moves that bring the notes in, each small enough for the server.
 * @param {Note[]} notes
 * @param {LinkTarget[]} targets
 * @returns {ImportMove[]}
 */
function movesFor(notes, targets) {
  /** @type {Note[][]} */
  const batches = [];
  for (const note of notes) {
    const last = batches.at(-1);
    const fits = last && last.length < MOST_NOTES_PER_MOVE && JSON.stringify([last, note]).length < MOST_LETTERS;
    if (fits) last.push(note);
    else batches.push([note]);
  }
  return batches.map((batch) => ({ move: "import_pages", notes: batch, files: targets.filter(mentionedIn(batch)) }));
}

/**
 * Returns the titles of the pages that the moves would change, and the paths of the pictures that they would show.
 * @param {ImportMove[]} moves
 * @param {Report} report
 */
async function previewMoves(moves, report) {
  const changedTitles = [];
  const shownPictures = new Set();
  for (const move of moves) {
    /** @type {Preview} */
    const { lines = [], notes = {}, refusal } = await post(tableUrl("/api/tables", "/preview"), move);
    if (refusal) throw new Error(refusal);
    for (const line of lines) report.leaveOut(line);
    changedTitles.push(...linesOf(notes.changed));
    for (const path of linesOf(notes.placed)) shownPictures.add(path);
  }
  return { changedTitles, shownPictures };
}

/**
 * @param {string[]} titles
 * @param {Report} report
 * @returns {Promise<boolean>}
 */
function askToUpdate(titles, report) {
  return new Promise((resolve) => {
    const update = el("button", { className: "small", onclick: () => resolve(true) }, "Update");
    const keepBoth = el("button", { className: "small", onclick: () => resolve(false) }, "Keep both");
    const listed = titles.slice(0, 8).join(", ") + (titles.length > 8 ? " and more" : "");
    const question = `${counted(titles.length, "page")} of yours came from notes that have since changed: ${listed}. `;
    report.progress.replaceChildren(question, update, " ", keepBoth);
  });
}

/**
 * Sends the notes. Returns how many came in and, if all did, how many pictures they show.
 * @param {Note[]} notes
 * @param {LinkTarget[]} targets
 * @param {Report} report
 */
async function sendNotes(notes, targets, report) {
  const moves = movesFor(notes, targets);
  let sent = 0;
  try {
    const { changedTitles, shownPictures } = await previewMoves(moves, report);
    for (const { path, picture } of targets) {
      if (picture && !shownPictures.has(path)) report.leaveOut(`${path}: No note shows it.`);
    }
    const update = changedTitles.length > 0 && (await askToUpdate(changedTitles, report));
    for (const move of moves) {
      report.progress.textContent = `${sent} of ${notes.length} notes…`;
      await post(tableUrl("/api/tables", "/moves"), { ...move, update }, newKey());
      sent += move.notes.length;
    }
    return { sent, pictures: shownPictures.size };
  } catch (error) {
    for (const { path } of notes.slice(sent)) report.leaveOut(`${path}: ${messageOf(error)}`);
    return { sent, pictures: 0 };
  }
}

/** @param {File[]} chosen */
async function importVault(chosen) {
  const files = chosen.map((file) => ({ file, path: file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name }));
  // Obsidian keeps its settings and its bin in folders that start with a dot.
  const vault = files.filter(({ path }) => !/(^|\/)\./.test(path));
  const noteFiles = vault.filter(({ path }) => NOTE.test(path));
  const otherFiles = vault.filter(({ path }) => !NOTE.test(path));
  const report = new Report();

  const notes = await readNotes(noteFiles, report);
  const attachments = await uploadPictures(otherFiles, notes, report);
  const targets = [...notes.map(({ path }) => ({ path })), ...attachments];
  const { sent, pictures } = await sendNotes(notes, targets, report);

  const withPictures = pictures ? `, with ${counted(pictures, "picture")}` : "";
  if (noteFiles.length) report.finish(`${sent} of ${noteFiles.length} notes are in your notebook${withPictures}.`);
  else report.finish("There are no Markdown notes there.");
}

for (const input of document.querySelectorAll("#importing input")) {
  input.addEventListener("change", async () => {
    try {
      await importVault([...input.files]);
    } finally {
      input.value = "";
    }
  });
}
