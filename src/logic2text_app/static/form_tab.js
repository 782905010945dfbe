const boxes = Object.fromEntries([...element.querySelectorAll("textarea")].map((box) => [box.name, box]));
const valuesOf = (names) => Object.fromEntries(names.map((name) => [name, boxes[name].value]));

// The picture waits longest, so that the model writes the sentence first.
const views = [
  ["written", ["form", "caption"], 250],
  ["verdict", ["form", "caption", "sentence"], 250],
  ["picture", ["form", "caption"], 900],
].flatMap(([name, reads, delay]) => {
  const root = element.querySelector(`#${name}`);
  return root ? [{ reads, view: new View(root, () => call(name, valuesOf(reads)), { delay }) }] : [];
});

function changed(names) {
  storage.save("form", valuesOf(Object.keys(boxes)));
  for (const { reads, view } of views) if (names.some((name) => reads.includes(name))) view.refresh();
}

function fill(values) {
  for (const [name, box] of Object.entries(boxes)) box.value = values[name] ?? "";
  changed(Object.keys(boxes));
}

const exampleOf = (button) => JSON.parse(button.dataset.example);

element.addEventListener("input", ({ target }) => changed([target.name]));
element.addEventListener("click", ({ target }) => target.dataset.example && fill(exampleOf(target)));
fill(storage.load("form") ?? exampleOf(element.querySelector("[data-example]")));
