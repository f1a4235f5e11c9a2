// Downloads are fetched, so that they show progress and an error leaves the chosen files in place.
import { FROM_SCRIPT, messageOf, tell } from "./site.js";

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const address = submitter?.getAttribute("formaction") ?? form.action;
  form.classList.add("working");
  tell("");
  try {
    const response = await fetch(address, { method: "POST", body: new FormData(form), headers: FROM_SCRIPT });
    if (!response.ok) return tell(await messageOf(response));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch {
    tell("The files could not be sent. If one has changed, choose it again; and check that the server is running.");
  } finally {
    form.classList.remove("working");
  }
});

// A result belongs to the files that it was made from.
document.getElementById("pair").addEventListener("change", ({ target }) => {
  if (target.type === "file") document.getElementById("result").replaceChildren();
});
