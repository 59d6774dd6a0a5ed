// The notebook: its list beside the story, and a page in a dialog. Both are fetched when in view.

import { byId, clearHash, once, parse, showHtml, targetOf } from "../../dom.js";
import { newKey, post, request, tableUrl } from "../../net.js";
import * as cast from "../cast.js";
import { openAside, openGiven } from "../dock/forms.js";
import "./importing.js";

const dialog = byId("sheet");
const panel = byId("notebook");
let latestRequest = 0;

/** @param {Error} error */
function showError(error) {
  const inDialog = dialog.open ? dialog.querySelector(".error") : null;
  const errorLine = inDialog ?? byId("notebook-trouble");
  errorLine.textContent = error.message;
}

async function showList() {
  if (!panel.offsetParent) return;
  latestRequest += 1;
  const thisRequest = latestRequest;
  /** @type {string} */
  const html = await request(tableUrl("/t", "/notebook", { q: byId("find-page").value }));
  if (thisRequest !== latestRequest) return;
  byId("notebook-trouble").textContent = "";
  const list = parse(html);
  const openFolders = new Set(
    [...byId("pages").querySelectorAll(".folder[open]")].map(({ dataset }) => dataset.folder),
  );
  for (const folder of list.querySelectorAll(".folder")) folder.open ||= openFolders.has(folder.dataset.folder);
  if (!byId("pages").firstChild?.isEqualNode(list)) byId("pages").replaceChildren(list);
}

/** @param {Record<string, string | boolean>} query */
async function showPage(query, isStillWanted = () => true) {
  /** @type {NotebookPage} */
  const page = await request(tableUrl("/t", "/page", query));
  if (!isStillWanted()) return;
  const focusedLabel = dialog.contains(document.activeElement) ? document.activeElement.textContent : null;
  showHtml(dialog, page.title, page.html);
  const buttons = [...dialog.querySelectorAll(".leaf button")];
  buttons.find((button) => button.textContent === focusedLabel)?.focus();
}

/** Brings what is in view up to date. */
export function refresh() {
  showList().catch(showError);
  const page = dialog.open && dialog.querySelector(".leaf");
  if (!page) return;
  const query = { id: page.dataset.shows, as_others: page.dataset.asOthers };
  showPage(query, () => dialog.open && page.isConnected).catch(showError);
}

/** @param {string} tab */
function showTab(tab) {
  cast.show(true);
  for (const button of byId("tabs")?.querySelectorAll("[data-tab]") ?? []) {
    button.ariaPressed = String(button.dataset.tab === tab);
    byId(button.dataset.tab).hidden = button.dataset.tab !== tab;
  }
}

document.addEventListener("click", (event) => {
  const target = targetOf(event).closest("a, button");
  if (!target) return;
  const { tab, page, pageId, asOthers = false, opens, title, given, values, sends, start } = target.dataset;
  if (tab) {
    byId("menu").close();
    showTab(tab);
  }
  if (page || pageId) {
    event.preventDefault();
    showPage(page ? { title: page } : { id: pageId, as_others: asOthers }).catch(showError);
  }
  if (opens) openAside(opens, title, JSON.parse(given ?? "{}"), JSON.parse(values ?? "{}"));
  if (start) openGiven("prepared", start);
  if (sends) once(target, () => post(tableUrl("/api/tables", "/moves"), JSON.parse(sends), newKey()).catch(showError));
});

const linked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
if (linked.title || linked.id || linked.find) {
  clearHash();
  byId("find-page").value = linked.find ?? "";
  if (linked.find) showTab("notebook");
  else showPage(linked).catch(showError);
}

// A closed page is not refreshed, and so would outlast being taken back.
dialog.addEventListener("close", () => {
  if (dialog.open || !dialog.querySelector(".leaf")) return;
  for (const part of dialog.querySelectorAll(".bar h2, .inside")) part.replaceChildren();
});

byId("find-page").addEventListener("input", refresh);
new ResizeObserver(() => {
  const shown = String(Boolean(panel.offsetParent));
  if (shown === panel.dataset.shown) return;
  panel.dataset.shown = shown;
  refresh();
}).observe(panel);
