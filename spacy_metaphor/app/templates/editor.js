"use strict";
// Correcting a line, in the list or in its passage. Nothing is shown until the server has it on disk.

const WORD = /([\p{L}\p{M}]+(?:[-‐‑\u00ad][\p{L}\p{M}]+)*)/u;

async function correct(line, metaphor, domains = {}) {
  const { document, start, end, word } = line;
  await ask("correction", "POST", { document, start, end, word, metaphor, domains });
  await Promise.all([reopen(), find("#passage").open && showAgain(line)]);
}

async function showAgain({ document, start, end, word }) {
  const line = { document, start, end, word };
  const key = find("#editor :focus")?.dataset.key;
  showPassage(await backend.passage(line), line);
  find(`#editor [data-key="${key}"]`)?.focus();
}

// Pressing a button that is down takes the correction back.
function verdicts(line, keepLabel, strikeLabel) {
  const button = (kind, label, title, isDown, metaphor) =>
    element(
      `button.${kind}`,
      {
        onclick: () => correct(line, isDown ? null : metaphor),
        title,
        "aria-label": `${title}: ${line.word}`,
        "aria-pressed": isDown,
        "data-key": `${kind} ${placeKey(line)}`,
      },
      label,
    );
  return [
    button("keep", keepLabel, "A metaphor", ["checked", "added"].includes(line.status), true),
    strikeLabel && button("strike", strikeLabel, "Not a metaphor", line.status === "struck", false),
  ];
}

const checkColumn = ["Check", (line) => verdicts(line, "✓", "✕"), "check"];

function showEditor(passage, line) {
  const menu = (role) => {
    const families = d3.sort(
      d3.group(choices.known[role], (side) => side.family),
      ([family]) => family,
    );
    const known = choices.known[role].some((side) => side.domain === line[role]);
    const groups = families.map(([label, sides]) =>
      element(
        "optgroup",
        { label },
        sides.map(({ domain }) => new Option(domain)),
      ),
    );
    const select = element(
      "select",
      { "data-key": role },
      new Option(view.none),
      !known && line[role] && new Option(line[role]),
      groups,
    );
    select.value = line[role] ?? view.none;
    select.onchange = () => correct(line, true, { [role]: select.value });
    return element("label", role === "source" ? "Change the source" : "Change the target", select);
  };
  const isFlagged = line.status && line.status !== "added";
  const buttons = verdicts(
    line,
    line.status ? "A metaphor" : "Mark as a metaphor",
    isFlagged && "Not a metaphor",
  );
  const menus = view.domains && line.status && line.status !== "struck" && ROLES.map(menu);
  const hint = element(
    "p.note",
    "To mark a metaphor that the model missed, choose it in the text.",
  );
  fill(find("#editor"), element("div.controls", buttons, menus, hint));
}

// The words between a passage's lines can be chosen too.
const markable =
  ({ document }, choose) =>
  (text, offset) =>
    text.split(WORD).map((part, at) => {
      const place = { document, start: offset, end: (offset += [...part].length), word: part };
      return at % 2
        ? element(
            "button.plain-word",
            { onclick: () => choose(place), "data-key": placeKey(place) },
            part,
          )
        : part;
    });
