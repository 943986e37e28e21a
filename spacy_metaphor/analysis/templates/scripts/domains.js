"use strict";
// Sources against targets, by family, and the mappings that lead the first screen.

const ROLES = ["source", "target"];
const MAPPINGS_LISTED = 300;
const DOMAINS_SHOWN = 80;
const opened = { source: new Set(), target: new Set() };

const mappingName = ({ source, target }) => `${target} is ${source}`;
// A filter takes a family's name for the whole family.
const domainFilter = (family, domain) => (family === domain ? `${family}/${domain}` : domain);

function domainCells() {
  const { cells, names, families, groups } = view.domains;
  const side = (role, code) => ({ domain: names[code], family: families[role][code] });
  return (view.domains.described ??= cells.map(([group, source, target, uses, checked]) => ({
    place: group,
    group: groups[group],
    source: side("source", source),
    target: side("target", target),
    uses,
    checked,
  })));
}

// Each family, followed by its domains, as options of a menu.
function domainOptions(sides) {
  const members = d3.group(
    sides,
    (side) => side.family,
    (side) => side.domain,
  );
  return [
    ["", "All"],
    ...[...members.keys()].sort(byName).flatMap((family) => {
      const domains = [...members.get(family).keys()].sort(byName);
      const listed = domains.some((domain) => domain !== family) ? domains : [];
      return [
        [family],
        ...listed.map((domain) => [domainFilter(family, domain), `\u2003${domain}`]),
      ];
    }),
  ];
}

const isInDomain = ({ family, domain }, filter) =>
  !filter || [family, domainFilter(family, domain)].includes(filter);

function showLeading() {
  const card = find("#leading");
  const kind = view.details.includes("novelty") && view.leading[0]?.vivid ? "vivid" : "uses";
  const describe = (row) =>
    kind === "vivid"
      ? `${number(row.vivid)} vivid of ${number(row.uses)}`
      : counted(row.uses, "use");
  oneTabStop(
    fill(
      find("ol", card),
      view.leading.map((row) =>
        element(
          "li",
          link(mappingName(row), () => backend.narrow({ source: row.source, target: row.target })),
          element("div.meter", { style: `width: ${(100 * row[kind]) / view.leading[0][kind]}%` }),
          element("i", { lang: view.lang }, row.words.join(", ")),
          element("small", describe(row)),
        ),
      ),
    ),
  );
  const what = `The ${view.leading.length} of ${number(view.mapping_count)} pairs of families with the most ${kind === "vivid" ? "vivid " : ""}uses`;
  find(".note", card).textContent = view.leading.length
    ? `${what}. ${view.checking}`
    : "No metaphor here has both domains.";
  const labels = view.leading.map(mappingName);
  offerFigure(card, {
    name: "mappings",
    caption: captionOf(what, "An expression of several words is one use."),
    key:
      kind === "vivid"
        ? [
            [COLOURS[0], "Vivid"],
            ["#c5d8e8", "Other uses"],
          ]
        : [],
    plot: () => ({
      height: 60 + 26 * labels.length,
      marginBottom: 44,
      marginLeft: 16 + widest(labels),
      x: { label: "Uses", labelAnchor: "center", labelArrow: "none", grid: true, nice: true },
      y: { domain: labels, label: null, tickSize: 0, padding: 0.3 },
      marks: [
        ["uses", "#c5d8e8"],
        [kind, COLOURS[0]],
      ].map(([x, fill]) => Plot.barX(view.leading, { x, y: mappingName, fill })),
    }),
  });
}

