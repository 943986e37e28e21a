"use strict";
// The backend of a saved report. Its figures are fixed, and its lines are searched and sorted here.

const stored = (name) =>
  findAll(`[data-store=${name}]`).flatMap((part) => JSON.parse(part.textContent));
const [layout] = stored("layout");
const documents = new Map(stored("documents"));
const excerpts = d3.group(stored("excerpts"), ([document]) => document);
const form = find("#concordance form");

const allLines = stored("lines").flatMap((part) => {
  const columns = Object.entries(part);
  return part.start.values.map((_, at) => {
    const line = {};
    for (const [name, { names, values }] of columns)
      line[name] = names ? names[values[at]] : values[at];
    const { doc_id, group, period } = documents.get(line.document);
    return Object.assign(line, { doc_id, group, period });
  });
});

// The text round a line, as far as the page has it, and where that starts.
function around(line, reach) {
  const own = excerpts.get(line.document);
  const excerpt = own[d3.bisector(([, start]) => start).right(own, line.start) - 1];
  const [offset, characters] = [excerpt[1], (excerpt.characters ??= charactersOf(excerpt[2]))];
  const start = Math.max(line.start - reach, offset);
  const end = Math.min(line.end + reach, offset + characters.length);
  return { start, end, stretch: (from, to) => between(characters, from - offset, to - offset) };
}

// As in concordance.csv: the whole words on each side.
function withContext(line) {
  if (line.left !== undefined) return line;
  const { start, end, stretch } = around(line, layout.context + 1);
  let [before, after] = [stretch(start, line.start), stretch(line.end, end)];
  if (line.start - start > layout.context) before = before.replace(/^\S*\s+(?=\S)|^./su, "");
  if (end - line.end > layout.context) after = after.replace(/(?<=\S)\s+\S*$|.$/su, "");
  [line.before, line.after] = [before.trimStart(), after.trimEnd()].map((side) =>
    side.replace(/\s+/g, " "),
  );
  return Object.assign(line, { left: line.before.trim(), right: line.after.trim() });
}

const MATCHES = {
  "": (line, text) =>
    (line.folded ??= fold(withContext(line).before + line.word + line.after)).includes(text),
  start: (line, text) => line.key.startsWith(text) || fold(line.word).startsWith(text),
  whole: (line, text) => line.key === text || fold(line.word) === text,
};
const nearestWords = (text) =>
  fold(text)
    .match(/[\p{L}\p{M}\p{N}]+|\S/gu)
    ?.map((word) => (/[\p{L}\p{N}]/u.test(word) ? word : "!")) ?? [];
const SORT_KEYS = {
  left: (line) => nearestWords(withContext(line).left).reverse().slice(0, 3).join(" "),
  right: (line) => nearestWords(withContext(line).right).slice(0, 3).join(" "),
  word: (line) => fold(line.word),
  doc_id: (line) => line.document,
};

function sideOf(role, name) {
  const domain = name ?? view.none;
  return { domain, family: view.domains.families[role][view.domains.names.indexOf(domain)] };
}

// What was chosen by a click elsewhere on the page, and has no menu here.
let clicked = {};
let order = "";
let found = [];
let caption;

function search() {
  const chosen = controlsOf(find("#concordance"));
  const text = fold(chosen.search);
  const hasDomain = (line, role) =>
    !chosen[role] || isInDomain(sideOf(role, line[role]), chosen[role]);
  found = allLines.filter(
    (line) =>
      (!chosen.group || line.group === chosen.group) &&
      ROLES.every((role) => hasDomain(line, role)) &&
      (!clicked.word || line.key === clicked.word) &&
      (!clicked.period || line.period === clicked.period) &&
      (!text || MATCHES[chosen.match](line, text)),
  );
  sortFound();
  const filters = Object.entries({ ...clicked, ...chosen, match: "" }).filter(([, value]) => value);
  const remove = (name) => () => {
    if (name in clicked) delete clicked[name];
    else form.elements[name].value = "";
    search();
  };
  fillChips(
    find("#chips"),
    filters.map(([name, value]) => [`${name}: ${value}`, remove(name)]),
    () => backend.narrow({}),
  );
  caption =
    filters.length > 0 &&
    `Only ${filters.map(([name, value]) => `${name} “${value}”`).join(", ")}.`;
  showPage(0);
}

