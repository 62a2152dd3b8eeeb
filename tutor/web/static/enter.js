// Starts the drill for someone who followed a link to it. The problem takes this page's place in the
// history, so that Back does not come here and bounce forward again.

const form = document.querySelector("main form");
const button = form.querySelector("button");
button.disabled = true;
try {
  const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (response.ok) location.replace(response.url);
} finally {
  button.disabled = false;
}
