// The operator's page.

import { byId, el, once, showHtml } from "../dom.js";
import { Form } from "../forms/form.js";
import { go, post, request } from "../net.js";
import { showTimes } from "../times.js";

const fail =
  (where) =>
  ({ message }) => {
    byId(where).textContent = message;
    byId(where).scrollIntoView({ block: "nearest" });
  };

// The link that Stakes opens at the start has the key after its #, and leads on to the home page.
const key = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
if (key) post("/operator", { key }).then(() => location.replace("/"), fail("trouble"));

if (byId("joining")) {
  const prompt = {
    label: "Go on",
    fields: [{ name: "key", label: "The operator’s key", kind: "line", required: true }],
  };
  byId("joining").append(
    ...new Form(prompt, { send: (body) => post("/operator", body), done: go }).whole().filter(Boolean),
  );
}
showTimes(document);

/** The store has been replaced, so the page is drawn afresh, and then says what was done. */
function report({ done }) {
  sessionStorage.done = JSON.stringify(done);
  scrollTo(0, 0);
  location.reload();
  return new Promise(() => {});
}
byId("done")?.append(...JSON.parse(sessionStorage.done ?? "[]").map((line) => el("p", {}, line)));
sessionStorage.removeItem("done");

async function mend(url) {
  const { losses } = await request(url, { signal: null });
  if (losses.length && !confirm(["The repair cannot save everything.", ...losses, "Go on?"].join("\n\n"))) return;
  await request(url, { method: "POST", signal: null }).then(report);
}

async function goBack(url, body) {
  if (!confirm("Take every table back to how it was in this backup?")) return;
  await request(url, { method: "POST", body, signal: null }).then(report, fail("trouble"));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { post: action, sure, link, repair, restore } = button?.dataset ?? {};
  if (action && (!sure || confirm(sure))) once(button, () => post(action, {}).then(go, fail("trouble")));
  if (repair) once(button, () => mend(repair).catch(fail("trouble")));
  if (restore) once(button, () => goBack(restore));
  if (link)
    once(button, () =>
      post(link, {}).then((html) => showHtml(byId("sheet"), "A link for the GM", html), fail("trouble")),
    );
});
byId("backup")?.addEventListener("change", async ({ target }) => {
  await goBack("/operator/backup", target.files[0]);
  target.value = "";
});
byId("file")?.addEventListener("change", async ({ target }) => {
  byId("refused").textContent = "";
  await request("/operator/tables", { method: "POST", body: target.files[0], signal: null }).then(go, fail("refused"));
  target.value = "";
});
