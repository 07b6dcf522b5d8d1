// Every page works without this file. It adds keys, live updates and sign-in by link.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

// The token follows a "#", so it reaches no log. Take it out of the address, and post it.
function signIn() {
  const field = one("#link");
  if (!field || location.pathname !== "/in" || !/^#[0-9a-f]{16}/i.test(location.hash)) return;
  field.value = location.hash;
  history.replaceState(null, "", location.pathname);
  field.form.submit();
}
signIn();
addEventListener("hashchange", signIn);

async function follow(live) {
  for (let pause = 100; "waiting" in live.dataset; pause = Math.min(1.4 * pause, 3000)) {
    await new Promise((wake) => setTimeout(wake, pause));
    const reply = await fetch(location.href).catch(() => null);
    if (reply?.status === 403) return location.reload();
    if (!reply?.ok) continue;
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById(live.id);
    if (!("waiting" in fresh.dataset)) delete live.dataset.waiting;
    if (fresh.innerHTML !== live.innerHTML) live.replaceChildren(...fresh.childNodes);
  }
}
all("#live, #effect").forEach(follow);
// Only once the browser has moved to the address's fragment, which would take the focus away.
addEventListener("load", () => setTimeout(() => one("[data-focus]")?.focus({ preventScroll: true })));

addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(`${question} Go ahead?`)) event.preventDefault();
  if (event.target.closest("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});

for (const input of all("input[data-most]")) {
  input.addEventListener("change", () => {
    const most = Number(input.dataset.most);
    const large = input.files[0]?.size > most;
    input.setCustomValidity(large ? `This file is larger than the limit of ${most / 2 ** 20} MB.` : "");
    input.reportValidity();
  });
}

// Enter presses the button beside the field, or the one that its group names, and not the form's first.
addEventListener("keydown", (event) => {
  const group = event.target.closest?.("[data-enter]");
  if (!group || event.key !== "Enter" || event.shiftKey || !event.target.matches("input, textarea")) return;
  event.preventDefault();
  event.stopPropagation();
  (document.getElementById(group.dataset.enter) ?? group.querySelector("button")).click();
}, { capture: true });
