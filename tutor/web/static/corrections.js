// Marking by keyboard, and following a regrade's progress. Both pages work without it.

const POLL_MS = 1000;

function markByKeyboard(form) {
  const comment = form.elements.comment;
  const criteria = [...form.querySelectorAll("[name=met]")];
  const points = (boxes) => boxes.reduce((sum, box) => sum + Number(box.dataset.points), 0);
  const tally = () => {
    const output = form.querySelector("#tally");
    if (output) output.value = `${points(criteria.filter((box) => box.checked))} of ${points(criteria)}`;
  };

  form.addEventListener("change", tally);
  form.addEventListener("click", ({ target }) => {
    const text = target.closest("[data-comment]")?.dataset.comment;
    if (text && !comment.value.includes(text)) comment.value = [comment.value.trim(), text].filter(Boolean).join("\n");
  });
  form.addEventListener("keydown", (event) => {
    const typing = event.target === comment;
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Enter" && (command || event.target === form)) {
      event.preventDefault();
      // A key that is held down must not give the next answer no marks.
      if (!event.repeat) form.requestSubmit();
    } else if (typing && event.key === "Escape") {
      form.focus();
    } else if (!typing && !command && !event.altKey) {
      if (event.key === "a") {
        const all = criteria.every((box) => box.checked);
        for (const box of criteria) box.checked = !all;
        tally();
      }
      const control = [...form.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
      if (!control) return;
      event.preventDefault();
      if (control === comment) comment.focus();
      else control.click();
    }
  });
  tally();
  form.tabIndex = -1;
  form.focus({ preventScroll: true });
}

async function follow(panel) {
  try {
    const reply = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById(panel.id);
    if (reply.ok && !fresh) return location.reload();
    if (fresh) panel.replaceChildren(...fresh.childNodes);
  } catch {
    // The network may be back by the next look.
  }
  setTimeout(follow, POLL_MS, panel);
}

const marking = document.getElementById("marking");
if (marking) markByKeyboard(marking);
const panel = document.querySelector("[data-poll]");
if (panel) setTimeout(follow, POLL_MS / 2, panel);
