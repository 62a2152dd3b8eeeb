// The editor's live variant and faults, the verifier's progress, and the page that describes a data set.

import { enhance } from "./site.js";

const PAUSE_MS = 450; // between the last keystroke and the preview
const POLL_MS = 1000;
const byId = (id) => document.getElementById(id);

/** The page that a request leads to. It throws if the server gives none that holds `id`. */
async function load(url, body, id) {
  const response = await fetch(url, body ? { method: "POST", body } : {});
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.redirected && !response.url.includes("/sign-in")) return { page, leadsTo: response.url };
  if (!page.getElementById(id)) throw new Error(page.querySelector("main p")?.textContent);
  return { page, part: page.getElementById(id) };
}

function notice(text) {
  return Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: text });
}

const FAILED = "The server did not answer as it should. What you typed is still here; you may need to sign in again in another tab.";

async function followVerifier() {
  while (document.querySelector("#status [data-waiting]")) {
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    const { part } = await load(location.href, null, "status").catch(() => ({}));
    if (part && part.textContent !== byId("status").textContent) byId("status").replaceChildren(...part.childNodes);
  }
}

/** Calls that come while `work` is under way become one more call after it. */
function oneAtATime(work) {
  let running = null;
  let again = false;
  return () => {
    again = true;
    running ??= (async () => {
      while (again) {
        again = false;
        await work();
      }
      running = null;
    })();
    return running;
  };
}

function setUpEditor(editor) {
  const source = byId("source");
  let seed = Math.floor(Math.random() * 1e6);
  let pause = null;
  let isUnsaved = "unsaved" in editor.dataset;

  /** In the form, the control nearest to the key that a fault names. */
  function controlFor(fault) {
    for (let key = fault.split(": ")[0]; key; key = key.slice(0, Math.max(key.lastIndexOf("."), 0))) {
      const quoted = CSS.escape(key);
      const found = editor.querySelector(`[name="${quoted}"], :is([data-key="${quoted}"], [data-rows="${quoted}"]) :is(input, textarea)`);
      if (found) return found;
    }
    return null;
  }

  function markFaults() {
    const faults = [...document.querySelectorAll("#preview [data-line]")];
    const count = document.querySelectorAll("#preview .faults > li").length;
    Object.assign(byId("fault-flag"), { hidden: !count, textContent: count === 1 ? "1 fault" : `${count} faults` });
    for (const control of editor.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
    if (!source) return faults.forEach((fault) => controlFor(fault.dataset.fault)?.setAttribute("aria-invalid", "true"));
    const faulty = faults.map((fault) => Number(fault.dataset.line));
    const lines = source.value.split("\n").slice(0, 5000);
    source.rows = lines.length + 1;
    const numbers = lines.map((_, index) => {
      const text = `${index + 1}\n`;
      return faulty.includes(index + 1) ? Object.assign(document.createElement("mark"), { textContent: text }) : text;
    });
    editor.querySelector(".line-numbers").replaceChildren(...numbers);
  }

  async function show(url, body) {
    const preview = byId("preview");
    const wasOpen = byId("secrets")?.open;
    try {
      preview.replaceChildren(...(await load(url, body, "preview")).part.childNodes);
    } catch {
      preview.replaceChildren(notice(FAILED));
    }
    if (wasOpen && byId("secrets")) byId("secrets").open = true;
    enhance(preview);
    markFaults();
  }

  const redraw = oneAtATime(() => show(editor.dataset.previewUrl, new URLSearchParams([...new FormData(editor), ["seed", seed]])));

  function addSpareRow(row) {
    const rows = row.parentElement;
    const index = rows.querySelectorAll(".form-row").length;
    const spare = row.cloneNode(true);
    spare.ariaLabel = spare.ariaLabel.replace(/\d+$/, index + 1);
    for (const field of spare.querySelectorAll(".field")) {
      const [label, control] = field.children;
      control.name = control.name.replace(/\d+(?=\.\w+$)/, index);
      control.id = label.htmlFor = control.name;
      control.value = "";
    }
    rows.append(spare);
  }

  document.addEventListener("input", ({ target }) => {
    if (target.form !== editor) return;
    isUnsaved ||= target.name !== "style";
    const row = target.closest("[data-rows] > .form-row");
    if (row && !row.nextElementSibling) addSpareRow(row);
    if (source) markFaults();
    clearTimeout(pause);
    pause = setTimeout(redraw, PAUSE_MS);
  });

  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-another]")) {
      seed += 1;
      redraw();
    } else if (target.matches("[data-line]") && !source) {
      controlFor(target.dataset.fault)?.focus();
    } else if (target.matches("[data-line]")) {
      const lines = source.value.split("\n");
      const number = Math.min(target.dataset.line, lines.length);
      const end = lines.slice(0, number).join("\n").length;
      source.focus({ preventScroll: true });
      source.setSelectionRange(end - lines[number - 1].length, end);
      const top = source.getBoundingClientRect().top + (number * source.scrollHeight) / source.rows;
      scrollBy(0, top - innerHeight / 2);
    }
  });

  // Before the guard against double clicks, which would swallow a second answer tried within a second.
  document.addEventListener("submit", async (event) => {
    if (event.target === editor && !event.submitter?.formTarget) isUnsaved = false;
    if (event.target.id !== "try") return;
    event.preventDefault();
    await show(event.target.action, new URLSearchParams(new FormData(event.target)));
    document.querySelector("#preview .answer-notes")?.focus({ preventScroll: true });
  }, true);

  addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
  document.querySelector("[data-another]").hidden = false;
  markFaults();
  redraw();
}

/** The file stays in its box and is sent each time, so the server need keep nothing until the end. */
function setUpDescribing(form) {
  let creates = false;
  const send = oneAtATime(async () => {
    const body = new FormData(form);
    if (creates) body.set("create", "1");
    creates = false;
    form.ariaBusy = "true";
    try {
      const { part, leadsTo } = await load(form.action, body, "described");
      if (leadsTo) return location.assign(leadsTo);
      // Whatever was typed or ticked while the request was away stays.
      const typed = new FormData(form);
      const focused = document.activeElement.id;
      byId("described").replaceChildren(...part.childNodes);
      for (const control of byId("described").querySelectorAll("input, select")) {
        const value = typed.get(control.name);
        if (value === body.get(control.name)) continue;
        if (["checkbox", "radio"].includes(control.type)) control.checked = control.value === value;
        else if (value !== null) control.value = value;
      }
      enhance(form);
      byId(focused)?.focus({ preventScroll: true });
    } catch (error) {
      byId("error")?.remove();
      byId("described").append(Object.assign(notice(error instanceof TypeError ? FAILED : error.message || FAILED), { id: "error" }));
    }
    form.ariaBusy = null;
    byId("error")?.scrollIntoView({ block: "nearest" });
  });
  form.addEventListener("change", ({ target }) => "refresh" in target.dataset && send());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    creates ||= event.submitter?.name === "create";
    send();
  });
}

// A working copy holds git's files too, and need not be sent whole.
byId("folder")?.addEventListener("change", ({ target }) => {
  const wanted = new DataTransfer();
  for (const file of target.files) {
    const path = file.webkitRelativePath;
    if (/\.toml$|\/scenarios\/[^/]*\.csv$|^scenarios\/[^/]*\.csv$/i.test(path)) wanted.items.add(new File([file], path));
  }
  target.files = wanted.files;
});

if (byId("editor")) setUpEditor(byId("editor"));
if (byId("describe")) setUpDescribing(byId("describe"));
followVerifier();
