"use strict";
// Small helpers that every page uses.

const find = (selector, root = document) => root.querySelector(selector);
const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const sentences = (...parts) => parts.filter(Boolean).join(" ");

// What counts when words are compared: not their case, typography or spacing.
const fold = (text) =>
  text
    .replace(/[‘’‚‛ʼ´`]/g, "'")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[‐‑]/g, "-")
    .replace(/[\u00ad\u200b-\u200d\u2060\ufeff]/g, "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim();

// element("td.number", { title: "…" }, children…). Users' text only ever enters as text nodes.
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) node[name] = value;
      else if (value !== null && value !== undefined) node.setAttribute(name, value);
    }
  }
  return fill(node, children);
}

function fill(node, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  node.replaceChildren(fragment);
  return node;
}

const link = (label, onclick) => element("button.link", { type: "button", onclick }, label);
const fact = (name, ...value) => element("div", element("dt", name), element("dd", value));

// `columns` has [heading, cell of a row, class] for each. Those that are false are passed over.
function fillTable(table, columns, rows) {
  const shown = columns.filter(Boolean);
  const heads = shown.map(([heading, , kind = ""]) =>
    element(`th.${kind}`, { scope: "col" }, heading),
  );
  const cells = (row) => shown.map(([, cell, kind = ""]) => element(`td.${kind}`, cell(row)));
  const body = element(
    "tbody",
    rows.map((row) => element("tr", cells(row))),
  );
  fill(table, element("thead", element("tr", heads)), body);
  return oneTabStop(table);
}

// `options` has [value, label] for each. The choice stays if it is still among them.
function fillSelect(select, options) {
  const chosen = select.selectedOptions[0]?.value;
  fill(
    select,
    options.map(([value, label = value]) => new Option(label, value)),
  );
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}

const controlsOf = (root) =>
  Object.fromEntries(findAll(".controls [name]", root).map((input) => [input.name, input.value]));

// A removable label for each [text, remove], and a way to remove them all.
function fillChips(node, chips, clear) {
  const buttons = chips.map(([text, onclick]) =>
    element("button", { type: "button", onclick, "aria-label": `Remove ${text}` }, `${text} ×`),
  );
  fill(node, buttons, chips.length > 0 && link("Clear all", clear));
}

// Tab passes over a list of buttons in one step, and the arrow keys move within it.
function oneTabStop(container, first = find("button", container)) {
  const buttons = () => findAll("button", container);
  const rest = (current) =>
    buttons().forEach((button) => (button.tabIndex = button === current ? 0 : -1));
  rest(first);
  container.onkeydown = (event) => {
    const next = neighbour(buttons(), event.target, event.key);
    if (!next) return;
    event.preventDefault();
    rest(next);
    next.focus();
  };
  return container;
}

function neighbour(buttons, current, key) {
  const at = buttons.indexOf(current);
  const inOrder = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 };
  const direction = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!direction) return buttons[inOrder[key]];
  const here = current.getBoundingClientRect();
  const distances = buttons.map((button) => {
    const box = button.getBoundingClientRect();
    const gap = direction > 0 ? box.top - here.bottom : here.top - box.bottom;
    return gap < -3
      ? Infinity
      : 3 * gap + Math.abs(box.left + box.right - here.left - here.right) / 2;
  });
  const nearest = distances.reduce((a, b) => Math.min(a, b));
  return nearest < Infinity ? buttons[distances.indexOf(nearest)] : null;
}

// Redraws a part, and gives the focus back to the button that has the same data-key.
function keepingFocus(container, redraw) {
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  redraw();
  const again = key && findAll("[data-key]", container).find((node) => node.dataset.key === key);
  if (again) oneTabStop(container, again) && again.focus({ preventScroll: true });
}

function jumpTo(selector) {
  find(selector).focus({ preventScroll: true });
  find(selector).scrollIntoView();
}

function toast(message) {
  find("#toast").textContent = message;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => find("#toast").replaceChildren(), 4000);
}

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function copy(text, message) {
  return navigator.clipboard.writeText(text).then(
    () => toast(message),
    () => toast("The browser did not allow copying."),
  );
}
