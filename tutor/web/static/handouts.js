// Keeps each export's progress up to date until it is ready.

const PAUSE_MS = 1500;

async function watch() {
  const cards = document.querySelectorAll("[data-writing]");
  if (!cards.length) return;
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    for (const card of cards) {
      const fresh = page.getElementById(card.id);
      // One that is about to be deleted stays still.
      if (fresh && !card.querySelector("details[open]")) card.replaceWith(fresh);
    }
  } finally {
    setTimeout(watch, PAUSE_MS);
  }
}

setTimeout(watch, PAUSE_MS);
