// Shows what the lab found: findings, figures, charts and notes.

import { hint } from "../forms/controls.js";
import { byId, el, parse } from "../dom.js";

const downloads = [];

/** The width that charts are drawn for. */
export const room = () => Math.max(280, Math.min(1600, byId("pictures").clientWidth));

function download(title, ending, type, content, label = `Download ${ending.toUpperCase()}`) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  downloads.push(href);
  return el("a", { href, download: `${title}.${ending}` }, label);
}

function tableOf(head, rows) {
  const row = ([name, ...cells]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, name),
      cells.map((cell) => el("td", { className: cell.length > 40 ? "words" : "" }, cell)),
    );
  const heading =
    head &&
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        head.map((label) => (label ? el("th", { scope: "col" }, label) : el("td"))),
      ),
    );
  return el("table", {}, heading, el("tbody", {}, rows.map(row)));
}

// The byte-order mark tells Excel that it is UTF-8.
const spreadsheet = (title, csv, label) => download(title, "csv", "text/csv", `\ufeff${csv}`, label);

function picture({ title, svg, csv, table: [head, ...rows] }) {
  const links = [spreadsheet(title, csv), download(title, "svg", "image/svg+xml", svg)];
  const open = Boolean(byId("pictures").querySelector("details[open]"));
  const listed =
    head &&
    el("details", { className: "more", open }, el("summary", {}, "Every result, as a table"), tableOf(head, rows));
  return el("figure", {}, parse(svg), listed, el("figcaption", {}, links));
}

export function show({
  labels = [],
  findings = [],
  figures = {},
  exhibits = [],
  notes = [],
  problems,
  pictures = [],
  has_views,
  csv,
}) {
  byId("problems").replaceChildren(...problems.map((text) => el("p", { className: "error" }, text)));
  // While the only question is half typed, the last answer stays, faded.
  if (byId("answer").classList.toggle("stale", problems.length > 0 && !labels.length)) return;
  const several = labels.length + problems.length > 1;
  byId("findings").replaceChildren(
    ...findings.map(([label, text]) => el("p", {}, several && label && el("b", {}, `${label}: `), text)),
  );
  byId("notes").replaceChildren(...notes.map((text) => hint({ hint: text })));
  const rows = Object.entries(figures).map(([name, cells]) => [name, ...cells]);
  byId("figures").replaceChildren(...(rows.length ? [tableOf(several && ["", ...labels], rows)] : []));
  byId("exhibits").replaceChildren(
    ...exhibits.map(([title, head, rows]) =>
      el("section", { tabIndex: 0, "aria-label": title }, el("h2", {}, title), tableOf(head, rows)),
    ),
  );
  byId("views").hidden = !has_views;
  downloads.splice(0).forEach(URL.revokeObjectURL);
  byId("pictures").replaceChildren(...pictures.map(picture));
  byId("recommended").replaceChildren();
  byId("download").replaceChildren(...(csv ? [spreadsheet("Figures", csv, "Download the figures")] : []));
}
