// A button with data-copy puts that text on the clipboard.
import { tell } from "./site.js";

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  try {
    await navigator.clipboard.writeText(target.dataset.copy);
    tell("Copied.", false);
  } catch {
    tell("The browser does not allow copying here. Select the text and copy it yourself.");
  }
});
