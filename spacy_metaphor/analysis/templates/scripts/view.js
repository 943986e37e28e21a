"use strict";
// Drawing a whole view, as Python counted it. No script counts metaphors itself.
//
// The page supplies `backend`, from a file's own data or from the app's server:
//   narrow({ group, source, target, word, period })  shows those lines
//   turn({ order, first })                           sorts the lines, or turns their page
//   passage(line), table(mostLines), save(type)      give a passage, the lines' cells, a file

let view;

function showView(next) {
  view = next;
  const has = {
    groups: view.group_count > 1,
    trend: view.trend,
    domains: view.domains,
    clusters: view.clusters?.length,
    novelty: view.details.includes("novelty"),
    measures: measuresOf(view.total).length > 1,
  };
  for (const node of findAll("[data-needs]")) node.hidden = !has[node.dataset.needs];
  showOverview();
  if (has.domains) showLeading();
  if (has.novelty) showFreshest();
  if (has.clusters) showClusters();
  showTrend();
  showRates();
  showDomains();
  showWords();
  find("#methods .prose").textContent = view.methods;
}

function showOverview() {
  const { total } = view;
  document.title = find("h1").textContent = view.title;
  find("#lead").textContent = view.lead;
  find("#topic").textContent = view.topic;
  find("#selection").hidden = !view.selection;
  fill(
    find("#selection"),
    "Every figure counts only the metaphors ",
    element("strong", view.selection),
    ".",
  );
  fill(
    find("#notices"),
    view.notices.map((notice) => element("p.warning", notice)),
  );
  const tile = (name, value, note) => fact(name, value, element("small", note));
  const rates = measuresOf(total)
    .filter((measure, at) => !measure.isCorrected || at === 1)
    .map((measure) => {
      const rate = measured(total, measure);
      const note =
        rate.low === undefined
          ? "too few documents for an interval"
          : `95% interval ${asInterval(rate, measure)}`;
      return tile(measure.label.replace("p", "P"), asRate(rate.value, measure), note);
    });
  const size =
    "mentions" in total ? counted(total.mentions, "mention") : counted(total.words, "word");
  fill(
    find("#tiles"),
    tile("Metaphors", number(total.metaphors), `in ${counted(total.expressions, "expression")}`),
    rates,
    tile("Documents", number(total.documents), `with ${size}`),
    tile("Lines checked", number(total.checked), `of ${number(total.metaphors)}`),
  );
}

function showFreshest() {
  const item = (line) => {
    const facts = [
      line.source && line.target && mappingName(line),
      view.by.length ? line.group : line.doc_id,
    ];
    const text = element(
      "span",
      { lang: view.lang },
      `… ${line.before}`,
      hit(line),
      `${line.after}\u00a0…`,
    );
    return element(
      "li",
      { onclick: () => openPassage(line) },
      text,
      element("small", facts.filter(Boolean).join(" · ")),
    );
  };
  oneTabStop(fill(find("#freshest ol"), view.freshest.map(item)));
  find("#freshest .note").textContent =
    `The ${number(view.freshest.length)} of highest novelty, each word once${view.by.length ? " a group" : ""}. Sort the lines by novelty for the rest.`;
}

function showClusters() {
  const quote = (cluster) =>
    element(
      "blockquote",
      element(
        "small",
        element("strong", cluster.source),
        ` · ${view.by.length ? `${cluster.group} · ` : ""}${cluster.doc_id}`,
      ),
      element("p.prose", { lang: view.lang }, passageNodes(cluster, openPassage)),
    );
  oneTabStop(fill(find("#clusters .quotes"), view.clusters.map(quote)));
  find("#clusters .note").textContent = sentences(
    view.clusters.length < view.cluster_count &&
      `The ${view.clusters.length} most vivid of ${number(view.cluster_count)}; clusters.csv has all.`,
    view.selection && "Each holds at least one of the metaphors that are counted.",
    view.rules.cluster,
    "In the lines, ⁂ marks them.",
  );
}

function showWords() {
  const word = (row) => {
    const button = link([row.metaphor, element("small", number(row.uses))], () =>
      backend.narrow({ word: row.metaphor, group: row.group }),
    );
    button.classList.toggle("significant", Boolean(row.significant));
    return button;
  };
  oneTabStop(fill(find("#commonest"), view.commonest.map(word)));
  find("#commonest-note").textContent = sentences(
    view.commonest.length < view.metaphor_count &&
      `The top ${view.commonest.length} of ${number(view.metaphor_count)}.`,
    `Counted by ${view.uses_lemmas ? "lemma" : "word form"}.`,
    view.checking,
  );
  const more = ({ words, count }) =>
    count > words.length && element("small", `and ${number(count - words.length)} more`);
  const rows = view.distinctive.slice(0, GROUPS_LISTED);
  fillTable(
    find("#distinctive"),
    [
      [view.by.join(" / "), (row) => row.group],
      ["Metaphors, with their uses", (row) => [row.words.map(word), more(row)]],
    ],
    rows,
  );
  find("#distinctive-note").textContent =
    `Listed: ${number(rows.length)} of ${counted(view.group_count, "group")}.`;
}

for (const [id, show] of [
  ["#rates", showRates],
  ["#trend", showTrend],
  ["#domains", showDomains],
]) {
  find(`${id} .controls`).oninput = show;
}
for (const button of findAll("[data-take]")) {
  button.onclick = () =>
    button.dataset.take === "copy" ? copyLines() : backend.save(button.dataset.take);
}
for (const anchor of findAll(".menu a[href^='#']")) {
  anchor.onclick = (event) => {
    event.preventDefault();
    jumpTo(anchor.hash);
  };
}
find("#concordance form").onsubmit = (event) => event.preventDefault();
find("#methods button").onclick = () => copy(view.methods, "Copied the paragraph.");

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (view && innerWidth !== drawnWidth) [showTrend, showRates].forEach((show) => show());
  drawnWidth = innerWidth;
});
