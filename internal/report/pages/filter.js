"use strict";
// A frame is made only when its row is opened, as a browser allows a page only so many.
document.addEventListener("toggle", (event) => {
  if (!event.target.open) return;
  for (const template of event.target.querySelectorAll("template")) template.replaceWith(template.content);
}, true);

// A link to a row opens it.
function openTarget() {
  const row = document.getElementById(location.hash.slice(1));
  if (row && row.matches("details")) {
    row.hidden = false;
    row.open = true;
    row.scrollIntoView();
  }
}
addEventListener("hashchange", openTarget);
openTarget();

const filters = document.querySelector(".filters");
if (filters) {
  const rows = [...document.querySelectorAll(".row")];
  const buttons = [...filters.querySelectorAll("button")];
  const search = filters.querySelector("input");
  const words = new Map();
  const wordsOf = (row) => words.get(row) ?? words.set(row, row.textContent.toLowerCase()).get(row);
  const apply = () => {
    const tones = buttons.filter((b) => b.ariaPressed === "true").map((b) => b.dataset.tone);
    const wanted = search.value.trim().toLowerCase();
    for (const row of rows) {
      row.hidden = (tones.length > 0 && !tones.includes(row.dataset.tone)) || (wanted !== "" && !wordsOf(row).includes(wanted));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    filters.querySelector("output").value = shown < rows.length ? `${shown} of ${rows.length} shown` : "";
  };
  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      apply();
    });
  }
  search.addEventListener("input", apply);
  filters.hidden = false;
}
