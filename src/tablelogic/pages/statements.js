const cells = document.querySelectorAll("tbody td");
const buttons = document.querySelectorAll("ol button");

function choose(button) {
  const wasChosen = button.getAttribute("aria-pressed") === "true";
  buttons.forEach((other) => other.setAttribute("aria-pressed", other === button && !wasChosen));
  document.querySelectorAll("td.evidence").forEach((cell) => cell.classList.remove("evidence"));
  if (wasChosen || !button.dataset.cells) return;
  const evidence = button.dataset.cells.split(" ").map((index) => cells[index]);
  evidence.forEach((cell) => cell.classList.add("evidence"));

  // The row with the most marked cells is the one that the sentence is about.
  const marks = (cell) => cell.parentElement.querySelectorAll(".evidence").length;
  const focus = evidence.reduce((best, cell) => (marks(cell) > marks(best) ? cell : best));
  focus.scrollIntoView({ block: "nearest", inline: "nearest" });
}

buttons.forEach((button) => button.addEventListener("click", () => choose(button)));
