// The home page, and the pages that lead to a seat.

import { byId, el, once, showDialog } from "../dom.js";
import { Form } from "../forms/form.js";
import { recall, remember } from "../memory.js";
import { go, post } from "../net.js";

const fail = ({ message }) => (byId("trouble").textContent = message);

function formFor(json, url) {
  function done(answer, { host }) {
    if (host) remember("name", host);
    return go(answer);
  }
  return new Form(JSON.parse(json), { send: (body) => post(url, body), done });
}

for (const button of document.querySelectorAll("[data-opening]")) {
  button.addEventListener("click", () => {
    const form = formFor(
      button.dataset.opening,
      `/t?${new URLSearchParams({ rulebook: button.dataset.rulebook ?? "" })}`,
    );
    showDialog(byId("sheet"), form.prompt.about, ...form.whole());
    form.focus();
  });
}

for (const button of document.querySelectorAll("[data-practice]")) {
  button.addEventListener("click", () =>
    once(button, () => post(`/practice/${button.dataset.practice}`, {}).then(go, fail)),
  );
}

for (const each of document.querySelectorAll("[data-unread]")) {
  const unread = each.dataset.position - recall(`read-${each.dataset.unread}`, Infinity);
  if (unread > 0) each.textContent = `${unread} new`;
}

/** People come back under their character's name as often as under their own. */
function askIfReturning({ character, seat }, body, seats) {
  const error = el("p", { className: "error", role: "alert" });
  const answer = (label, className, url, name) =>
    el(
      "button",
      {
        className,
        onclick: ({ currentTarget }) =>
          once(currentTarget, () =>
            post(url, { ...body, name }).then(go, ({ message }) => (error.textContent = message)),
          ),
      },
      label,
    );
  showDialog(
    byId("sheet"),
    `Are you ${seat}?`,
    el("p", {}, `${character} is a character at this table, played by ${seat}.`),
    answer(`Yes, ask for ${seat}’s seat`, "primary", seats, seat),
    answer(`No, I am new. Call me ${body.name}`, "", `${seats}?new=true`, body.name),
    error,
  );
}

const joining = byId("joining");
if (joining) {
  const seats = `/t/${joining.dataset.table}/seats`;
  const form = new Form(JSON.parse(joining.dataset.prompt), {
    send: (body) => post(seats, body),
    done: (answer, body) => (answer.go ? go(answer) : askIfReturning(answer, body, seats)),
  });
  joining.append(...form.whole().filter(Boolean));
  form.focus();
  const tv = byId("as-tv");
  const watch = () => post(`${seats}?new=true`, { ...form.prompt.given, name: tv.dataset.name });
  tv?.addEventListener("click", () =>
    once(tv, () => watch().then((answer) => go({ go: answer.go.replace("#arrived", "#tv") }), fail)),
  );
}

byId("sit")?.addEventListener("click", () =>
  once(byId("sit"), () => post(location.pathname, { secret: location.hash.slice(1) || "none" }).then(go, fail)),
);

if (document.querySelector("[data-waiting]")) {
  setInterval(async () => {
    const { type, status } = await fetch(location.href, { redirect: "manual" }).catch(() => ({}));
    if (type === "opaqueredirect" || status === 403) location.reload();
  }, 1500);
}
