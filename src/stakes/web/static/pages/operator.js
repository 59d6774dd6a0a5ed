// The operator's page.

import { byId, once, showHtml } from "../dom.js";
import { Form } from "../forms/form.js";
import { go, post, request } from "../net.js";
import { showTimes } from "../times.js";

const fail = (where) => ({ message }) => {
  byId(where).textContent = message;
  byId(where).scrollIntoView({ block: "nearest" });
};

// The link that Stakes opens at the start has the key after its #, and leads on to the home page.
const key = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
if (key) post("/operator", { key }).then(() => location.replace("/"), fail("trouble"));

if (byId("joining")) {
  const prompt = { label: "Go on", fields: [{ name: "key", label: "The operator’s key", kind: "line", required: true }] };
  byId("joining").append(...new Form(prompt, { send: (body) => post("/operator", body), done: go }).whole().filter(Boolean));
}
showTimes(document);

async function mend(url, status) {
  const { kept, lost } = await request(url, { signal: null });
  if (lost && !confirm(`This loses the last ${lost} of its ${kept + lost} entries. Go on?`)) return;
  status.textContent = (await request(url, { method: "POST", signal: null })).done;
}

document.addEventListener("click", ({ target }) => {
  const { post: action, sure, link, repair } = target.dataset;
  if (action && (!sure || confirm(sure))) once(target, () => post(action, {}).then(go, fail("trouble")));
  if (repair) once(target, () => mend(repair, target.closest("details").querySelector("[role=status]")).catch(fail("trouble")));
  if (link) once(target, () => post(link, {}).then((html) => showHtml(byId("sheet"), "A link for the GM", html), fail("trouble")));
});
byId("file")?.addEventListener("change", async ({ target }) => {
  byId("refused").textContent = "";
  await request("/operator/tables", { method: "POST", body: target.files[0], signal: null }).then(go, fail("refused"));
  target.value = "";
});
