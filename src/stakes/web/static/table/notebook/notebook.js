// The notebook: its list beside the story, and a page in a dialog. Both are fetched when in view.

import { byId, once, parse, showHtml } from "../../dom.js";
import * as cast from "../cast.js";
import { openAside, openGiven } from "../dock/forms.js";
import "./importing.js";
import { at, newKey, post, request } from "../../net.js";

const sheet = byId("sheet");
const panel = byId("notebook");
let asked = 0;

const fail = ({ message }) =>
  (((sheet.open && sheet.querySelector(".error")) || byId("notebook-trouble")).textContent = message);

async function list() {
  if (!panel.offsetParent) return;
  const mine = ++asked;
  const html = await request(at("/t", "/notebook", { q: byId("find-page").value }));
  if (mine !== asked) return;
  byId("notebook-trouble").textContent = "";
  const [drawn, folders] = [parse(html), (within) => within.querySelectorAll(".folder")];
  const open = new Set(
    [...folders(byId("pages"))].filter((folder) => folder.open).map(({ dataset }) => dataset.folder),
  );
  for (const folder of folders(drawn)) folder.open ||= open.has(folder.dataset.folder);
  if (!byId("pages").firstChild?.isEqualNode(drawn)) byId("pages").replaceChildren(drawn);
}

async function open(query, stillWanted = () => true) {
  const page = await request(at("/t", "/page", query));
  if (!stillWanted()) return;
  const focused = sheet.contains(document.activeElement) && document.activeElement.textContent;
  showHtml(sheet, page.title, page.html);
  [...sheet.querySelectorAll(".leaf button")].find((each) => each.textContent === focused)?.focus();
}

/** Brings what is in view up to date. */
export function refresh() {
  list().catch(fail);
  const leaf = sheet.open && sheet.querySelector(".leaf");
  if (leaf)
    open({ id: leaf.dataset.shows, as_others: leaf.dataset.asOthers }, () => sheet.open && leaf.isConnected).catch(
      fail,
    );
}

function turnTo(tab) {
  cast.show(true);
  for (const button of byId("tabs")?.children ?? []) {
    button.ariaPressed = String(button.dataset.tab === tab);
    byId(button.dataset.tab).hidden = button.dataset.tab !== tab;
  }
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  const { tab, page, pageId, asOthers = false, opens, title, given, values, sends, start } = target?.dataset ?? {};
  if (tab) {
    byId("menu").close();
    turnTo(tab);
  }
  if (page || pageId) {
    event.preventDefault();
    open(page ? { title: page } : { id: pageId, as_others: asOthers }).catch(fail);
  }
  if (opens) openAside(opens, title, JSON.parse(given ?? "{}"), JSON.parse(values ?? "{}"));
  if (start) openGiven("prepared", start);
  if (sends) once(target, () => post(at("/api/tables", "/moves"), JSON.parse(sends), newKey()).catch(fail));
});
const linked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
if (linked.title || linked.id || linked.find) {
  history.replaceState(null, "", location.pathname + location.search);
  byId("find-page").value = linked.find ?? "";
  if (linked.find) turnTo("notebook");
  else open(linked).catch(fail);
}
byId("find-page").addEventListener("input", refresh);
new ResizeObserver(
  () => panel.dataset.shown !== (panel.dataset.shown = String(Boolean(panel.offsetParent))) && refresh(),
).observe(panel);
