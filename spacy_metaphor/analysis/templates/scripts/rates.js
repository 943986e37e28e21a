"use strict";
// Rates by group and over time.

const GROUPS_DRAWN = 40;
const GROUPS_LISTED = 1000;
const FEWEST_MENTIONS = 10;
// Each names its rate and its interval's ends.
const MEASURES = [
  ["per 100 mentions", "per_100_mentions", "mentions_low", "mentions_high"],
  ["per 1,000 words", "per_1000_words", "low", "high"],
].flatMap(([label, ...fields]) => [
  { label, fields },
  {
    label: `${label}, corrected`,
    fields: fields.map((field) => `corrected_${field}`),
    isCorrected: true,
  },
]);

const measuresOf = (rate) => MEASURES.filter(({ fields }) => fields[0] in rate);
const measured = (rate, { fields }) => ({
  ...rate,
  value: rate[fields[0]],
  low: rate[fields[1]],
  high: rate[fields[2]],
});
const asRate = (value, { label }) =>
  value?.toFixed(label.includes("words") ? view.digits : 1) ?? "none";
const asInterval = ({ low, high }, measure) =>
  low === undefined ? "none" : `${asRate(low, measure)} to ${asRate(high, measure)}`;
const axisOf = (rates, measure) => ({
  label: `Metaphors ${measure.label}`,
  labelArrow: "none",
  domain: [0, d3.max(rates, (rate) => rate.high ?? rate.value) || 1],
  grid: true,
  nice: true,
});

function chosenMeasure(section, rate) {
  const [select, measures] = [find("[name=measure]", section), measuresOf(rate)];
  fillSelect(
    select,
    measures.map(({ label }) => [label]),
  );
  return measures.find(({ label }) => label === select.value);
}

const rateColumns = (measure) => [
  [`Metaphors ${measure.label}`, (rate) => asRate(rate.value, measure), "number"],
  ["95% interval", (rate) => asInterval(rate, measure), "number"],
  ...["Metaphors", "Checked", "Expressions", "Mentions", "Words", "Documents"]
    .filter((name) => name.toLowerCase() in view.total)
    .map((name) => [name, (rate) => number(rate[name.toLowerCase()]), "number"]),
];

const GROUP_ORDERS = {
  // A rate without an interval rests on too little to head the list.
  rate: (a, b) =>
    (a.low === undefined) - (b.low === undefined) || (b.value ?? -1) - (a.value ?? -1),
  name: (a, b) => byName(a.group, b.group),
  words: (a, b) => b.words - a.words,
};

function showRates() {
  const section = find("#rates");
  const measure = chosenMeasure(section, view.total);
  // Years and dates are read in their own order.
  if (section.dataset.by !== `${view.by}`) {
    section.dataset.by = view.by;
    find("[name=order]", section).value = view.rates.every(({ group }) => /^\d/.test(group))
      ? "name"
      : "rate";
  }
  const { order, fewest, name } = controlsOf(section);
  const rates = view.rates
    .filter((rate) => rate.documents >= fewest && fold(rate.group).includes(fold(name)))
    .map((rate) => measured(rate, measure))
    .sort(GROUP_ORDERS[order])
    .slice(0, GROUPS_LISTED);
  const group = [
    view.by.join(" / "),
    (rate) => link(rate.group, () => backend.narrow({ group: rate.group })),
  ];
  fillTable(find("table", section), [group, ...rateColumns(measure)], rates);
  showFigure(section, ratesFigure(rates.slice(0, GROUPS_DRAWN), measure));
  const isCut = view.rates.length < view.group_count;
  find("[role=status]", section).textContent = view.by.length
    ? sentences(
        `${number(rates.length)} of ${counted(view.group_count, "group")}`,
        isCut && `(from the ${number(view.rates.length)} with the most words)`,
      )
    : "";
  find("#rates-note").textContent = sentences(
    view.rules.interval,
    "A group needs three documents to have one.",
    view.review ?? "They do not cover the model's errors, which a reviewed sample measures.",
  );
}

function ratesFigure(rates, measure) {
  const overall = view.total[measure.fields[0]];
  const isGrouped = view.group_count > 1;
  const options = (width) => {
    const label = (name) => shortened(name, Math.floor(width / 20));
    return {
      height: 58 + 26 * rates.length,
      marginTop: 8,
      marginBottom: 44,
      marginLeft: 16 + widest(rates.map((rate) => label(rate.group))),
      x: { ...axisOf([...rates, { value: overall }], measure), labelAnchor: "center" },
      y: {
        domain: rates.map((rate) => rate.group),
        label: null,
        tickSize: 0,
        tickFormat: label,
        padding: 0.3,
      },
      marks: [
        Plot.barX(rates, {
          x: "value",
          y: "group",
          fill: (rate) => (rate.low === undefined ? "#d5d7dc" : "#8fb4d4"),
        }),
        Plot.ruleY(rates, {
          x1: "low",
          x2: "high",
          y: "group",
          stroke: INK,
          strokeWidth: 1.5,
          marker: "tick",
          ariaLabel: () => "interval",
        }),
        Plot.ruleX([0]),
        isGrouped ? Plot.ruleX([overall], { strokeDasharray: "4 3" }) : null,
      ],
    };
  };
  const caption = captionOf(
    `Metaphors ${measure.label}${isGrouped ? `, by ${view.by.join(" and ")}` : ""}, with 95% intervals`,
    measure.isCorrected && "The correction is for the model's errors, from a reviewed sample.",
    isGrouped && "Dashed: all groups together.",
    rates.some((rate) => rate.low === undefined) && "Grey: too few documents for an interval.",
    rates.length < view.group_count &&
      `Drawn: ${rates.length} of ${number(view.group_count)} groups.`,
  );
  return { name: "rates", plot: options, caption };
}

