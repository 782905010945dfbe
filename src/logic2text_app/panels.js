element.addEventListener("change", (event) => {
  event.stopPropagation();
  const { name, value, dataset } = event.target;
  trigger("edit", { name, value, column: dataset.column ?? "" });
});

// Gradio patches a panel in place, which leaves a control as the visitor set it, even where the server disagrees.
watch("value", () => {
  for (const control of element.querySelectorAll("input, select")) {
    if (!control.matches("input:focus")) control.value = control.getAttribute("value");
  }
});
