"use strict";

const DOMAINS_SHOWN = 80;
const MAPPINGS_SHOWN = 300;

const domainWords = new Map(data.domain_words);
const allWords = data.domain_words.reduce((sum, [, words]) => sum + words, 0);
const mappings = data.domains.map(([group, source, target, uses, documents]) => {
  return { group, source, target, uses, documents, rate: (1000 * uses) / domainWords.get(group) };
});
const isWhole = (row) => row.source !== data.none && row.target !== data.none;
const asRate = (rate) => (rate < 0.005 ? "<0.01" : rate.toFixed(2));

function linesButton(label, filters, hint) {
  const button = element("button", "word", label);
  button.title = hint;
  button.onclick = () => showConcordance(filters);
  return button;
}

// One side's domains in the order chosen. Beyond the limit, the rarest are left to the filters.
function axis(rows, side) {
  const uses = new Map();
  for (const row of rows) uses.set(row[side], (uses.get(row[side]) ?? 0) + row.uses);
  const hasNone = uses.delete(data.none);
  const names = [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a) || byName(a, b));
  const shown = names.slice(0, DOMAINS_SHOWN);
  if (find("#domain-order").value === "name") shown.sort(byName);
  const count = shown.length < names.length ? `${shown.length} of ${names.length}` : names.length;
  return { names: hasNone ? [...shown, data.none] : shown, count };
}

function showMatrix(rows, group) {
  const [sources, targets] = [axis(rows, "source"), axis(rows, "target")];
  const key = (source, target) => `${source}\n${target}`;
  const counts = new Map();
  let most = 1;
  for (const row of rows) {
    const uses = (counts.get(key(row.source, row.target)) ?? 0) + row.uses;
    counts.set(key(row.source, row.target), uses);
    if (isWhole(row)) most = Math.max(most, uses);
  }
  const cell = (source, target) => {
    const uses = counts.get(key(source, target));
    if (!uses) return element("td", "");
    const rate = asRate((1000 * uses) / (group ? domainWords.get(group) : allWords));
    const label = find("#measure").value === "rate" ? rate : number(uses);
    const hint = `${source} → ${target}. Uses: ${number(uses)}; per 1,000 words: ${rate}`;
    const node = element("td", "", linesButton(label, { group, source, target }, hint));
    const shade = isWhole({ source, target }) ? 0.75 * Math.sqrt(uses / most) : 0;
    node.style.background = `rgba(74, 140, 212, ${shade})`;
    return node;
  };
  const headings = targets.names.map((target) => element("th", "", element("span", "", target)));
  const corner = element("th", "", "Target →\nSource ↓");
  find("#matrix thead").replaceChildren(element("tr", "", corner, ...headings));
  find("#matrix tbody").replaceChildren(
    ...sources.names.map((source) => {
      const cells = targets.names.map((target) => cell(source, target));
      return element("tr", "", element("th", "", source), ...cells);
    }),
  );
  return `Sources: ${sources.count}; targets: ${targets.count}`;
}

function mappingRow(row) {
  const hint = `in ${number(row.documents)} of the group's documents`;
  return element(
    "tr",
    "",
    element("th", "", row.group),
    element("td", "", linesButton(`${row.source} → ${row.target}`, row, hint)),
    element("td", "number", number(row.uses)),
    element("td", "number", asRate(row.rate)),
  );
}

function showDomains() {
  const sides = ["group", "source", "target"];
  const chosen = Object.fromEntries(sides.map((side) => [side, find(`#domain-${side}`).value]));
  const rows = mappings.filter((row) => sides.every((side) => !chosen[side] || row[side] === chosen[side]));
  const size = showMatrix(rows, chosen.group);
  const measure = find("#measure").value;
  rows.sort((a, b) => isWhole(b) - isWhole(a) || b[measure] - a[measure]);
  find("#mappings tbody").replaceChildren(...rows.slice(0, MAPPINGS_SHOWN).map(mappingRow));
  const cut = rows.length > MAPPINGS_SHOWN ? `. The list has the top ${MAPPINGS_SHOWN} of ${number(rows.length)}` : "";
  find("#domains-shown").textContent = rows.length ? size + cut : "No metaphors";
}

addOptions("#domain-group", domainWords.keys());
for (const side of ["source", "target"]) {
  const names = new Set(mappings.map((row) => row[side]));
  addOptions(`#domain-${side}`, names);
  addOptions(`#${side}`, names);
}
find("#domains .controls").oninput = showDomains;
showDomains();
