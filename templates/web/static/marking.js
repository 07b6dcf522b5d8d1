// The keys and the running total of the page that marks one answer.
const all = (selector) => [...document.querySelectorAll(selector)];

function mark(form) {
  const total = form.querySelector("output");
  let unsaved = form.classList.contains("unsaved");
  function addUp() {
    const ticked = all("[data-worth]:checked").reduce((sum, box) => sum + Number(box.dataset.worth), 0);
    const sum = ticked + (Number(form.points.value.replace(",", ".")) || 0);
    total.value = Number(Math.max(0, Math.min(total.dataset.most, sum)).toFixed(2));
  }
  addUp();
  form.addEventListener("input", () => { unsaved = true; addUp(); });
  form.addEventListener("submit", (event) => {
    // A second Enter would meet the first one's mark as a conflict.
    if (form.dataset.sent > Date.now() - 2000) event.preventDefault();
    form.dataset.sent = Date.now();
    unsaved = false;
  });
  addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const held = event.ctrlKey || event.metaKey;
    if (key === "Escape") return target.blur?.();
    if (event.repeat || event.altKey || (held && key !== "Enter")) return;
    if (!held && target.matches("textarea, input:not([type=checkbox])")) return;
    if (!held && key === "Enter" && target.matches("a, button, summary")) return;
    if (key === "0") {
      for (const box of all("[data-worth]")) box.checked = false;
      form.points.value = "0";
      return form.dispatchEvent(new Event("input"));
    }
    const control = all("[data-key]").find((each) => each.dataset.key === key);
    if (!control) return;
    event.preventDefault();
    if (control.matches("a, button, [type=checkbox]")) control.click();
    else control.focus();
  });
}
all("form.marking").forEach(mark);
