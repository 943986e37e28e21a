"""How far the detector's answers hold on text as people really write it.

    python benchmarks/forms.py [--split dev] [--model FOLDER] [LANG ...]

It needs only the clone: the sentences are the held-out ones of assets/meanings.
"""

import argparse
import random
import re
import textwrap
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from spacy.language import Language

from spacy_metaphor.gold.scoring import Judgements, measure
from spacy_metaphor.languages import LANGUAGES
from spacy_metaphor.text.lemmas import lemma_of
from spacy_metaphor.text.markup import hide_markup
from spacy_metaphor.text.spelling import BARE_LETTERS
from spacy_metaphor.text.tokens import split_glued

LABELS = Path(__file__).parents[1] / "assets" / "meanings"
SENTENCES = 220
AND = {"en": ", and", "et": " ja", "pl": ", a"}


def hyphenated(text: str) -> str:
    """Lines of 60 characters, with a long word at a line's end cut where the line is full."""
    lines = [""]
    for word in text.split():
        room = 58 - len(lines[-1])
        if len(word) <= room + 2:
            lines[-1] += word + " "
        elif 2 <= room <= len(word) - 4 and word[: room + 3].isalpha():
            lines[-1] += word[:room] + "-"
            lines.append(word[room:] + " ")
        else:
            lines.append(word + " ")
    return "\n".join(map(str.rstrip, lines))


def title(text: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in text.split(" "))


def marked_up(sentence: str) -> str:
    sentence = re.sub(
        r"(?<= )(\w{9,})(?=[ ,-])", r"<em>\1</em>", sentence.replace("&", "&amp;"), count=1
    )
    return f"<p>@reader_1 {sentence} https://example.org/read?page=2</p>"


FORMS: dict[str, Callable[[list[str]], str]] = {
    "ALL CAPITALS": lambda own: " ".join(own).upper(),
    "Title Case": lambda own: title(" ".join(own)),
    "No diacritics": lambda own: " ".join(own).translate(BARE_LETTERS),
    "Words hyphenated at line ends": lambda own: hyphenated(" ".join(own)),
    "A sentence a line, with no full stops": lambda own: "\n".join(s[:-1] for s in own),
    "`.[12]` after each sentence": lambda own: " ".join(s + "[12]" for s in own),
    "`.—` between sentences": "—".join,
    "Hard-wrapped": lambda own: textwrap.fill(" ".join(own), 70),
    "Wrapped and double-spaced": lambda own: textwrap.fill(" ".join(own), 70).replace("\n", "\n\n"),
    "Lower case with no punctuation": lambda own: re.sub(r"[^\w\s'’-]", " ", " ".join(own).lower()),
    "Tags, links, entities and handles": lambda own: "".join(map(marked_up, own)),
}


def read(name: str, split: str) -> list[Any]:
    return [row for row in srsly.read_jsonl(LABELS / f"{name}.jsonl") if row["split"] == split]  # type: ignore[call-overload, index]


def flagged_places(nlp: Language, text: str) -> set[int]:
    """Each flagged word, by the number of letters before it, which no form changes."""
    letters = [0, *accumulate(map(str.isalpha, hide_markup(text)))]
    doc = nlp(split_glued(nlp.make_doc(text)))
    return {letters[token.idx] for token in doc if token._.is_metaphor}


def changed_flags(nlp: Language, split: str) -> dict[str, float]:
    """Flags lost plus gained, over the clean text's, in passages of five sentences."""
    names = (nlp.lang, f"{nlp.lang}-running")
    rows = [row for name in names for row in read(str(name), split) if row["from"] != "contrast"]
    texts = [row["text"] for row in rows if row["text"][0].isupper() and row["text"][-1] == "."]
    random.Random(0).shuffle(texts)
    passages = [texts[:SENTENCES][at : at + 5] for at in range(0, min(len(texts), SENTENCES), 5)]
    clean = [flagged_places(nlp, " ".join(passage)) for passage in passages]
    return {
        name: sum(
            len(flagged_places(nlp, form(p)) ^ own) for p, own in zip(passages, clean, strict=True)
        )
        / sum(map(len, clean))
        for name, form in FORMS.items()
    }


def leak(nlp: Language, split: str) -> float:
    """The share of literal sentences that gain a flag when they follow a vivid one."""
    rows = read(f"{nlp.lang}-{'clauses' if split == 'test' else 'whole'}", split)
    rows = [row for row in rows if row["text"][-1] == "." and row["text"].count(" ") < 18]
    vivid = [row["text"] for row in rows if any(word["vividness"] >= 2 for word in row["words"])]
    literal = [row["text"] for row in rows if not row["words"]]
    gains = []
    for number, first in enumerate(vivid):
        second = literal[number % len(literal)]
        opening = first[:-1] + AND[str(nlp.lang)]
        before = sum(map(str.isalpha, opening))
        joined = flagged_places(nlp, f"{opening} {second[0].lower()}{second[1:]}")
        gains.append(
            bool({at - before for at in joined if at >= before} - flagged_places(nlp, second))
        )
    return float(np.mean(gains))


def word_scores(nlp: Language, rows: list[Any]) -> Iterable[tuple[Any, float]]:
    for row, doc in zip(rows, nlp.pipe(row["text"] for row in rows), strict=True):
        starts = [token.idx for token in doc]
        for word in row["words"]:
            yield word, doc[bisect_right(starts, word["start"]) - 1]._.metaphoricity or 0.0


def vivid_metaphors(nlp: Language, split: str) -> dict[str, float]:
    lang = str(nlp.lang)
    taught = {
        lemma_of(word["word"], lang)
        for name in (lang, f"{lang}-whole")
        for row in read(name, "train")
        for word in row["words"]
        if word["metaphor"]
    }
    name = "whole" if split == "dev" else "vivid" if lang == "en" else "clauses"
    rows = read(f"{lang}-{name}", split)
    vivid = [
        (w["word"], score >= 0.5) for w, score in word_scores(nlp, rows) if w["vividness"] >= 2
    ]
    unseen = [found for word, found in vivid if lemma_of(word, lang) not in taught]
    literal = [row["text"] for row in rows if not row["words"]]
    scores = {
        f"Vivid metaphors found, of {len(vivid)}": np.mean([found for _, found in vivid]),
        f"The same, of {len(unseen)} whose lemma was never labelled so": np.mean(unseen),
        "Flagged words in literal sentences": np.mean(
            [
                t._.is_metaphor
                for doc in nlp.pipe(literal)
                for t in doc
                if t._.metaphoricity is not None
            ]
        ),
    }
    if lang == "en" and split == "test":
        words, own = zip(*word_scores(nlp, read("en-verse", split)), strict=True)
        gold, chances = np.array([word["metaphor"] for word in words]), np.array(own)
        verse = measure(Judgements(gold, chances >= 0.5, chances, gold, gold))
        scores |= {
            f'"A is B" in verse: {key}': verse[key] for key in ("auc", "recall", "precision")
        }
    return {name: float(score) for name, score in scores.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(LANGUAGES))
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model")
    options = parser.parse_args()
    for code in options.languages:
        pipeline = spacy.blank(code)
        pipeline.add_pipe("metaphor", config={"model": options.model})
        shares = changed_flags(pipeline, options.split)
        shares["Literal clauses that gain a flag"] = leak(pipeline, options.split)
        for label, share in (shares | vivid_metaphors(pipeline, options.split)).items():
            print(f"{code}  {share:6.1%}  {label}")
