"use strict";
// Adding files to the study, and watching them being annotated.

const cards = new Map();

async function send(path, body) {
  showError(null);
  showImports(await ask(path, "POST", body));
}

function showImports({ imports, other_results }) {
  for (const entry of imports) {
    // A card is redrawn only when it changes, so that a form being filled in is left alone.
    const state = JSON.stringify({ ...entry, progress: null });
    if (cards.get(entry.number)?.state !== state)
      cards.set(entry.number, { state, node: importCard(entry) });
    const bar = find("progress", cards.get(entry.number).node);
    if (bar && entry.progress !== null) {
      bar.value = entry.progress;
      bar.nextSibling.textContent = `Finding and explaining metaphors: ${Math.floor(100 * entry.progress)}%`;
    }
  }
  const nodes = imports.map((entry) => cards.get(entry.number).node).reverse();
  const list = find("#imports");
  if (nodes.length !== list.children.length || nodes.some((node, at) => node !== list.children[at]))
    fill(list, nodes);
  find("#sample").hidden = imports.length + other_results.length > 0;
  find("#others").textContent = other_results.length
    ? `The study also has these results: ${other_results.join(", ")}.`
    : "";
  clearTimeout(showImports.timer);
  if (imports.some((entry) => entry.state === "running" || entry.is_working)) {
    showImports.timer = setTimeout(() => ask("imports").then(showImports), 700);
  }
}

function importCard(entry) {
  const { number, state, files, outcome, notices } = entry;
  const action = (label, path, body) =>
    element("button", { onclick: () => send(`imports/${number}/${path}`, body) }, label);
  const remove = () =>
    confirm("Remove these texts and their results from the study? Your corrections stay.") &&
    send(`imports/${number}/remove`);
  const isRunning = state === "running" || entry.is_working;
  const actions = isRunning
    ? [state === "running" && action("Stop", "stop")]
    : [
        state === "done" && [
          element("a.button.primary", { href: "start" }, "Explore"),
          action("Annotate again", "start", entry.choices),
        ],
        state === "stopped" && action("Go on", "start", entry.choices),
        element("button", { onclick: remove }, "Remove"),
      ];
  const title =
    files.length > 1
      ? `${files[0]} and ${counted(files.length - 1, "other file")}`
      : (files[0] ?? "No files");
  const waiting =
    state === "stopped" ? "Stopping…" : entry.is_working ? "Reading the files…" : "Waiting…";
  return element(
    "section.card",
    element("header", element("h2", title), element("div.actions", actions)),
    isRunning && [element("progress"), element("p", { role: "status" }, waiting)],
    !isRunning && state === "stopped" && element("p", "Stopped. What was done is kept."),
    outcome && element(state === "failed" ? "p.warning" : "p", outcome),
    ["new", "failed"].includes(state) && choicesForm(entry),
    notices.length > 0 &&
      element(
        "ul.note",
        notices.map((notice) => element("li", notice)),
      ),
  );
}

function choicesForm({ number, tables, files, choices }) {
  const form = find("#choices").content.firstElementChild.cloneNode(true);
  const { elements } = form;
  const showColumns = () => {
    const own = Object.entries(tables).filter(([name]) => name !== elements.metadata.value);
    const columns = [...new Set(own.flatMap(([, names]) => names))].map((name) => [name]);
    fillSelect(elements.text_column, columns);
    fillSelect(elements.id_column, [["", "id, or else the row"], ...columns]);
    for (const select of [elements.text_column, elements.id_column])
      select.parentNode.hidden = !columns.length;
  };
  fillSelect(elements.metadata, [["", "None"], ...Object.keys(tables).map((name) => [name])]);
  elements.metadata.parentNode.hidden = files.length < 2 || elements.metadata.length < 2;
  elements.metadata.value = choices.metadata;
  elements.metadata.onchange = showColumns;
  showColumns();
  for (const [name, value] of Object.entries(choices))
    elements[name][name === "check_language" ? "checked" : "value"] = value;
  form.onsubmit = (event) => {
    event.preventDefault();
    send(`imports/${number}/start`, {
      ...Object.fromEntries(new FormData(form)),
      check_language: elements.check_language.checked,
    });
  };
  return form;
}

// `files` has [name, file] for each. A name may have folders in it.
async function upload(files) {
  const visible = files.filter(([name]) => !/(^|\/)(\.|~\$)/.test(name));
  if (!visible.length) return;
  const { number } = await ask("imports", "POST");
  try {
    for (const [at, [name, file]] of visible.entries()) {
      find("#uploading").textContent = `Copying file ${at + 1} of ${visible.length}…`;
      await ask(
        `imports/${number}/files/${name.split("/").map(encodeURIComponent).join("/")}`,
        "PUT",
        file,
      );
    }
  } catch (error) {
    // Half of a corpus must not pass for the whole.
    await send(`imports/${number}/remove`);
    throw error;
  } finally {
    find("#uploading").textContent = "";
  }
  await send(`imports/${number}/look`);
  find("#imports select")?.focus();
}

async function filesIn(entry) {
  if (entry.isFile)
    return [
      [
        entry.fullPath.slice(1),
        await new Promise((resolve, reject) => entry.file(resolve, reject)),
      ],
    ];
  const [reader, files] = [entry.createReader(), []];
  for (
    let batch;
    (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length;
  ) {
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
  return files;
}

for (const input of findAll("#drop input")) {
  input.onchange = () =>
    upload([...input.files].map((file) => [file.webkitRelativePath || file.name, file])).finally(
      () => (input.value = ""),
    );
}
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    find("#drop").classList.toggle("over", type === "dragover");
  });
}
addEventListener("drop", async ({ dataTransfer }) => {
  const dropped = [...dataTransfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
    });
  await upload((await Promise.all(dropped)).flat());
});
find("#sample button").onclick = () => send("imports/sample");
ask("imports").then(showImports);
