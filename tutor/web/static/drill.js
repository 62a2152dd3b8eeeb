// Sends an answer without leaving the page: it keeps its place and its history, and a lost connection loses
// nothing that was typed. The server does just what it does without JavaScript.

import { placeKeypad } from "./answers.js";
import { enhance } from "./site.js";

const OPEN_CONTROL = "[data-answer] :is(input, select, textarea):enabled:not([readonly])";
const PATIENCE_MS = 20_000;
let sending = false;

function complain(message) {
  const notice = document.getElementById("answer-notice");
  Object.assign(notice, { textContent: message, hidden: false, className: "notice bad" });
  announce(notice);
}

function announce(...elements) {
  document.getElementById("announcer").textContent = elements.map((element) => element.innerText).join(" ");
  elements[0]?.scrollIntoView({ block: "nearest" });
}

/** The question and its steps are separate forms. Sending one keeps what was typed in the other. */
function carryOver(sent, problem) {
  for (const old of document.querySelectorAll(OPEN_CONTROL)) {
    const place = [...document.getElementsByName(old.name)].indexOf(old);
    const fresh = problem.querySelectorAll(`[name="${old.name}"]`)[place];
    if (old.form !== sent && fresh?.matches(OPEN_CONTROL)) Object.assign(fresh, { value: old.value, checked: old.checked });
  }
}

function show(problem, sent, focusId) {
  carryOver(sent, problem);
  document.getElementById("problem").replaceWith(problem);
  enhance(problem);
  placeKeypad();
  if (focusId) {
    const section = document.getElementById(focusId);
    (section?.querySelector(OPEN_CONTROL) ?? section)?.focus();
    if (focusId === "current-step") announce(...[...problem.querySelectorAll(".steps :is(.feedback, [data-announce])")].slice(-1), section);
    return;
  }

  const faulty = problem.querySelector(`:is(.partial, .incorrect)${OPEN_CONTROL}`);
  const open = faulty ?? problem.querySelector(OPEN_CONTROL);
  const chosen = open?.closest("fieldset")?.querySelector(":checked");
  (chosen ?? open ?? document.getElementById("next")).focus({ preventScroll: true });
  if (open?.dataset.preview) open.setSelectionRange(open.value.length, open.value.length);
  const notice = problem.querySelector("#answer-notice:not([hidden])");
  const faults = problem.querySelectorAll(".feedback:not(.correct)");
  announce(...(notice ? [notice] : faults.length ? faults : problem.querySelectorAll(".feedback, [data-announce]")));
  // With nothing to put right, what matters is the next box or button, which may be below the fold.
  if (!notice && !faults.length) document.activeElement.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const address = button?.getAttribute("formaction") ?? form.action;
  const body = new URLSearchParams([...new FormData(form), ["in_place", 1]]);
  const response = await fetch(address, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const problem = page.getElementById("problem");
  if (problem) return problem;
  const advice = page.querySelector("[data-advice]")?.textContent;
  complain(response.ok ? "You are signed out. Sign in from another tab, then try again." : advice ?? "The site did not answer. Try again.");
  return null;
}

document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-in-place]")) return;
  event.preventDefault();
  if (sending) return;
  sending = true;
  const problem = await send(event.target, event.submitter).catch(() =>
    complain("The site could not be reached. Your answer is still here: try again in a moment."),
  );
  sending = false;
  if (problem) show(problem, event.target, event.submitter?.dataset.then);
}, { capture: true });

// By the second click of a double click, another button may be under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-in-place] .button")) event.preventDefault();
});

// Ready to type, unless that would scroll the question away or raise a phone's keyboard over it.
const first = document.querySelector(OPEN_CONTROL);
if (first && !location.hash && matchMedia("(pointer: fine)").matches && first.getBoundingClientRect().bottom < innerHeight) {
  first.focus({ preventScroll: true });
}
