"use strict";
// The filters. They live in the address, and the panel and the chips only show it.

const FILTER_NAMES = {
  about: "about",
  window: "within",
  source: "source",
  target: "target",
  min_novelty: "novelty from",
  pos: "",
  ignore: "without",
  word: "word",
  search: "search",
  where: "",
};
// A choice in these adds to the earlier ones. In the others it replaces them.
const ADDING = ["source", "target", "pos", "where"];
const LISTS = ["about", "ignore"];
const POS_NAMES = { NOUN: "Nouns", VERB: "Verbs", ADJ: "Adjectives", ADV: "Adverbs" };
const panel = find("#filters");

const address = () => new URLSearchParams(location.search);
let choices;

// `changes` has a value or a list of them for each name. An empty one goes.
function go(changes, draw = refresh) {
  const query = address();
  for (const [name, values] of Object.entries({ first: "", ...changes })) {
    query.delete(name);
    for (const value of new Set([values].flat())) if (value) query.append(name, value);
  }
  if (!query.has("over")) query.delete("step");
  if (`${query}` !== `${address()}`)
    history.pushState(null, "", query.size ? `?${query}` : location.pathname);
  return draw();
}

function showChoices() {
  const { elements } = panel;
  const columns = Object.keys(choices.columns).map((name) => [name]);
  for (const role of ROLES) fillSelect(elements[role], domainOptions(choices.used[role]));
  fillSelect(elements.pos, [["", "All"], ...choices.pos.map((tag) => [tag, POS_NAMES[tag]])]);
  fillSelect(elements.by, [["", "Nothing"], ...columns, ["doc_id", "Document"]]);
  fillSelect(elements.over, [["", "Nothing"], ...columns]);
  fillSelect(find("#where-column"), [...columns, ["doc_id"]]);
  showValues();
  const drop = () => ask("domains", "DELETE").then(reopen);
  fill(
    find("#domain-table"),
    choices.domain_table && link(`Stop using ${choices.domain_table}`, drop),
  );
}

function showValues() {
  fill(
    find("#where-values"),
    (choices.columns[find("#where-column").value] ?? []).map((value) => new Option(value)),
  );
}

function showFilters() {
  const query = address();
  const levels = new Map([
    ["", "All"],
    ["0.15", "Not bleached"],
    ["0.45", "Vivid"],
    ["0.7", "Freshest"],
  ]);
  const novelty = query.get("min_novelty") ?? "";
  fillSelect(panel.elements.min_novelty, [
    ...levels.set(novelty, levels.get(novelty) ?? `From ${novelty}`),
  ]);
  for (const input of findAll("[name]", panel)) {
    const values = query.getAll(input.name);
    if (ADDING.includes(input.name)) {
      input.value = "";
      if (input.options?.length) input.options[0].text = values.length ? "Add another…" : "All";
    } else {
      input.value = LISTS.includes(input.name) ? values.join(", ") : (values[0] ?? "");
    }
  }
  find("[name=show]").value = query.get("show") ?? "";
  const chips = [...query]
    .filter(([name]) => name in FILTER_NAMES)
    .map(([name, value]) => [
      sentences(FILTER_NAMES[name], value),
      () => go({ [name]: query.getAll(name).filter((other) => other !== value) }),
    ]);
  fillChips(find("#chips"), chips, () =>
    go(Object.fromEntries(Object.keys(FILTER_NAMES).map((name) => [name, ""]))),
  );
}

panel.onchange = ({ target: { name, value } }) => {
  if (!name) return showValues();
  if (name === "where" && value) value = `${find("#where-column").value}=${value}`;
  if (ADDING.includes(name)) return go({ [name]: [...address().getAll(name), value] });
  if (LISTS.includes(name)) return go({ [name]: value.split(/[,;]/).map((word) => word.trim()) });
  // A search replaces the word that was clicked.
  return go({ [name]: value.trim(), ...(name === "search" && { word: "" }) });
};
panel.onsubmit = (event) => event.preventDefault();
panel.elements.search.oninput = ({ target }) => target.value || go({ search: "" });

const narrowScreen = matchMedia("(max-width: 800px)");
narrowScreen.onchange = () => (find("#panel").open = !narrowScreen.matches);
narrowScreen.onchange();
