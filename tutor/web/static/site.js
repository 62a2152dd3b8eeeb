// What every page gets when JavaScript is on.

// In the page's language, so that these times look like those that the server writes.
const clock = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

// A region that may scroll is a tab stop only while it does.
const setTabStop = (region) => (region.tabIndex = region.scrollWidth > region.clientWidth ? 0 : -1);
const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => setTabStop(target)));

/** Shows times in the reader's own zone, and watches regions that may scroll. Call it on anything added to a page. */
export function enhance(root) {
  for (const region of root.querySelectorAll('[role="group"][tabindex="0"]')) {
    setTabStop(region);
    document.fonts.ready.then(() => resizes.observe(region));
  }
  for (const time of root.querySelectorAll("time[data-local]")) {
    time.textContent = clock.format(new Date(time.dateTime));
  }
}

enhance(document);

for (const tab of document.querySelectorAll(":is(.course-tabs, .sub-tabs) > [aria-current]")) {
  const { left, width } = tab.getBoundingClientRect();
  tab.parentElement.scrollLeft = left + (width - tab.parentElement.clientWidth) / 2;
  tab.parentElement.addEventListener("keyup", ({ target }) => target.scrollIntoView({ block: "nearest", inline: "nearest" }));
}

// A double click sends a form once. The pause is short, since a download leaves the page in place, unless a second
// sending would fail for carrying a code that the first has spent.
const pauseAfter = (form) => (form.querySelector('[autocomplete="one-time-code"]') ? 15_000 : 1000);
const sentAt = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - sentAt.get(event.target) < pauseAfter(event.target)) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
