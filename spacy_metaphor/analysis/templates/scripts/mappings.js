"use strict";
// Searching a lexicon's mappings.

const sources = findAll("section");

// A source of that name comes first, then those whose name or nouns start so, then the rest.
function closeness({ dataset }, word) {
  const name = fold(dataset.source);
  return word
    ? [name === word, name.startsWith(word), dataset.words.includes(`,${word}`), true].indexOf(true)
    : 0;
}

function filter() {
  const [source, target] = [find("#source").value, find("#target").value];
  const word = fold(find("#query").value);
  let found = 0;
  for (const section of sources) {
    const isNamed = closeness(section, word) < 3;
    let own = 0;
    for (const row of findAll("tr[data-target]", section)) {
      row.hidden =
        !(isNamed || row.dataset.words.includes(`,${word}`)) ||
        ![row.dataset.target, ""].includes(target);
      own += !row.hidden;
    }
    section.hidden =
      ![section.dataset.source, ""].includes(source) || (!own && (!isNamed || Boolean(target)));
    found += section.hidden ? 0 : own;
  }
  fill(
    find("#sources"),
    sources.toSorted((a, b) => closeness(a, word) - closeness(b, word)),
  );
  find("#found").textContent = `Mappings shown: ${found}`;
}

find(".controls").addEventListener("input", filter);
filter();