function showTrend() {
  if (!view.trend) return;
  const section = find("#trend");
  const kinds = {
    all: "All together",
    group: `By ${view.by.join(" and ")}`,
    source: "By source family",
  };
  const select = find("[name=series]", section);
  fillSelect(
    select,
    Object.entries(kinds).filter(([kind]) => view.trend[kind].series.length),
  );
  const kind = select.value;
  const measure = chosenMeasure(section, Object.assign({}, ...view.trend.all.series[0].rates));
  const periods = new Map(view.trend.periods.map((period) => [period.label, period]));
  const rates = view.trend[kind].series.flatMap(({ name, rates }, line) =>
    rates.map((rate) => ({
      ...measured(rate, measure),
      name,
      line,
      period: periods.get(rate.group),
    })),
  );
  const narrow = ({ period, name }) =>
    backend.narrow({ period, ...(kind !== "all" && { [kind]: name }) });
  fillTable(
    find("table", section),
    [
      ["Period", (rate) => link(rate.group, () => narrow(rate))],
      kind !== "all" && [kinds[kind], (rate) => rate.name],
      ...rateColumns(measure),
    ],
    rates,
  );
  showFigure(section, trendFigure(view.trend[kind], rates, measure));
}

// Several lines get a panel each, on one scale, so that no interval hides another.
function trendFigure({ series, count }, rates, measure) {
  const { column, step, periods } = view.trend;
  const labels = new Map(periods.map(({ place, label }) => [place, label]));
  const last = periods.at(-1).place;
  const hasPanels = series.length > 1;
  // A period of a few mentions has an interval so long that it would flatten the line.
  const isThin = (rate) => measure.label.includes("mentions") && rate.mentions < FEWEST_MENTIONS;
  const canCut = !rates.every(isThin);
  const y = axisOf(
    rates.map((rate) => (canCut && isThin(rate) ? { value: rate.value } : rate)),
    measure,
  );
  const top = d3.nice(...y.domain, 10)[1];
  const whole = rates.filter((rate) => rate.high <= top);
  const cut = rates.filter((rate) => rate.high > top);

  const colour = (rate) => COLOURS[rate.line];
  const place = { x: (rate) => rate.period.place, fy: hasPanels ? "line" : null };
  const interval = { ...place, y1: "low", stroke: colour, strokeWidth: 1.5, strokeOpacity: 0.5 };
  const title = (rate) =>
    `${rate.group}: ${asRate(rate.value, measure)} (${asInterval(rate, measure)})`;
  const names = {
    fy: (_, line) => line,
    text: "name",
    frameAnchor: "top-left",
    dy: -16,
    fontWeight: "bold",
  };
  const marks = () => [
    Plot.ruleY([0]),
    Plot.ruleX(whole, { ...interval, y2: "high", marker: "tick" }),
    Plot.ruleX(cut, { ...interval, y2: top, strokeDasharray: "2 3", markerEnd: "arrow" }),
    Plot.line(rates, { ...place, y: "value", z: "line", stroke: colour, strokeWidth: 2 }),
    Plot.dot(rates, { ...place, y: "value", fill: colour, r: 4, stroke: "white", title }),
    hasPanels ? Plot.text(series, names) : null,
  ];
  const options = (width) => {
    const every = Math.ceil(((last + 1) * (widest(labels.values()) + 10)) / (width - 70));
    const ticks = [...labels.keys()].reduce(
      (kept, at) => (at - kept.at(-1) < every ? kept : [...kept, at]),
      [],
    );
    const tickFormat = (at) => labels.get(at);
    return {
      height: hasPanels ? 70 + 120 * series.length : Math.min(360, 0.8 * width),
      marginTop: hasPanels ? 46 : 30,
      marginBottom: 44,
      marginLeft: 46,
      x: {
        domain: [-0.5, last + 0.5],
        ticks,
        tickFormat,
        label: column,
        labelAnchor: "center",
        labelArrow: "none",
      },
      y: { ...y, domain: [0, top], nice: false },
      fy: { axis: null, paddingInner: 0.25 },
      marks: marks(),
    };
  };
  const tested = "mentions" in view.total ? "mention" : "word";
  const caption = captionOf(
    `Metaphors ${measure.label} by ${column}, in periods of ${step}, with 95% intervals`,
    series.length < count &&
      `Drawn: the ${series.length} of ${number(count)} with the most metaphors.`,
    cut.length > 0 &&
      `Arrows: the interval goes on, as the period has under ${FEWEST_MENTIONS} mentions.`,
    "Trends are tested by quasi-Poisson regression.",
  );
  const key = series.map(({ name, test }, line) => [
    COLOURS[line],
    `${name}: the rate per ${tested} ${test}`,
  ]);
  return { name: "trend", plot: options, key, caption };
}
