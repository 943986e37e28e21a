"use strict";

const LINES_PER_PAGE = 50;
const GROUPS_SHOWN = 1000;

const find = (selector) => document.querySelector(selector);
const data = JSON.parse(find("#data").textContent);
const number = (value) => value.toLocaleString("en");
const fold = (text) => text.normalize("NFC").toLowerCase();
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

// Users' text only ever enters the page as text nodes.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Sets every filter, so that none is left over from an earlier search.
function showConcordance(filters) {
  for (const name of ["query", "group", "source", "target"]) {
    if (find(`#${name}`)) find(`#${name}`).value = filters[name] ?? "";
  }
  if (filters.query) find("#match").value = "whole";
  search();
  find("#concordance").scrollIntoView();
}

function addOptions(selector, names) {
  for (const name of [...names].sort(byName)) find(selector).add(new Option(name, name));
}

function wordButton(row, className, hint) {
  const button = element("button", `word ${className}`, row.metaphor);
  button.append(element("small", "", number(row.uses)));
  button.title = hint;
  button.onclick = () => showConcordance({ query: row.metaphor, group: row.group });
  return button;
}

function chartCell(rate, highest) {
  const stretch = (className, from, to) => {
    const node = element("div", className);
    node.style.left = `${(100 * from) / highest}%`;
    node.style.width = `${(100 * (Math.min(to, highest) - from)) / highest}%`;
    return node;
  };
  const parts = [stretch(rate.low === null ? "bar unsure" : "bar", 0, rate.per_1000_words)];
  if (rate.low !== null) parts.push(stretch("interval", rate.low, rate.high));
  return element("td", "chart", ...parts, stretch("overall", data.overall, data.overall));
}

function rateRow(rate, highest) {
  const figures = [
    rate.per_1000_words.toFixed(data.digits),
    rate.low === null ? "none" : [rate.low, rate.high].map((end) => end.toFixed(data.digits)).join(" to "),
    ...[rate.metaphors, rate.words, rate.documents].map(number),
  ];
  const cells = figures.map((figure) => element("td", "number", figure));
  return element("tr", "", element("th", "", rate.group), chartCell(rate, highest), ...cells);
}

const distinctive = new Map(data.rates.map((rate) => [rate.group, []]));
for (const row of data.distinctive) distinctive.get(row.group).push(row);

function distinctiveRow({ group }) {
  const buttons = distinctive.get(group).map((row) => {
    const hint =
      `${row.per_1000_words} per 1,000 words, against ${row.others_per_1000_words} elsewhere; ` +
      `in ${row.documents} of the group's documents; keyness ${row.keyness}`;
    return wordButton(row, row.significant ? "significant" : "chance", hint);
  });
  return element("tr", "", element("th", "", group), element("td", "", ...buttons));
}

const ORDERS = {
  // A rate without an interval rests on too little to head the list.
  rate: (a, b) => (a.low === null) - (b.low === null) || b.per_1000_words - a.per_1000_words,
  name: (a, b) => byName(a.group, b.group),
  words: (a, b) => b.words - a.words,
};

function showGroups() {
  const name = fold(find("#name").value.trim());
  const fewest = Number(find("#fewest").value);
  const rates = data.rates
    .filter((rate) => rate.documents >= fewest && fold(rate.group).includes(name))
    .sort(ORDERS[find("#order").value])
    .slice(0, GROUPS_SHOWN);
  // One very wide interval is cut off, so that it does not squash every bar.
  const tallest = Math.max(data.overall, ...rates.map((rate) => rate.per_1000_words)) || 1;
  const highest = Math.min(1.5 * tallest, Math.max(tallest, ...rates.map((rate) => rate.high)));
  find("#rates tbody").replaceChildren(...rates.map((rate) => rateRow(rate, highest)));
  const withWords = rates.filter((rate) => distinctive.get(rate.group).length);
  find("#distinctive tbody").replaceChildren(...withWords.map(distinctiveRow));
  find("#shown").textContent = `${number(rates.length)} of ${number(data.rates.length)} groups`;
}

const lines = data.lines.map(([place, left, word, right, score, metaphor, ...details]) => {
  const [id, group] = data.documents[place];
  const line = { id, group, left, word, right, score, metaphor };
  data.details.forEach((name, index) => (line[name] = details[index]));
  return line;
});
const MATCHES = {
  start: (line, query) => line.metaphor.startsWith(query) || fold(line.word).startsWith(query),
  whole: (line, query) => line.metaphor === query,
  line: (line, query) =>
    (line.folded ??= fold(`${line.left} ${line.word} ${line.right}\n${line.id}`)).includes(query),
};
let found = [];
let first = 0;

function search() {
  const query = fold(find("#query").value.trim());
  const group = find("#group").value;
  const matches = MATCHES[find("#match").value];
  found = lines.filter((line) => (!group || line.group === group) && (!query || matches(line, query)));
  for (const side of ["source", "target"]) {
    const domain = find(`#${side}`)?.value;
    if (domain) found = found.filter((line) => (line[side] || data.none) === domain);
  }
  if (find("#line-order")?.value === "novelty") found.sort((a, b) => (b.novelty ?? -1) - (a.novelty ?? -1));
  showLines(0);
}

// The details go under the line, as columns of their own would leave no room for the context.
function lineRows(line) {
  const facts = data.details
    .filter((name) => line[name] !== null)
    .map((name) => [name, name === "novelty" ? line[name].toFixed(2) : line[name]])
    .map(([name, value]) => element("span", "", `${name} `, element("bdi", "", value)));
  if (!facts.length) return [lineRow(line)];
  const [before, middle, after] = [[], facts, []].map((parts) => element("td", "", ...parts));
  [middle.colSpan, after.colSpan] = [3, 2];
  return [lineRow(line), element("tr", "details", before, middle, after)];
}

function lineRow(line) {
  const row = element(
    "tr",
    "",
    element("td", "source", line.group),
    element("td", "left", element("bdi", "", line.left)),
    element("td", "hit", element("mark", "", line.word)),
    element("td", "", line.right),
    element("td", "number", line.score.toFixed(2)),
    element("td", "source left", element("bdi", "", line.id)),
  );
  row.title = `${line.left} ${line.word} ${line.right}\n${line.group}, ${line.id}`;
  return row;
}

function showLines(start) {
  first = start;
  const page = found.slice(first, first + LINES_PER_PAGE);
  find("#concordance tbody").replaceChildren(...page.flatMap(lineRows));
  find("#found").textContent = found.length
    ? `${number(first + 1)} to ${number(first + page.length)} of ${number(found.length)}`
    : "No lines";
  find("#previous").disabled = first === 0;
  find("#next").disabled = first + page.length === found.length;
}

for (const row of data.commonest) {
  find("#commonest .words").append(wordButton(row, "", `in ${number(row.documents)} documents`));
}
find("#freshest tbody")?.append(...data.freshest.flatMap((row) => lineRows({ ...row, id: row.doc_id })));
addOptions("#group", distinctive.keys());
find("#rates .controls").oninput = showGroups;
find("#concordance .controls").oninput = search;
find("#previous").onclick = () => showLines(first - LINES_PER_PAGE);
find("#next").onclick = () => showLines(first + LINES_PER_PAGE);
showGroups();
search();
