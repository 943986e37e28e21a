"use strict";
// The concordance, and a line's passage.

const LINES_PER_PAGE = 50;
const LINES_COPIED = 5000;
const STATUS_NAMES = {
  unchecked: "Not yet",
  checked: "Kept",
  struck: "Struck out",
  added: "Added by you",
};

// Offsets count characters, where JavaScript's strings count an emoji as two.
const charactersOf = (text) => (/[\ud800-\udfff]/.test(text) ? [...text] : text);
const between = (characters, start, end) => {
  const part = characters.slice(Math.max(start, 0), end);
  return Array.isArray(part) ? part.join("") : part;
};
const placeKey = (line) => `${line.document} ${line.start}`;
const asDecimal = (value) => value?.toFixed(2);

function levelOf({ novelty }) {
  if (novelty === null || novelty === undefined) return "";
  return novelty >= view.levels.vivid
    ? "vivid"
    : novelty >= view.levels.conventional
      ? "conventional"
      : "bleached";
}

const hit = (line, onclick) =>
  element(
    `button.hit.${levelOf(line)}.${line.status}`,
    { onclick, "data-key": placeKey(line) },
    line.word,
  );

// `order` is a column's name, after a minus for falling order.
function showLines({ lines, total, first, order, caption }) {
  const table = find(".lines");
  const text = (part) => element("bdi", { lang: view.lang }, part);
  const source = (line) => [
    line.cluster && element("span.clustered", { title: "In a cluster of this source" }, "⁂ "),
    line.source,
  ];
  const hasDomains = view.details.includes("source");
  const sortable = [
    ["Left", (line) => text(line.before), "left"],
    ["Metaphor", (line) => hit(line), "word"],
    ["Right", (line) => text(line.after), "right"],
    hasDomains && ["Source", source, "source"],
    hasDomains && ["Target", (line) => line.target, "target"],
    view.details.includes("novelty")
      ? ["Novelty", (line) => asDecimal(line.novelty), "novelty"]
      : ["Score", (line) => asDecimal(line.score), "score"],
    view.by.length
      ? [view.by.join(" / "), (line) => line.group, "group"]
      : ["Document", (line) => line.doc_id, "doc_id"],
  ].filter(Boolean);
  const columns = sortable.map(([heading, cell, name]) => {
    const [natural, reversed] = ["novelty", "score"].includes(name)
      ? [`-${name}`, name]
      : [name, `-${name}`];
    const onclick = () => backend.turn({ order: order === natural ? reversed : natural, first: 0 });
    return [element("button.link", { onclick, "data-key": name }, heading), cell, name];
  });
  keepingFocus(table, () => fillTable(table, [...columns, backend.checkColumn], lines));
  const sorted = findAll("th", table).find((head) => head.className === order.replace("-", ""));
  if (order) sorted?.setAttribute("aria-sort", order.startsWith("-") ? "descending" : "ascending");
  findAll("tbody tr", table).forEach((row, at) => {
    row.className = lines[at].status;
    row.onclick = (event) =>
      event.target.closest(".check") || getSelection().toString() || openPassage(lines[at]);
  });
  const range = `${number(first + 1)} to ${number(first + lines.length)} of ${counted(total, "line")}.`;
  find("#found").textContent = sentences(total ? range : "No lines.", caption);
  for (const [id, to] of [
    ["#previous", first - LINES_PER_PAGE],
    ["#next", first + LINES_PER_PAGE],
  ]) {
    find(id).disabled = to < 0 || to >= total;
    find(id).onclick = async () => {
      await backend.turn({ order, first: to });
      jumpTo("#concordance");
    };
  }
}

// No cell may start a formula when it is pasted or opened in a spreadsheet.
const guarded = (cell) =>
  typeof cell !== "string" || /^-\d+([.,]\d+)?$/.test(cell)
    ? cell
    : cell.replace(/^(?=[\t\r]|\s*[=+\-@])|(?<=[;\r\n])(?=[=+\-@])/g, "'");

async function copyLines() {
  const { rows, total } = await backend.table(LINES_COPIED);
  const cells = rows.map((row) =>
    row.map((cell) => guarded(typeof cell === "string" ? cell.replace(/\s+/g, " ") : cell)),
  );
  const count = rows.length - 1;
  copy(
    d3.tsvFormatRows(cells),
    `Copied ${count < total ? `the first ${number(count)} of ` : ""}${counted(total, "line")}.`,
  );
}

// A passage's text, with its lines as buttons. `plain` renders the text between them.
function passageNodes(passage, choose, plain = (text) => text) {
  const characters = charactersOf(passage.text);
  const stretch = (from, to) => between(characters, from - passage.start, to - passage.start);
  const [start, end] = [passage.start, passage.start + characters.length];
  // The words at the edges may be cut in two.
  const lead = start
    ? (stretch(start, passage.lines[0]?.start ?? end).match(/^\S*\s/)?.[0] ?? "")
    : "";
  let done = start + [...lead].length;
  const nodes = passage.lines.map((line) => {
    const before = plain(stretch(done, line.start), done);
    done = line.end;
    return [before, hit(line, () => choose(line))];
  });
  const rest = stretch(done, end);
  return [
    start > 0 && "… ",
    nodes,
    passage.is_last ? plain(rest, done) : [plain(rest.replace(/\s\S*$/, ""), done), "\u00a0…"],
  ];
}

async function openPassage(line) {
  showPassage(await backend.passage(line), line);
  find("#passage").showModal();
  find("#passage-text [aria-current]")?.focus();
}

function showPassage(passage, { start, ...chosen }) {
  const line = passage.lines.find((other) => other.start === start) ?? { start, ...chosen };
  const choose = (other) => showPassage(passage, other);
  const text = find("#passage-text");
  find("#passage-title").textContent = passage.doc_id;
  fill(
    find("#passage-meta"),
    Object.entries(passage.meta).map(([name, value]) => value && fact(name, value)),
  );
  keepingFocus(text, () =>
    fill(text, passageNodes(passage, choose, backend.markable?.(passage, choose))),
  );
  text.lang = view.lang;
  const current = findAll("button", text).find((button) => button.dataset.key === placeKey(line));
  current?.setAttribute("aria-current", "true");
  oneTabStop(text, current);
  const facts = {
    Word: line.word,
    Means: line.paraphrase,
    Source: line.source,
    Target: line.target,
    "Said of": line.argument,
    Novelty: levelOf(line) && `${asDecimal(line.novelty)}, ${levelOf(line)}`,
    "Model's score": line.score && `${asDecimal(line.score)} of 1`,
    Checked: STATUS_NAMES[line.status],
  };
  fill(
    find("#passage-word"),
    Object.entries(facts).map(([name, value]) => value && fact(name, value)),
  );
  backend.showEditor?.(passage, line);
}
