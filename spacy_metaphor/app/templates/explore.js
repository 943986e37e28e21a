"use strict";
// The backend of the app: every figure and line is asked of the server, for the address's filters.

const withFilters = (path, more = {}) =>
  `${path}?${new URLSearchParams([...address(), ...Object.entries(more)])}`;
const fetchLines = () => ask(withFilters("lines", { count: LINES_PER_PAGE }));

// Draws what `load` gives, unless a later request has overtaken it.
async function redraw(load, draw) {
  const turn = (redraw.turn = Symbol());
  showFilters();
  find("main").ariaBusy = true;
  const [answer, error] = await load().then(
    (value) => [value],
    (reason) => [null, reason],
  );
  if (turn !== redraw.turn) return;
  showError(error);
  find("#opening").hidden = true;
  // Figures for the earlier filters would pass for these.
  find("#sections").hidden = Boolean(error);
  if (!error) draw(answer);
  find("main").ariaBusy = false;
}

const drawLines = (page) =>
  showLines({ ...page, order: address().get("order") ?? "", caption: view.checking });

function refresh() {
  const load = async () => [await ask(withFilters("view")), await fetchLines()];
  return redraw(load, ([next, page]) => {
    showView(next);
    drawLines(page);
  });
}

// Unless the figures too are on their way.
const refreshLines = () =>
  find("main").ariaBusy === "true" ? refresh() : redraw(fetchLines, drawLines);

async function reopen() {
  choices = await ask("choices").finally(() => (find("#opening").hidden = true));
  showChoices();
  await refresh();
}

const backend = {
  checkColumn,
  markable,
  showEditor,

  async narrow({ group, period, ...filters }) {
    const values = view.by.length > 1 ? group?.split?.(" / ") : [group];
    const chosen = [
      ...(group ? view.by.map((column, at) => `${column}=${values[at]}`) : []),
      period?.where,
    ].filter(Boolean);
    const columnOf = (condition) => condition.split("=")[0];
    const others = address()
      .getAll("where")
      .filter((old) => !chosen.map(columnOf).includes(columnOf(old)));
    const given = Object.entries(filters).filter(([, value]) => value);
    // A search by the metaphor would stand in for the word.
    const search = filters.word && address().has("match") && { search: "" };
    await go({ ...Object.fromEntries(given), ...search, where: [...others, ...chosen] });
    jumpTo("#concordance");
  },

  turn: (to) => go(to, refreshLines),
  passage: ({ document, start, end }) =>
    ask(`passage?${new URLSearchParams({ document, start, end })}`),
  table: (count) => ask(withFilters("table", { count })),
  save: (type) => saveFile(`lines.${type}`),
};

async function saveFile(name) {
  toast(`Writing ${name}…`);
  download(name, await ask(withFilters(name)));
}

for (const button of findAll("[data-save]")) button.onclick = () => saveFile(button.dataset.save);
for (const input of findAll("[data-load]")) {
  input.onchange = async () => {
    const [file] = input.files;
    const sent = ask(`${input.dataset.load}/${encodeURIComponent(file.name)}`, "PUT", file);
    const { count } = await sent.finally(() => (input.value = ""));
    await reopen();
    toast(
      count === undefined
        ? `Using the domains of ${file.name}.`
        : `Loaded ${counted(count, "correction")}.`,
    );
  };
}
find("[name=show]").onchange = ({ target }) => go({ show: target.value }, refreshLines);
addEventListener("popstate", refresh);
reopen();
