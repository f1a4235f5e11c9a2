// A report's choices, and keeping the reader's place while the report follows new judgements.
htmx.config.morphIgnore.push("open");

document.addEventListener("htmx:before:request", (event) => {
  if (document.hidden && event.target.matches('[hx-trigger^="every"]')) event.preventDefault();
});

for (const form of document.querySelectorAll("form[data-submit-on-change]")) {
  // Several choices are usually made together inside a fold, so those wait for its button.
  form.addEventListener("change", ({ target }) => target.closest("details") || form.requestSubmit());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const isKept = ([name, value]) => name !== "subset_name" && (value || name === "predictors" || name === "groups");
    location.search = new URLSearchParams([...new FormData(form)].filter(isKept));
  });
}
