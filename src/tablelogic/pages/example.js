const words = [...document.querySelectorAll("button")];
const charts = document.querySelectorAll("#attention svg");

for (const chosen of words) {
  chosen.addEventListener("click", () =>
    words.forEach((word, index) => {
      word.setAttribute("aria-pressed", word === chosen);
      charts[index].setAttribute("display", word === chosen ? "inline" : "none");
    }),
  );
}
