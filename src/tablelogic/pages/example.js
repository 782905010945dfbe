const words = [...document.querySelectorAll("button")];
const charts = document.querySelectorAll("#attention > div");

for (const chosen of words) {
  chosen.addEventListener("click", () =>
    words.forEach((word, index) => {
      word.setAttribute("aria-pressed", word === chosen);
      charts[index].hidden = word !== chosen;
    }),
  );
}
