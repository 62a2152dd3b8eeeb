// Conveniences on the course pages, all of which work without them.

for (const menu of document.querySelectorAll("[data-time-zone]")) {
  if (menu.value) continue;
  menu.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  menu.value ||= ""; // a zone that the menu lacks would leave nothing chosen
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const box = button.previousElementSibling;
    box.select();
    // Browsers offer the clipboard only over https or on this machine.
    const copied = await (navigator.clipboard?.writeText(box.value).then(() => true, () => false) ?? false);
    if (copied || document.execCommand("copy")) button.textContent = "Copied";
  });
}

for (const all of document.querySelectorAll("[data-tick-all]")) {
  all.hidden = false;
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll("[type=checkbox]:not([data-not-with-all])")) box.checked = all.checked;
  });
}

for (const button of document.querySelectorAll("[data-confirm]")) {
  button.addEventListener("click", (event) => confirm(button.dataset.confirm) || event.preventDefault());
}
