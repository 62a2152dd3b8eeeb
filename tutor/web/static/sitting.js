// A sitting's pages: saving as the student types, the countdown, checks and hints in place, and the calculator.

import { placeKeypad } from "./answers.js";
import { causeIn, Outbox, pageIn } from "./outbox.js";
import { enhance } from "./site.js";

const HEARTBEAT_MS = 60000; // how soon an idle page learns of added time, or of answers from another device
const WARNINGS = [300, 60]; // seconds left
const TIMEOUT_MS = 20000;

const root = document.getElementById("sitting");
const paper = document.getElementById("paper");
const outbox = new Outbox(root.dataset);
const shownStamps = new Map(); // of what each box holds, once that differs from what the page came with
let ends = Number(root.dataset.ends) || null;
let heardAt = Date.now();
let isFilling = false;
const waiting = new Set(); // the actions that have been asked for and are not yet done
let turn = Promise.resolve();

const controlsOf = (field) => [...document.getElementsByName(field)];
const isTicked = (control) => ["radio", "checkbox"].includes(control.type);
const announce = (text) => (document.getElementById("announcer").textContent = text);

function valuesOf(field) {
  return controlsOf(field).filter((control) => !isTicked(control) || control.checked).map((control) => control.value);
}

/** Puts answers from storage or from another device into their boxes, unless those hold something later. */
function fill(answers) {
  for (const [field, { values, stamp }] of answers) {
    const controls = controlsOf(field).filter((control) => !control.matches(":disabled, [readonly]"));
    if (!controls.length || shownStamps.get(field) > stamp) continue;
    shownStamps.set(field, stamp);
    const asSaved = (texts) => texts.map((text) => text.replace(/\s+/g, " ").trim()).join("\0");
    if (asSaved(valuesOf(field)) === asSaved(values)) continue;
    controls.forEach((control, index) => {
      if (isTicked(control)) control.checked = values.includes(control.value);
      else control.value = values[index] ?? "";
    });
    isFilling = true;
    controls[0].dispatchEvent(new Event("input", { bubbles: true })); // for its preview
    isFilling = false;
  }
}

function showStatus() {
  if (outbox.status === "ended") return location.assign(root.dataset.page);
  const kept = outbox.isStored ? "Your answers are kept on this device." : "Keep this page open: it holds your answers.";
  const [tone, textContent, link] = {
    saved: ["good", "All answers saved"],
    saving: ["plain", "Saving…"],
    offline: ["warn", `No connection. ${kept} Trying again…`],
    outage: ["warn", `${outbox.cause ?? "No connection to the site."} ${kept} Trying again…`],
    "signed-out": ["bad", `You are signed out. ${kept} `, { href: root.dataset.signIn, textContent: "Sign in" }],
    stranded: [
      "bad",
      "The sitting has ended, and your last answers may not have arrived. Stay here and tell your instructor: if time is added, they will be sent. ",
      { href: root.dataset.page, textContent: "Go on without them" },
    ],
  }[outbox.status];
  const status = Object.assign(document.getElementById("save-status"), { textContent, className: `save-status ${tone}` });
  // A screen reader hears of trouble, and not of every save.
  status.ariaLive = tone === "warn" || tone === "bad" ? "assertive" : "off";
  if (link) status.append(Object.assign(document.createElement("a"), link));
  const siteIsBack = ["saved", "stranded"].includes(outbox.status);
  if (siteIsBack) paper?.querySelectorAll("[data-complaint]").forEach((notice) => notice.remove());
  for (const part of root.querySelectorAll(".question, .actions")) part.inert = outbox.status === "stranded";
}

/** The site has not taken something. `reason` is its own, if it gave one. */
class NotTaken extends Error {
  constructor(reason) {
    super();
    this.reason = reason;
  }
}

async function reach(address, options) {
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (response.status >= 500) throw new NotTaken(await causeIn(response));
  return response;
}

