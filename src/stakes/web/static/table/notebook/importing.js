// Reads a folder of Markdown notes, as Obsidian keeps them, and sends them as private pages.

import { byId, el } from "../../dom.js";
import { at, newKey, post, upload } from "../../net.js";

const MOST_LETTERS = 200000;
const EMBEDDED = /!\[\[([^\]|#]+)|!\[[^\]]*\]\(<?([^)>]+)/g;
const report = byId("imported");

const plain = (name) => name.trim().normalize().toLowerCase();
const unescaped = (path) => new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get("path");

async function noteOf(file, pictures, trouble) {
  const text = await file.text();
  if (text.includes("\ufffd")) trouble({ message: `“${file.name}” has letters that could not be read. Save it as UTF-8, and import it again.` });
  const named = [...text.matchAll(EMBEDDED)].map(([, wiki, path]) => (wiki ?? unescaped(path)).split("/").at(-1));
  const picture = named.map((name) => pictures.get(plain(name))).find(Boolean);
  return { title: file.name.replace(/\.md$/i, "").slice(0, 200), text, picture_file: picture?.name.slice(0, 200), picture: picture && await upload(picture).catch(trouble) };
}

async function bringIn(chosen) {
  // Obsidian keeps its settings and its bin in folders that start with a dot.
  const files = chosen.filter((file) => !/\/\./.test(file.webkitRelativePath));
  const pictures = new Map(files.filter((file) => file.type.startsWith("image/")).map((file) => [plain(file.name), file]));
  const notes = files.filter((file) => /.\.md$/i.test(file.name));
  const progress = el("p", {}, "There are no Markdown notes there.");
  const trouble = ({ message }) => void report.append(el("p", { className: "warning" }, message));
  let [batch, done] = [[], 0];
  report.replaceChildren(progress);

  async function send() {
    if (batch.length) await post(at("/api/tables", "/moves"), { move: "import_pages", notes: batch }, newKey());
    [batch, done] = [[], done + batch.length];
    progress.textContent = `${done} of ${notes.length} notes are in your notebook.`;
  }

  try {
    for (const file of notes) {
      const note = file.size <= 4 * MOST_LETTERS && await noteOf(file, pictures, trouble);
      if (!note || note.text.length > MOST_LETTERS) trouble({ message: `“${file.name}” is left out: a note can have at most 200,000 letters.` });
      else {
        if (batch.length === 200 || JSON.stringify([batch, note]).length > MOST_LETTERS) await send();
        batch.push(note);
      }
    }
    if (notes.length) await send();
  } catch (error) {
    trouble(error);
  }
}

for (const input of document.querySelectorAll("#importing input")) {
  input.addEventListener("change", () => bringIn([...input.files]).finally(() => (input.value = "")));
}
