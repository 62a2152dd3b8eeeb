// The quiz builder without page loads: searching, samples, adding and points. Each also works as a plain form.

import { enhance } from "./site.js";

const TIMEOUT_MS = 20000;
const complaint = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
let isUnsaved = false;

async function load(address, options) {
  const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS), ...options });
  if (response.status >= 500) throw new Error("the site is down");
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Takes these parts from a page that was fetched. If it lacks one, something went wrong that a reload will show. */
function swap(page, ...ids) {
  const trouble = page.querySelector("main > .notice.bad:not(#pool)");
  if (trouble) document.querySelector("main").prepend(trouble), trouble.scrollIntoView();
  if (!ids.every((id) => page.getElementById(id))) return location.reload();
  for (const id of ids) document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
}

/** Resolves to whether the site answered. If it did not, `advice` is shown. */
async function post(form, ids, advice) {
  const options = { method: "POST", body: new URLSearchParams(new FormData(form)), keepalive: true };
  const page = await load(form.getAttribute("action"), options).catch(() => null);
  if (page) {
    complaint.remove();
    swap(page, ...ids);
  } else {
    complaint.textContent = `The site did not answer. ${advice}`;
    document.querySelector("main").prepend(complaint);
    complaint.scrollIntoView();
  }
  return Boolean(page);
}

for (const unit of document.querySelectorAll("[data-unit]")) {
  const boxes = [...unit.querySelectorAll("input")];
  const all = Object.assign(unit.querySelector("button"), { hidden: false });
  all.addEventListener("click", () => {
    const checked = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = checked;
  });
}

async function showSample(details) {
  const link = details.querySelector("[data-another]");
  const hadFocus = link === document.activeElement;
  const sample = (await load(link.href).catch(() => null))?.getElementById("sample");
  if (!sample) return location.assign(link.href);
  sample.removeAttribute("id");
  details.lastElementChild.replaceChildren(sample);
  if (hadFocus) sample.querySelector("[data-another]").focus({ preventScroll: true });
  enhance(sample);
}

document.addEventListener("toggle", ({ target }) => {
  if (target.matches("[data-sample][open]") && !target.querySelector(".prompt")) showSample(target);
}, { capture: true });

document.addEventListener("click", (event) => {
  const details = event.target.closest("[data-another]")?.closest("[data-sample]");
  if (details) event.preventDefault(), showSample(details);
});

document.addEventListener("submit", async (event) => {
  const adder = event.target.closest("[data-add]");
  if (!adder || event.defaultPrevented) return; // site.js has seen a double click
  event.preventDefault();
  const advice = "That question may not have been added: reload to see.";
  if (await post(event.target, [adder.id, "found"], advice)) adder.querySelector("button").focus();
});

const search = document.querySelector("[data-live-search]");
let searching;
search?.addEventListener("input", () => {
  searching?.abort();
  const { signal } = (searching = new AbortController());
  const address = `?${new URLSearchParams(new FormData(search))}`;
  setTimeout(async () => {
    const page = await load(address, { signal }).catch(() => null);
    if (!page) return;
    swap(page, "results", "found");
    history.replaceState(null, "", address);
  }, 200);
});

const points = document.querySelector("[data-points]");
points?.querySelector("[data-save-points]")?.remove();
points?.addEventListener("change", async () => {
  const advice = "The points are not saved: press Enter in one of their boxes to try again.";
  if (points.reportValidity()) isUnsaved = !(await post(points, ["size"], advice));
});

// On a slow connection, people type before this script has come.
for (const [form, event] of [[search, "input"], [points, "change"]]) {
  const boxes = [...(form?.querySelectorAll("input:not([type=checkbox], [type=radio])") ?? [])];
  if (boxes.some((box) => box.value !== box.defaultValue)) form.dispatchEvent(new Event(event));
}

// Dates and settings are kept only by Save, and the tabs above them make it easy to leave without.
const terms = document.getElementById("terms");
terms?.addEventListener("input", () => (isUnsaved = true));
(terms ?? points)?.addEventListener("submit", () => (isUnsaved = false));
if (terms ?? points) addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

const pool = document.querySelector("[data-refresh]");
const watching = pool && setInterval(async () => {
  if (document.hidden) return;
  const page = await load(location.pathname).catch(() => null);
  if (!page?.getElementById("size")) return; // the site is down, or they are signed out
  const news = page.getElementById("pool");
  pool.className = news?.className ?? "notice good";
  pool.textContent = news?.textContent ?? "Every variant is ready.";
  if (!news) clearInterval(watching);
}, 3000);