/** `fields` is called for each try, since a refused one may bring a new token. */
async function post(address, fields) {
  const body = () => new URLSearchParams([...fields(), ["in_place", 1]]);
  const send = () => reach(address, { method: "POST", body: body(), redirect: "manual" });
  const response = await send();
  if (response.type !== "opaqueredirect" && ![400, 403].includes(response.status)) return response;
  // A save finds out whether the sitting has ended, they are signed out, or they have signed in again in another tab.
  if (!(await outbox.flush())) throw new NotTaken(outbox.cause);
  return send();
}

async function saveAll() {
  if (outbox.unsent.size && !(await outbox.flush())) throw new NotTaken(outbox.cause);
}

let lastLeft = Infinity;
function tick() {
  const left = ends ? Math.max(0, Math.ceil((ends - outbox.now) / 1000)) : Infinity;
  const countdown = document.querySelector("[data-countdown]");
  if (countdown && (left < 6 * 3600 || countdown.title)) {
    countdown.title ||= "Time left";
    const two = (number) => String(Math.floor(number)).padStart(2, "0");
    const clock = `${left >= 3600 ? `${Math.floor(left / 3600)}:` : ""}${two((left / 60) % 60)}:${two(left % 60)}`;
    countdown.textContent = !ends ? "" : left ? `${clock} left` : "Time is up";
    countdown.classList.toggle("bad", left <= WARNINGS[0]);
  }
  if (WARNINGS.some((mark) => left <= mark && lastLeft > mark)) announce(`${Math.ceil(left / 60)} min left`);
  // The server alone ends a sitting, so once the time is up the page asks until it has.
  const isDue = left ? Date.now() - heardAt > HEARTBEAT_MS && !document.hidden : lastLeft || Date.now() - heardAt > 4000;
  if (isDue) {
    heardAt = Date.now();
    outbox.flush();
  }
  lastLeft = left;
}

function prepare(part) {
  for (const button of part.querySelectorAll("[data-without-script]")) button.hidden = true;
}

/** Sends a check or a hint once the answers are saved, and shows the question as it then stands. */
async function sendInPlace(button) {
  const question = button.closest(".question");
  const tokens = [paper.elements.csrf_token, ...question.querySelectorAll('[name^="token-"]')];
  const fields = () => [["action", button.value], ...tokens.map(({ name, value }) => [name, value])];
  const sentAt = outbox.stamp;
  const typed = () => [...question.querySelectorAll("[data-answer]")].map(({ dataset }) => dataset.answer);
  const response = await post(paper.getAttribute("action"), fields);
  const fresh = (await pageIn(response)).getElementById(question.id);
  if (!fresh) throw new Error("no question came back");
  const since = typed().filter((field) => shownStamps.get(field) > sentAt);
  const meanwhile = since.map((field) => [field, { values: valuesOf(field), stamp: shownStamps.get(field) }]);
  const hadFocus = question.contains(document.activeElement);
  prepare(fresh);
  question.replaceWith(fresh);
  fill(meanwhile);
  enhance(fresh);
  const box = fresh.querySelector("[data-preview]:not([readonly])");
  if (box) placeKeypad(box);
  if (hadFocus) (box && matchMedia("(pointer: fine)").matches ? box : fresh).focus({ preventScroll: true });
  const news = fresh.querySelectorAll(button.value.startsWith("hint") ? ".hint" : "[data-notice], .feedback");
  announce([...news].map((element) => element.innerText).join(" "));
}

function complain(near, error, advice) {
  if (outbox.status === "ended") return; // the next page is on its way
  const text =
    outbox.status === "signed-out" ? `You are signed out. ${advice}: sign in, then try again.`
    : `${error.reason ?? "The site could not be reached."} ${advice}: try again in a moment.`;
  near.parentElement.querySelector(":scope > [data-complaint]")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice bad after", role: "alert", textContent: text });
  notice.dataset.complaint = "";
  near.after(notice);
  notice.scrollIntoView({ block: "nearest" });
}

async function act(action) {
  // An earlier check may have redrawn its question, or finished it.
  const button = paper.querySelector(`button[value="${action}"]`);
  if (!button) return;
  try {
    await saveAll();
    if (action !== "review") return await sendInPlace(button);
    await reach("/healthz"); // rather than leave the questions for the browser's error page
    location.assign(`${root.dataset.page}/hand-in`);
  } catch (error) {
    complain(button.closest(".actions"), error, "Your answers are kept here");
  }
}