function showDomains() {
  if (!view.domains) return;
  const section = find("#domains");
  const { groups, words, mentions, is_by_group } = view.domains;
  const scales = {
    "per 1,000 words": [1000, words],
    ...("mentions" in view.total && { "per 100 mentions": [100, mentions] }),
  };
  const select = (name) => find(`[name=${name}]`, section);
  fillSelect(select("group"), [
    ["", "All"],
    ...(is_by_group ? groups.toSorted(byName).map((name) => [name]) : []),
  ]);
  fillSelect(select("measure"), [
    ["", "Uses"],
    ...Object.keys(scales).map((name) => [name, `Uses ${name}`]),
  ]);
  for (const role of ROLES)
    fillSelect(select(role), domainOptions(domainCells().map((cell) => cell[role])));
  const chosen = controlsOf(section);
  const cells = domainCells().filter(
    (cell) =>
      (!chosen.group || cell.group === chosen.group) &&
      ROLES.every((role) => isInDomain(cell[role], chosen[role])),
  );
  const valueOf = (uses, place = groups.indexOf(chosen.group)) => {
    const [unit, sizes] = scales[chosen.measure] ?? [];
    return unit ? (unit * uses) / (sizes[place] ?? d3.sum(sizes)) : uses;
  };
  const format = (value) =>
    !chosen.measure ? number(value) : value < 0.005 ? "<0.01" : value.toFixed(2);
  keepingFocus(find("#matrix"), () => showMatrix(cells, chosen, (uses) => format(valueOf(uses))));
  showMappings(
    cells.map((cell) => ({ ...cell, value: valueOf(cell.uses, cell.place) })),
    chosen,
    format,
  );
}

// One side's headings in order: each family, and under an open one, its domains.
function headings(cells, role, order) {
  const ranked = (rows, level) =>
    d3
      .groups(rows, (cell) => cell[role][level])
      .map(([name, own]) => ({ name, own, uses: d3.sum(own, (cell) => cell.uses) }))
      .sort((a, b) => (a.name === view.none) - (b.name === view.none) || b.uses - a.uses);
  const families = ranked(cells, "family");
  const sorted = (list) =>
    order === "name" ? list.toSorted((a, b) => byName(a.name, b.name)) : list;
  const list = sorted(families.slice(0, DOMAINS_SHOWN)).flatMap(({ name, own }) => {
    const members = sorted(ranked(own, "domain")).map((member) => ({
      name: member.name,
      filter: domainFilter(name, member.name),
      isMember: true,
    }));
    const canOpen = members.some((member) => member.name !== name);
    return [{ name, filter: name, canOpen }, ...(canOpen && opened[role].has(name) ? members : [])];
  });
  return {
    list,
    cut:
      families.length > DOMAINS_SHOWN &&
      `Shown: ${DOMAINS_SHOWN} of ${number(families.length)} ${role} families.`,
  };
}

function headingCell(role, { name, isMember, canOpen }) {
  const onclick = () => {
    if (!opened[role].delete(name)) opened[role].add(name);
    showDomains();
  };
  const attributes = {
    onclick,
    "aria-expanded": opened[role].has(name),
    "data-key": `${role} ${name}`,
  };
  const label = canOpen ? element("button.link", attributes, name) : element("span", name);
  return element(
    isMember ? "th.member" : "th",
    { scope: role === "source" ? "row" : "col" },
    label,
  );
}

