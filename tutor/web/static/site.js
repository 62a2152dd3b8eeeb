// What every page gets when JavaScript is on.

const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Shows each time under `root` in the reader's own zone. */
export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time[data-local]")) {
    time.textContent = clock.format(new Date(time.dateTime));
  }
}

localiseTimes(document);

// A double click sends a form once. The pause is short, since a download leaves the page in place.
const sentAt = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - sentAt.get(event.target) < 1000) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
