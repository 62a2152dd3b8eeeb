// Keeps the live view of a quiz up to date.

const SECONDS = 10;
const control = document.querySelector("[data-live-switch]");

async function update() {
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(SECONDS * 1000) });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const [fresh, shown] = [page, document].map((each) => each.querySelector("[data-live]"));
  if (!fresh) throw new Error("The reply was not the live view.");
  // Whoever is reading keeps their place: the same link in focus, and the table scrolled as it was.
  const focused = shown.contains(document.activeElement) && document.activeElement;
  const { scrollLeft, scrollTop } = shown.querySelector(".sheet") ?? {};
  shown.replaceWith(fresh);
  fresh.querySelector(".sheet")?.scrollTo(scrollLeft, scrollTop);
  if (focused) {
    const same = [...fresh.querySelectorAll("a")].find((link) => link.href === focused.href);
    (same ?? fresh.querySelector(".sheet"))?.focus({ preventScroll: true });
  }
}

async function keepUp() {
  if (control.querySelector("input").checked && !document.hidden) {
    const worked = await update().then(() => true, () => false);
    document.querySelector("[data-live-trouble]").hidden = worked;
  }
  setTimeout(keepUp, SECONDS * 1000);
}

if (control) {
  control.hidden = false;
  setTimeout(keepUp, SECONDS * 1000);
}
