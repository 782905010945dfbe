const pane = document.querySelector(".table");
const body = document.querySelector("tbody");
const cells = body.querySelectorAll("td");
const rows = body.querySelectorAll("tr");
const buttons = document.querySelectorAll("ol button");
const folds = document.head.appendChild(document.createElement("style"));

const picked = (elements, indices) => (indices ? indices.split(" ").map((index) => elements[index]) : []);

function choose(button) {
  const isChosen = button.getAttribute("aria-pressed") !== "true";
  buttons.forEach((other) => other.setAttribute("aria-pressed", other === button && isChosen));
  body.querySelectorAll(".evidence, .named").forEach((element) => element.classList.remove("evidence", "named"));
  folds.textContent = "";
  if (!isChosen) return;
  const evidence = picked(cells, button.dataset.cells);
  const named = picked(rows, button.dataset.rows);
  evidence.forEach((cell) => cell.classList.add("evidence"));
  named.forEach((row) => row.classList.add("named"));
  body.classList.toggle("has-named", named.length > 0);
  fold(new Set(evidence.map((cell) => cell.cellIndex)));
  const row = named[0] ?? evidence[0]?.parentElement;
  if (row) reveal([...row.querySelectorAll(".evidence")].at(-1) ?? row);
}

// If the evidence and the rows' names do not fit side by side, the other columns are hidden.
function fold(columns) {
  const headers = [...pane.querySelectorAll("thead th")];
  const isNeeded = (header) => columns.has(header.cellIndex) || header.matches(".name");
  const span = headers.slice(headers.findIndex(isNeeded), headers.findLastIndex(isNeeded) + 1);
  if (span.reduce((width, header) => width + header.offsetWidth, 0) <= pane.clientWidth) return;
  const others = span.filter((header) => !isNeeded(header));
  folds.textContent = others.map((header) => `tr > :nth-child(${header.cellIndex + 1}) { display: none; }`).join("");
}

// Only the table scrolls. scrollIntoView would move the page too, and take the sentence out of sight.
function reveal(cell) {
  pane.scrollLeft = 0;
  const [box, view] = [cell.getBoundingClientRect(), pane.getBoundingClientRect()];
  const headerHeight = pane.querySelector("thead").offsetHeight;
  const bottom = Math.min(view.bottom, innerHeight);
  if (box.top < view.top + headerHeight || box.bottom > bottom) pane.scrollTop += box.top - view.top - headerHeight - box.height;
  pane.scrollLeft = box.right - view.left - pane.clientWidth;
}

buttons.forEach((button) => button.addEventListener("click", () => choose(button)));
