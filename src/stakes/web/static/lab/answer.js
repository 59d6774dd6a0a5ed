// Shows what the lab found: findings, figures, charts and notes.

import { byId, el, parse } from "../dom.js";
import { hint } from "../forms/controls.js";
import { request } from "../net.js";

/** @type {string[]} */
const objectUrls = [];

/** Returns the width that charts are drawn for. */
export const chartWidth = () => Math.max(280, Math.min(1600, byId("pictures").clientWidth));

/**
 * Returns an answer that only says why there is none.
 * @param {Error} error
 * @returns {LabAnswer}
 */
export const failedAnswer = (error) => ({ problems: [error.message] });

/**
 * @param {string} label
 * @param {string} filename
 * @param {string} type
 * @param {string} content
 */
function downloadLink(label, filename, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  objectUrls.push(href);
  return el("a", { href, download: filename }, label);
}

/**
 * @param {string} label
 * @param {string} title
 * @param {string} csv
 */
function csvLink(label, title, csv) {
  // The byte-order mark tells Excel that it is UTF-8.
  return downloadLink(label, `${title}.csv`, "text/csv", `\ufeff${csv}`);
}

/** @param {string[]} row */
function tableRow([name, ...texts]) {
  const cells = texts.map((text) => el("td", { className: text.length > 40 ? "words" : "" }, text));
  return el("tr", {}, el("th", { scope: "row" }, name), cells);
}

/**
 * @param {string[] | null} head
 * @param {string[][]} rows
 */
function tableOf(head, rows) {
  const headings = head?.map((label) => (label ? el("th", { scope: "col" }, label) : el("td")));
  return el("table", {}, head && el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows.map(tableRow)));
}

/** @param {Chart} chart */
function figureOf({ title, svg, csv, table: [head, ...rows] }) {
  const links = [
    csvLink("Download CSV", title, csv),
    downloadLink("Download SVG", `${title}.svg`, "image/svg+xml", svg),
  ];
  const open = Boolean(byId("pictures").querySelector("details[open]"));
  const summary = el("summary", {}, "Every result, as a table");
  const details = head && el("details", { className: "more", open }, summary, tableOf(head, rows));
  return el("figure", {}, parse(svg), details, el("figcaption", {}, links));
}

/** @param {LabAnswer} answer */
export function showAnswer(answer) {
  const { problems, labels = [], findings = [], figures = {}, exhibits = [], notes = [], pictures = [], csv } = answer;
  byId("answer").ariaBusy = "false";
  byId("problems").replaceChildren(...problems.map((text) => el("p", { className: "error" }, text)));
  // While the only question is half typed, the last answer stays, faded.
  const stale = problems.length > 0 && !labels.length;
  byId("answer").classList.toggle("stale", stale);
  if (stale) return;

  const several = labels.length + problems.length > 1;
  const findingLines = findings.map(([label, text]) =>
    el("p", {}, several && label && el("b", {}, `${label}: `), text),
  );
  byId("findings").replaceChildren(...findingLines);
  byId("notes").replaceChildren(...notes.map((text) => hint({ hint: text })));
  const figureRows = Object.entries(figures).map(([name, cells]) => [name, ...cells]);
  byId("figures").replaceChildren();
  if (figureRows.length) byId("figures").append(tableOf(several ? ["", ...labels] : null, figureRows));
  const sections = exhibits.map(([title, head, rows]) =>
    el("section", { tabIndex: 0, "aria-label": title }, el("h2", {}, title), tableOf(head, rows)),
  );
  byId("exhibits").replaceChildren(...sections);
  byId("views").hidden = !answer.has_views;
  for (const url of objectUrls.splice(0)) URL.revokeObjectURL(url);
  byId("pictures").replaceChildren(...pictures.map(figureOf));
  byId("recommended").replaceChildren();
  byId("download").replaceChildren();
  if (csv) byId("download").append(csvLink("Download the figures", "Figures", csv));
}

/**
 * Fetches and shows the one answer that a page has.
 * @param {string} search
 * @param {string} meanwhile
 */
export async function showAnswerFrom(search, meanwhile) {
  const query = new URLSearchParams(search);
  query.set("width", String(chartWidth()));
  byId("findings").textContent = meanwhile;
  /** @type {Promise<LabAnswer>} */
  const asking = request(`${location.pathname}/answer?${query}`);
  showAnswer({ ...(await asking.catch(failedAnswer)), has_views: false });
}
