"use strict";
// Drawing a random sample, and marking its metaphors a sentence at a time.

const form = find("#draw form");
const isAnswered = (sentence) => sentence.words.every(([, , answer]) => answer !== null);
const firstOpen = (sample) =>
  Math.max(
    sample.sentences.findIndex((sentence) => !isAnswered(sentence)),
    0,
  );
let samples = [];

async function load() {
  const [answer, { columns }] = [await ask(`samples${location.search}`), await ask("choices")];
  samples = answer.samples;
  const selection = answer.selection &&
    location.search && [[location.search, `Metaphors ${answer.selection}`]];
  fillSelect(form.elements.from, [...(selection || []), ["", "The whole corpus"]]);
  fillSelect(form.elements.by, [["", "Nothing"], ...Object.keys(columns).map((name) => [name])]);
  find("#draw").hidden = false;
  showSamples();
  const open = samples.findLast((sample) => !sample.sentences.every(isAnswered));
  if (open) showSentence(open, firstOpen(open));
}

function showSamples() {
  find("#samples").hidden = !samples.length;
  fillTable(
    find("#samples table"),
    [
      [
        "Sample",
        (sample) => link(`Sample ${sample.number}`, () => showSentence(sample, firstOpen(sample))),
      ],
      [
        "From",
        ({ design }) => (design?.selection ? `Metaphors ${design.selection}` : "The whole corpus"),
      ],
      ["By", ({ design }) => design?.by.join(", ")],
      [
        "Reviewed",
        ({ sentences }) => `${sentences.filter(isAnswered).length} of ${sentences.length}`,
        "number",
      ],
    ],
    samples,
  );
}

function showSentence(sample, at) {
  const [section, sentence] = [find("#sentence"), sample.sentences[at]];
  const characters = [...sentence.text];
  let done = 0;
  const words = sentence.words.map(([start, end, answer]) => {
    const before = characters.slice(done, start).join("");
    const onclick = ({ target }) => (target.ariaPressed = target.ariaPressed !== "true");
    return [
      before,
      element(
        "button.plain-word",
        { onclick, "aria-pressed": Boolean(answer) },
        characters.slice(start, (done = end)).join(""),
      ),
    ];
  });
  const text = oneTabStop(fill(find(".prose", section), words, characters.slice(done).join("")));
  const answered = sample.sentences.filter(isAnswered).length;
  text.lang = sample.lang;
  section.hidden = false;
  find("h2", section).textContent = `Sentence ${at + 1} of ${sample.sentences.length}`;
  find("small", section).textContent = sentence.doc_id;
  find("progress", section).value = answered / sample.sentences.length;
  fill(
    find("[role=status]", section),
    answered === sample.sentences.length && [
      "All are reviewed. ",
      element("a", { href: `./${location.search}` }, "See the corrected rates"),
    ],
  );
  find("#back").disabled = at === 0;
  find("#back").onclick = () => showSentence(sample, at - 1);
  find("#save").onclick = async () => {
    const marks = findAll("button", text).map((button) => button.ariaPressed === "true");
    const metaphors = marks.flatMap((isMarked, place) => (isMarked ? [place] : []));
    await ask(`samples/${sample.number}`, "POST", { sentence: sentence.id, metaphors });
    sentence.words.forEach((word, place) => (word[2] = marks[place]));
    showError(null);
    showSamples();
    showSentence(sample, Math.min(at + 1, sample.sentences.length - 1));
    find("button", text).focus();
  };
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const { sentences, from, by } = controlsOf(find("#draw"));
  showError(null);
  event.submitter.disabled = true;
  await ask(`samples${from}`, "POST", { sentences: Number(sentences), by: by ? [by] : [] }).finally(
    () => (event.submitter.disabled = false),
  );
  await load();
};
load();