/** What is pressed during a slow check waits its turn. The same button pressed again does not. */
function submit(event) {
  event.preventDefault();
  const pressed = event.submitter?.name ? event.submitter : null;
  const action = (pressed ?? document.activeElement.closest(".question")?.querySelector('[value^="check-"]'))?.value;
  if (!action) return outbox.flush();
  if (waiting.has(action)) return;
  waiting.add(action);
  turn = turn.then(() => act(action)).finally(() => waiting.delete(action));
}

function watchCalculator(input) {
  let request;
  input.closest("details").addEventListener("toggle", ({ target }) => target.open && input.focus());
  input.addEventListener("input", () => {
    request?.abort();
    const { signal } = (request = new AbortController());
    const body = new URLSearchParams({ calculation: input.value, csrf_token: paper.elements.csrf_token.value });
    setTimeout(async () => {
      const response = await fetch(input.dataset.calculate, { method: "POST", body, signal, redirect: "error" }).catch(() => null);
      const html = response?.ok ? await response.text().catch(() => "") : "The calculator needs a connection.";
      if (signal.aborted) return;
      document.getElementById("calculated").innerHTML = html;
      enhance(input.closest("details"));
    }, 250);
  });
}

function runOpenSitting() {
  outbox.addEventListener("change", showStatus);
  outbox.addEventListener("reply", ({ detail }) => {
    [ends, heardAt] = [detail.ends, Date.now()];
    fill(Object.entries(detail.answers));
  });
  addEventListener("online", () => outbox.flush());
  addEventListener("pagehide", () => outbox.sendNow());
  document.addEventListener("visibilitychange", () => (document.hidden ? outbox.sendNow() : outbox.flush()));
  const left = outbox.unsent;
  fill(left);
  showStatus();
  if (left.size) {
    outbox.status = "saving";
    showStatus();
    outbox.flush();
  }
  tick();
  setInterval(tick, 500);
}

function runPaper() {
  const keep = (widget) => {
    const field = widget.dataset.answer;
    shownStamps.set(field, outbox.put(field, valuesOf(field), widget.closest(".question").id.replace("question-", "Question ")));
  };
  prepare(paper);
  paper.addEventListener("submit", submit);
  paper.addEventListener("input", ({ target }) => !isFilling && target.closest("[data-answer]") && keep(target.closest("[data-answer]")));
  // On a slow connection, typing may have begun before this script arrived.
  for (const widget of paper.querySelectorAll("[data-answer]")) {
    const isChanged = (control) =>
      isTicked(control) ? control.checked !== control.defaultChecked
      : control.options ? control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected))
      : control.value !== control.defaultValue;
    if (controlsOf(widget.dataset.answer).some(isChanged)) keep(widget);
  }
  paper.querySelectorAll("[data-calculate]").forEach(watchCalculator);
}

/** This page must list what is really saved, so answers that were still on their way are sent first. */
function runHandIn(form) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      if (outbox.unsent.size) return await saveAll().then(() => location.reload());
      const response = await post(form.action, () => new FormData(form));
      if (response.ok) location.assign(root.dataset.page);
      else form.submit(); // for the page that says why it was refused
    } catch (error) {
      complain(form, error, "Your hand-in is not confirmed");
    }
  });
  if (outbox.unsent.size) outbox.addEventListener("reply", () => location.reload());
}

function listUnsent(notice) {
  const saved = JSON.parse(notice.dataset.saved);
  for (const [field, { label, values, stamp }] of outbox.unsent) {
    if (saved[field] >= stamp) {
      outbox.forget(field); // it arrived as its tab closed
      continue;
    }
    notice.hidden = false;
    notice.querySelector("ul").append(Object.assign(document.createElement("li"), { textContent: `${label}: ${values.join(" ")}` }));
  }
}

if (paper) runPaper();
else if (root.dataset.save) runHandIn(document.getElementById("hand-in"));
if (root.dataset.save) runOpenSitting();
else listUnsent(document.getElementById("unsent"));
