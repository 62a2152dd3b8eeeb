// For any form that holds answer widgets: a live preview of how each is read, and keys that phones hide.

import { enhance } from "./site.js";

const PAUSE_MS = 180; // between the last keystroke and the preview
const KEYS = [
  ["−", "-", "minus"], ["^", "^", "to the power"], ["ln", "ln()", "natural log"], ["exp", "exp()", "exponential"],
  ["%", "%", "percent"], ["×", "*", "times"], ["/", "/", "divide"], ["(", "(", "open bracket"], [")", ")", "close bracket"],
];

const previews = new WeakMap(); // the request under way for each widget
let target = null; // the box that the keys type into

async function preview(widget, signal) {
  const box = widget.querySelector("[data-preview]");
  if (!box.isConnected) return; // a quick Check has already replaced the question
  const form = new FormData(box.form);
  const body = new URLSearchParams([...form].filter(([name]) => [box.name, "csrf_token"].includes(name)));
  const output = document.getElementById(`${box.name}-preview`);
  let html = "";
  try {
    const response = await fetch(box.dataset.preview, { method: "POST", body, signal, redirect: "error" });
    if (response.ok) html = await response.text();
  } catch {
    // Better no preview than one of what was typed before.
  }
  if (signal.aborted || !widget.isConnected) return;
  output.innerHTML = html;
  output.dataset.typing = "";
  enhance(output);
}

document.addEventListener("input", ({ target: control }) => {
  const widget = control.closest("[data-answer]");
  if (!widget) return;
  widget.classList.remove("correct", "partial", "incorrect", "undecided"); // the mark was for another answer
  if (!widget.querySelector("[data-preview]")) return;
  previews.get(widget)?.abort();
  const request = new AbortController();
  previews.set(widget, request);
  setTimeout(() => request.signal.aborted || preview(widget, request.signal), PAUSE_MS);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.closest("[data-answer]")) return;
  if (event.target.matches("select") || event.ctrlKey || event.metaKey) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

function type(text) {
  const { selectionStart: start, selectionEnd: end } = target;
  // A function wraps what is selected, or else leaves the caret between its brackets.
  const wraps = text.endsWith("()");
  target.setRangeText(wraps ? `${text.slice(0, -1)}${target.value.slice(start, end)})` : text, start, end, "end");
  target.focus();
  if (wraps && start === end) target.setSelectionRange(start + text.length - 1, start + text.length - 1);
  target.dispatchEvent(new Event("input", { bubbles: true }));
}

const keypad = Object.assign(document.createElement("div"), { className: "keypad", role: "group", ariaLabel: "Maths keys" });
for (const [face, text, name] of KEYS) {
  // Out of the tab order: a keyboard has these keys already.
  const key = Object.assign(document.createElement("button"), { type: "button", textContent: face, title: name, tabIndex: -1 });
  key.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the phone's keyboard up
  key.addEventListener("click", () => type(text));
  keypad.append(key);
}

/** Puts the keys under `box`, by default the first that takes typing. They stay when it loses focus, so nothing jumps. */
export function placeKeypad(box = document.querySelector("[data-preview]:not([readonly])")) {
  target = box;
  if (box) document.getElementById(`${box.name}-preview`).after(keypad);
}

document.addEventListener("focusin", ({ target: control }) => {
  if (control !== target && control.matches("[data-preview]:not([readonly])")) placeKeypad(control);
});
placeKeypad();
