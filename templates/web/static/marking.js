// The page that marks one answer: its keys, its running total, and keeping what was typed.
// The form is sent from here, so that a failure leaves the page as it is. Until the server has
// taken it, a draft lies in the browser's storage, and comes back whenever the answer is opened.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const panel = () => one("form.panel");
const parsed = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");

const PATIENCE_MS = 30_000;
const OWN_DRAFTS = `draft ${JSON.stringify(panel().dataset.marker)} `;
const DRAFT = OWN_DRAFTS + location.pathname;
const KEPT = "What you typed is still here.";
let onlyCopy = false;

function typed() {
  const fields = new URLSearchParams(new FormData(panel()));
  fields.delete("csrf_token");
  return fields.toString();
}

// Storage may be switched off or full. Then the browser asks before the page is left.
function storage(use) {
  try {
    return use(localStorage) ?? null;
  } catch {
    return undefined;
  }
}

function keepDraft() {
  onlyCopy = storage((drafts) => drafts.setItem(DRAFT, typed())) === undefined;
  one("[data-discard]").hidden = false;
}

function dropDraft() {
  storage((drafts) => drafts.removeItem(DRAFT));
  onlyCopy = false;
}

// A marker who typed and then moved on may think that it was saved.
function listOtherDrafts() {
  const samePart = DRAFT.slice(0, DRAFT.lastIndexOf("/") + 1);
  const others = (storage(Object.keys) ?? []).filter((key) => key.startsWith(samePart) && key !== DRAFT);
  for (const path of others.map((key) => key.slice(OWN_DRAFTS.length))) {
    const link = Object.assign(document.createElement("a"), { href: path, text: path.split("/").at(-1).slice(0, 5) });
    one("#drafts p").append(" ", link);
  }
  one("#drafts").hidden = !others.length;
}

function addUp() {
  const typed = (field) => Number(field.value.replace(",", ".").replace("−", "-")) || 0;
  // Saving the mark saves the rubric's edits too, so each item counts as its field has it.
  const ticked = all("[name=item]:checked").reduce((sum, box) => sum + typed(panel()[`worth-${box.value}`]), 0);
  const other = typed(panel().points);
  const total = one("form.panel output");
  total.value = Number(Math.max(0, Math.min(total.dataset.most, ticked + other)).toFixed(2));
}

function post(fields, action, token) {
  const body = new URLSearchParams(fields);
  body.set("action", action);
  body.set("csrf_token", token);
  const headers = { "X-Requested-With": "fetch" };
  return fetch(panel().getAttribute("action"), { method: "POST", body, headers, signal: AbortSignal.timeout(PATIENCE_MS) });
}

// Returns why the server did not answer with a form or a next page, if it did not.
async function exchange(fields, action) {
  let reply = await post(fields, action, panel().csrf_token.value);
  let page = await parsed(reply);
  if (reply.status === 400 && !page.querySelector("form.panel")) {
    // A new sign-in has outdated the form's token. The refusal's own page has the present one.
    reply = await post(fields, action, page.querySelector("[name=csrf_token]")?.value);
    page = await parsed(reply);
  }
  if (reply.ok && reply.headers.has("Location")) {
    dropDraft();
    return location.assign(reply.headers.get("Location"));
  }
  if (reply.status === 403) return "You are signed out. Open your link in another tab, and try again here.";
  if (!page.querySelector("form.panel")) {
    return page.querySelector("[role=alert]")?.textContent ?? "The server is not answering. Try again.";
  }
  const places = [".reading", ".panel .fields"].map((part) => [part, one(part).scrollTop]);
  one("main").replaceWith(page.querySelector("main"));
  for (const [part, top] of places) one(part).scrollTop = top;
  one(".reading").focus({ preventScroll: true });
  addUp();
  listOtherDrafts();
  if ("unsaved" in panel().dataset) keepDraft();
  else dropDraft();
}

async function send(fields, action) {
  const form = panel();
  form.inert = true;
  const failure = await exchange(fields, action).catch(() => "The server cannot be reached. Try again.");
  if (!failure) return;
  const restoring = action === "show";
  one("#unsent").textContent = restoring ? "What you had typed cannot be shown. Reload the page." : `Not saved. ${failure} ${KEPT}`;
  one("#unsent").hidden = false;
  one(".notices").scrollTop = 0;
  form.inert = restoring; // Typing now would write over the draft.
}

addEventListener("input", (event) => {
  if (event.target.form !== panel()) return;
  addUp();
  keepDraft();
});

addEventListener("submit", (event) => {
  if (event.target !== panel()) return;
  event.preventDefault();
  if (!panel().inert) send(typed(), event.submitter?.value ?? "save");
});

addEventListener("click", (event) => {
  if (!event.target.closest("[data-discard]")) return;
  event.preventDefault();
  dropDraft();
  location.reload();
});

addEventListener("beforeunload", (event) => { if (onlyCopy) event.preventDefault(); });
addEventListener("pageshow", (event) => { if (event.persisted) location.reload(); });

addEventListener("keydown", (event) => {
  const { target } = event;
  // Caps Lock must not turn a stray letter into the key that overrides.
  const key = event.key.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key;
  const held = event.ctrlKey || event.metaKey;
  if (key === "Escape") return one(".reading").focus({ preventScroll: true });
  if (panel().inert || event.repeat || event.altKey || (held && key !== "Enter")) return;
  if (!held && target.matches("textarea, input:not([type=checkbox])")) return;
  if (!held && key === "Enter" && target.matches("a, button, summary")) return;
  if (key === "0") {
    for (const box of all("[name=item]")) box.checked = false;
    panel().points.value = "0";
    return panel().points.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const control = all("[data-key]").find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  if (control.matches("[type=checkbox]")) control.scrollIntoView({ block: "nearest" });
  if (control.matches("a, button, [type=checkbox]")) control.click();
  else control.focus();
});

addUp();
listOtherDrafts();
const draft = storage((drafts) => drafts.getItem(DRAFT));
if (draft === typed()) dropDraft();
else if (draft) send(draft, "show");
