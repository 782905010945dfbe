const form = document.querySelector("form");
const examples = [...document.querySelectorAll("article")];

function filter() {
  const words = form.querySelector("input").value.toLowerCase();
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  for (const example of examples) {
    const fits = ({ name, value }) =>
      name === "faults" ? example.dataset.faults.split(" ").includes(value) : example.dataset[name] === value;
    example.hidden = !(chosen.every(fits) && example.textContent.toLowerCase().includes(words));
  }
  form.querySelector("output").value = `${examples.filter((example) => !example.hidden).length} of ${examples.length}`;
}

form.addEventListener("input", filter);
form.addEventListener("change", filter);
form.addEventListener("submit", (event) => event.preventDefault());
filter();
