// The steps on the way to and from an LMS that need no click.

document.querySelector("form[data-send-at-once]")?.submit();

if (document.querySelector("[data-registered]")) {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}

// What an instructor picks in the new window must reach the LMS from this frame.
document.querySelector("[data-new-window]")?.addEventListener("click", () => {
  const timer = setInterval(async () => {
    const reply = await fetch(location.href).catch(() => null);
    if (reply?.status === 400) clearInterval(timer);
    else if ((await reply?.text())?.includes("data-send-at-once")) location.reload();
  }, 3000);
  setTimeout(() => clearInterval(timer), 10 * 60_000);
}, { once: true });
