// What every page gets when JavaScript is on.

const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

// A region that may scroll is a tab stop only while it does.
const overflow = new ResizeObserver((entries) => {
  for (const { target } of entries) target.tabIndex = target.scrollWidth > target.clientWidth ? 0 : -1;
});

/** Shows times in the reader's own zone, and watches regions that may scroll. Call it on anything added to a page. */
export function enhance(root) {
  const watch = () => root.querySelectorAll('[role="group"][tabindex="0"]').forEach((region) => overflow.observe(region));
  document.fonts.ready.then(watch);
  for (const time of root.querySelectorAll("time[data-local]")) {
    time.textContent = clock.format(new Date(time.dateTime));
  }
}

enhance(document);

// A double click sends a form once. The pause is short, since a download leaves the page in place.
const sentAt = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - sentAt.get(event.target) < 1000) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