function sortFound() {
  const name = order.replace("-", "");
  if (!name) return;
  const key = SORT_KEYS[name] ?? ((line) => line[name] ?? (ROLES.includes(name) ? "" : -1));
  const sign = order.startsWith("-") ? -1 : 1;
  const compare = ([a], [b]) => sign * (typeof a === "number" ? a - b : byName(a, b));
  found = found
    .map((line) => [key(line), line])
    .sort(compare)
    .map(([, line]) => line);
}

function showPage(first) {
  const lines = found.slice(first, first + LINES_PER_PAGE).map(withContext);
  showLines({ lines, total: found.length, first, order, caption });
}

const backend = {
  // Sets every filter, so that none is left over from an earlier search.
  narrow({ word, period, ...menus }) {
    clicked = { word, period: period?.label };
    for (const name of ["search", "group", ...ROLES]) form.elements[name].value = menus[name] || "";
    search();
    jumpTo("#concordance");
  },

  turn(to) {
    if (to.order === order) return showPage(to.first);
    order = to.order;
    search();
  },

  passage(line) {
    const { start, end, stretch } = around(line, layout.reach);
    const { doc_id, meta, length } = documents.get(line.document);
    const lines = allLines.filter(
      (other) => other.document === line.document && other.start >= start && other.end <= end,
    );
    if (!lines.some((other) => other.start === line.start)) lines.push(line);
    return {
      doc_id,
      meta,
      start,
      text: stretch(start, end),
      is_last: end === length,
      lines: d3.sort(lines, (other) => other.start),
    };
  },

  table(most = Infinity) {
    const cell = (line, content) => {
      if (content === "metaphor") return line.status === "unchecked" ? null : "yes";
      return content.startsWith("meta.")
        ? documents.get(line.document).meta[content.slice(5)]
        : line[content];
    };
    const rows = found
      .slice(0, most)
      .map(withContext)
      .map((line) => layout.columns.map(([, content]) => cell(line, content)));
    return { rows: [layout.columns.map(([heading]) => heading), ...rows], total: found.length };
  },

  async save(type) {
    const { rows } = this.table();
    if (type === "csv") {
      // Without the byte-order mark, Excel reads UTF-8 as the system's code page.
      return download(
        "lines.csv",
        new Blob(["\ufeff", d3.csvFormatRows(rows.map((row) => row.map(guarded))), "\n"]),
      );
    }
    const cells = rows.map(([left, ...rest]) => [{ value: left, align: "right" }, ...rest]);
    const columns = rows[0].map((name) => ({ width: ["left", "right"].includes(name) ? 70 : 14 }));
    download("lines.xlsx", await writeXlsxFile(cells, { columns, stickyRowsCount: 1 }).toBlob());
  },
};

showView(JSON.parse(find("#view").textContent));
const groupNames = new Set([...documents.values()].map(({ group }) => group));
for (const { group } of view.rates) groupNames.add(group);
fillSelect(form.elements.group, [
  ["", "All"],
  ...[...groupNames].sort(byName).map((name) => [name]),
]);
for (const role of view.domains ? ROLES : []) {
  const used = new Set(allLines.map((line) => line[role]));
  fillSelect(form.elements[role], domainOptions([...used].map((name) => sideOf(role, name))));
}
form.oninput = (event) => {
  // A search replaces the word that was clicked.
  if (event.target.name === "search") delete clicked.word;
  search();
};
find("#sampled").hidden = allLines.length === view.total.metaphors;
find("#sampled").textContent =
  `The page holds a random ${number(allLines.length)} of the lines. concordance.csv has all ${number(view.total.metaphors)}.`;
search();
