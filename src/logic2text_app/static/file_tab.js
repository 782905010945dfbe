const { tab, maxBytes } = element.querySelector("[data-tab]").dataset;
const zones = [...element.querySelectorAll("input[type=file]")].map((input) => input.dataset.subject);

// `inputs` are those of the answer that is shown, and `edits` have been made since. Python's `Request` has their shapes.
let { inputs, edits } = storage.load(tab) ?? { inputs: {}, edits: [] };
let downloads = {};
const toUpload = new WeakMap(); // by edit
const uploaded = new Map(); // by path, to send again if the server loses it

const view = new View(element.querySelector(".view"), ask, { accept });

async function send(file) {
  const { path } = await upload(file);
  uploaded.set(path, file);
  return path;
}

async function ask() {
  for (const edit of edits) if (toUpload.has(edit) && !edit.file.path) edit.file.path = await send(await toUpload.get(edit));
  const reply = await call("files", { inputs, edits });
  const lost = reply.missing?.filter((path) => uploaded.has(path)) ?? [];
  if (!lost.length) return reply;
  const moved = {};
  for (const path of lost) moved[path] = await send(uploaded.get(path));
  return call("files", { inputs, edits, moved });
}

function accept(reply) {
  ({ inputs, downloads } = reply);
  edits = [];
  storage.save(tab, { inputs, edits });
  const open = Object.values(inputs.files ?? {}).map((file) => file.path);
  for (const path of uploaded.keys()) if (!open.includes(path)) uploaded.delete(path);
  view.root.classList.remove("has-new-file");
}

function submit(edit) {
  edits.push(edit);
  storage.save(tab, { inputs, edits });
  view.refresh();
}

function choose(zone, file, content) {
  const edit = { kind: "file", subject: zone, file };
  if (content) toUpload.set(edit, content);
  // An upload that is still pending must not hold up the file that replaces it.
  for (const earlier of edits) if (earlier.subject === zone) toUpload.delete(earlier);
  view.root.classList.add("has-new-file");
  submit(edit);
}

function chooseExample(name) {
  zones.forEach((zone, index) => choose(zone, index ? null : { name, is_example: true }));
}

function drop(input) {
  const [file] = input.files;
  if (!file) return;
  // A copy can still be sent when the file on disk has changed. What cannot be read, such as a folder, is sent empty.
  const copy = async () => new File([await file.arrayBuffer().catch(() => "")], file.name);
  choose(input.dataset.subject, { name: file.name, size: file.size }, file.size <= maxBytes && copy());
  input.value = "";
}

function commit(control) {
  const { kind, subject } = control.dataset;
  view.typedIn = null;
  // A chosen value is exact: a sheet's name may end in a space.
  submit({ kind, subject, name: control.name, value: control.matches("select") ? control.value : control.value.trim() });
}

const commitTyping = () => view.typedIn && commit(view.typedIn);

async function download(name) {
  commitTyping();
  if (!(await view.settled()) || !(name in downloads)) return;
  const href = URL.createObjectURL(new Blob([downloads[name]], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyParagraph() {
  commitTyping();
  if (!(await view.settled())) return;
  getSelection().selectAllChildren(element.querySelector(".paragraph"));
  document.execCommand("copy"); // `navigator.clipboard` is missing on a page that another machine serves over HTTP
}

element.addEventListener("input", ({ target }) => {
  if (!target.matches("input[data-kind]")) return;
  view.typedIn = target;
  view.showStatus();
});
element.addEventListener("change", ({ target }) => {
  if (target.matches("input[type=file]")) drop(target);
  else if (target.matches("select")) commit(target);
});
element.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && commitTyping());
element.addEventListener("focusout", commitTyping);
addEventListener("pagehide", commitTyping);
element.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.example) chooseExample(dataset.example);
  else if (dataset.remove) choose(dataset.remove, null);
  else if (dataset.download) download(dataset.download);
  else if ("copy" in dataset) copyParagraph();
});

if (inputs.files || edits.length) view.refresh();
else chooseExample(element.querySelector("[data-example]").dataset.example);