function showMatrix(cells, chosen, format) {
  const [sources, targets] = ROLES.map((role) => headings(cells, role, chosen.order));
  const uses = new Map();
  const filters = ({ family, domain }) => ["", family, domainFilter(family, domain)];
  for (const cell of cells) {
    for (const key of d3.cross(
      filters(cell.source),
      filters(cell.target),
      (a, b) => `${a}\n${b}`,
    )) {
      uses.set(key, (uses.get(key) ?? 0) + cell.uses);
    }
  }
  const usesOf = (source, target) => uses.get(`${source.filter}\n${target.filter}`);
  const pairs = d3.cross(sources.list, targets.list, (source, target) => ({
    source,
    target,
    uses: usesOf(source, target),
  }));
  const most = d3.max(pairs, (pair) => pair.uses);
  const shade = (count) => d3.interpolateRgb("white", "#6ba3d0")(Math.sqrt(count / most));
  const all = { name: "All", filter: "" };
  const cell = (source, target) => {
    const count = usesOf(source, target);
    if (!count) return element("td");
    const button = link(format(count), () =>
      backend.narrow({
        group: chosen.group,
        source: source.filter || chosen.source,
        target: target.filter || chosen.target,
      }),
    );
    button.ariaLabel = `Source ${source.name}, target ${target.name}: ${format(count)}`;
    return element(
      "td",
      { style: source === all || target === all ? null : `background: ${shade(count)}` },
      button,
    );
  };
  const columns = [all, ...targets.list];
  const head = element(
    "tr",
    element("th", "Target →\nSource ↓"),
    columns.map((target) => headingCell("target", target)),
  );
  const rows = [all, ...sources.list].map((source) =>
    element(
      "tr",
      headingCell("source", source),
      columns.map((target) => cell(source, target)),
    ),
  );
  oneTabStop(fill(find("#matrix"), element("thead", head), element("tbody", rows)));

  const total = (name) => number(d3.sum(cells, (row) => row[name]));
  const narrowed = ["group", ...ROLES]
    .filter((name) => chosen[name])
    .map((name) => `${name} ${chosen[name]}`);
  const caption = sentences(
    `Uses of each source and target${chosen.measure && `, ${chosen.measure}`}${narrowed.length ? `, for ${narrowed.join(", ")}` : ""}.`,
    view.selection && `Only metaphors ${view.selection}.`,
    sources.cut,
    targets.cut,
    `An expression of several words is one use. ${total("checked")} of ${total("uses")} uses checked.`,
  );
  find("#matrix-note").textContent = `${caption} ${view.rules.expression}`;
  const marks = [
    pairs.filter((pair) => pair.uses),
    { x: (pair) => pair.target.filter, y: (pair) => pair.source.filter },
  ];
  const axis = ({ list }) => ({
    domain: list.map((side) => side.filter),
    tickSize: 0,
    padding: 0.04,
  });
  const [left, top] = [sources, targets].map(
    ({ list }) => 40 + widest(list.map((side) => side.filter)),
  );
  offerFigure(find("#domains"), {
    name: "domains",
    caption,
    plot: () => ({
      width: left + 40 * targets.list.length + 20,
      height: top + 22 * sources.list.length + 10,
      marginLeft: left,
      marginTop: top,
      x: { ...axis(targets), axis: "top", tickRotate: -90, label: "Target" },
      y: { ...axis(sources), label: "Source" },
      marks: [
        Plot.cell(marks[0], { ...marks[1], fill: (pair) => shade(pair.uses) }),
        Plot.text(marks[0], { ...marks[1], text: (pair) => format(pair.uses), fontSize: 11 }),
      ],
    }),
  });
}

function showMappings(cells, chosen, format) {
  const isWhole = (cell) => ROLES.every((role) => cell[role].domain !== view.none);
  const rows = cells
    .sort((a, b) => isWhole(b) - isWhole(a) || b.value - a.value)
    .slice(0, MAPPINGS_LISTED);
  const isGrouped = view.domains.is_by_group && view.by.length > 0;
  const mapping = (cell) =>
    link(mappingName({ source: cell.source.domain, target: cell.target.domain }), () => {
      const [source, target] = ROLES.map((role) =>
        domainFilter(cell[role].family, cell[role].domain),
      );
      backend.narrow({ group: isGrouped && cell.group, source, target });
    });
  fillTable(
    find("#mappings"),
    [
      isGrouped && [view.by.join(" / "), (cell) => cell.group],
      ["Mapping", mapping],
      chosen.measure && [`Uses ${chosen.measure}`, (cell) => format(cell.value), "number"],
      ["Uses", (cell) => number(cell.uses), "number"],
      ["Checked", (cell) => number(cell.checked), "number"],
    ],
    rows,
  );
  find("#mappings-note").textContent = sentences(
    rows.length < cells.length && `The top ${rows.length} of ${number(cells.length)}.`,
    !view.domains.is_by_group && "The groups are too many to show apart. domains.csv has them.",
  );
}
