// The operator's page, and a host's.

import { byId, el, once, showDialog, showHtml, targetOf } from "../dom.js";
import { Form } from "../forms/form.js";
import { forever, navigate, post, postAndNavigate, request } from "../net.js";
import { followSharing } from "../sharing.js";
import { showTimes } from "../times.js";

/**
 * @param {Error} error
 * @param {HTMLElement} errorLine
 */
function showError(error, errorLine = byId("trouble")) {
  errorLine.textContent = error.message;
  errorLine.scrollIntoView({ block: "nearest" });
}

// A private link to either has the key after its #, and leads on to the home page.
const key = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
addEventListener("hashchange", () => location.reload());
if (key) post(location.pathname, { key }).then(() => location.replace("/"), showError);

if (byId("joining")) {
  /** @type {Field} */
  const field = { name: "key", label: "The operator’s key", kind: "line", required: true };
  /** @type {Form<Redirect>} */
  const form = new Form(
    { label: "Go on", fields: [field] },
    { send: (body) => post("/operator", body), done: navigate },
  );
  byId("joining").append(...form.standalone());
}
showTimes(document);
if (byId("sharing")) followSharing(byId("sharing"), "/operator/sharing");

/** @param {{ name: string, link: string, warning: string }} host */
function showHostsLink({ name, link, warning }) {
  const about = el("p", {}, `Send this to ${name} alone. It is shown only now.`);
  const caution = warning && el("p", { className: "warning" }, warning);
  const address = el("input", { type: "text", value: link, readOnly: true, "aria-label": "The host’s link" });
  showDialog(byId("sheet"), `${name} can host`, about, caution, address, el("button", { "data-copy": link }, "Copy"));
  byId("sheet").addEventListener("close", () => location.reload());
}

if (byId("new-host")) {
  /** @type {Field} */
  const field = { name: "name", label: "A new host’s name", kind: "line", required: true };
  const form = new Form(
    { label: "Make their link", fields: [field] },
    { send: (body) => post("/api/hosts", body), done: showHostsLink },
  );
  byId("new-host").append(...form.standalone());
}

/** @param {string} name */
async function revokeHost(name) {
  if (!confirm(`Revoke ${name}? Their tables play on. A new link in that name gives them back all that they had.`))
    return;
  await request(`/api/hosts/${encodeURIComponent(name)}`, { method: "DELETE" });
  location.reload();
}

/** @type {string[]} */
const report = JSON.parse(sessionStorage.done ?? "[]");
byId("done")?.append(...report.map((line) => el("p", {}, line)));
sessionStorage.removeItem("done");

/**
 * Has the server replace its store, then reloads the page, which reports what was done.
 * @param {string} url
 * @param {File} [body]
 */
async function replaceStore(url, body) {
  /** @type {{ done: string[] }} */
  const { done } = await request(url, { method: "POST", body, signal: null });
  sessionStorage.done = JSON.stringify(done);
  scrollTo(0, 0);
  location.reload();
  await forever();
}

/** @param {string} url */
async function repairStore(url) {
  /** @type {{ losses: string[] }} */
  const { losses } = await request(url, { signal: null });
  if (losses.length && !confirm(["The repair cannot save everything.", ...losses, "Go on?"].join("\n\n"))) return;
  await replaceStore(url);
}

/**
 * @param {string} url
 * @param {File} [backup]
 */
async function restoreBackup(url, backup) {
  if (!confirm("Take every table back to how it was in this backup?")) return;
  await replaceStore(url, backup).catch(showError);
}

/** @param {string} url */
async function showGmLink(url) {
  showHtml(byId("sheet"), "A link for the GM", await post(url, {}));
}

/** @param {File} file */
async function importTable(file) {
  await navigate(await request("/operator/tables", { method: "POST", body: file, signal: null }));
}

document.addEventListener("click", (event) => {
  const button = targetOf(event).closest("button");
  if (!button) return;
  const { post: action, sure: question, link, repair, restore, revoke } = button.dataset;
  if (revoke) once(button, () => revokeHost(revoke).catch(showError));
  if (action && (!question || confirm(question))) once(button, () => postAndNavigate(action).catch(showError));
  if (repair) once(button, () => repairStore(repair).catch(showError));
  if (restore) once(button, () => restoreBackup(restore));
  if (link) once(button, () => showGmLink(link).catch(showError));
});
byId("backup")?.addEventListener("change", async () => {
  await restoreBackup("/operator/backup", byId("backup").files[0]);
  byId("backup").value = "";
});
byId("file")?.addEventListener("change", async () => {
  byId("refused").textContent = "";
  await importTable(byId("file").files[0]).catch((error) => showError(error, byId("refused")));
  byId("file").value = "";
});
