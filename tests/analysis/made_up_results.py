"""Results as `annotate` writes them, from text in which an asterisk flags the next word."""

import csv
import json
import re

import pytest

from spacy_metaphor import cli

MODEL = {
    "name": "toy",
    "version": "1",
    "method": "transformer",
    "threshold": 0.5,
    "scope": "content",
}
_WORD = re.compile(r"(\*?)([^\W\d_]+(?:-[^\W\d_]+)*)")


def record(marked, doc_id="doc", *, lang="en", model=MODEL, lemmas=None, **meta):
    """Words of four letters or more are judged, as are flagged ones."""
    judged, metaphors, stars = [], [], 0
    for match in _WORD.finditer(marked):
        star, word = match.groups()
        stars += len(star)
        start, end = match.start(2) - stars, match.end(2) - stars
        if star or len(word) > 3:
            judged.append([start, end, 0.9 if star else 0.1])
        if star:
            lemma = lemmas and lemmas.get(word, word)
            metaphors.append(
                {
                    "start": start,
                    "end": end,
                    "word": word,
                    "score": 0.9,
                    "lemma": lemma,
                    "pos": None,
                }
            )
    return {
        "format": 1,
        "doc_id": doc_id,
        "lang": lang,
        "text": _WORD.sub(r"\2", marked),
        "meta": meta,
        "words": len(_WORD.findall(marked)),
        "judged": judged,
        "metaphors": metaphors,
        "model": model,
    }


def explained(entry, answers, details=("paraphrase", "source", "target", "novelty")):
    """The record with each word's details, which are None where `answers` has none."""
    metaphors = [
        found
        | dict.fromkeys(details)
        | dict(zip(details, answers.get(found["word"], ()), strict=False))
        for found in entry["metaphors"]
    ]
    return entry | {"metaphors": metaphors, "model": entry["model"] | {"details": list(details)}}


def write_results(path, records):
    path.write_text("".join(json.dumps(entry) + "\n" for entry in records), "utf-8")
    return path


def run(*arguments):
    """Run the command. Its errors are raised."""
    with pytest.raises(SystemExit) as stop:
        cli.app(list(map(str, arguments)))
    assert stop.value.code == 0


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({name: 0 for row in rows for name in row}), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


MARKUP = '</script><img src=x onerror="document.title=1"><!--'
# Each word's paraphrase, source, target, novelty and part of speech.
MEANINGS = {
    "fight": ("oppose", "FIGHT", "ECONOMY", 0.5, "NOUN"),
    "long": (None, "SIZE", "TIME", 0.1, "ADJ"),
    "hard": (None, "MATERIAL", "PROBLEM", 0.2, "ADJ"),
    "battle": (None, "WAR", "ECONOMY", 0.6, "NOUN"),
    "enemy": (None, "ENEMY", "MONEY", 0.7, "NOUN"),
    "attack": (None, "WAR", "ECONOMY", 0.4, "VERB"),
    "tides": (MARKUP, "RIVER", "FREEDOM", 0.8, "NOUN"),
    "cure": ("end", "DISEASE", "ECONOMY", 0.55, "VERB"),
    "have": (None, "POSSESSION", "RELATION", 0.0, "VERB"),
    "rising": (None, "HEIGHT", "MONEY", 0.3, "VERB"),
    "ticking": (None, "EXPLOSION", "PROBLEM", 0.6, "VERB"),
    "time": (None, "EXPLOSION", "PROBLEM", 0.5, "NOUN"),
    "bomb": (None, "EXPLOSION", "PROBLEM", 0.7, "NOUN"),
}


def speech(marked, doc_id="doc", meanings=MEANINGS, **meta):
    entry = record(marked, doc_id, lemmas={"tides": "tide"}, **meta)
    return explained(entry, meanings, ("paraphrase", "source", "target", "novelty", "pos")) | {
        "model": MODEL | {"details": ["paraphrase", "source", "target", "novelty"]}
    }


SPEECHES = [
    speech(text, f"speech-{number}", speaker=speaker, year=str(year))
    for number, (speaker, year, text) in enumerate(
        [
            ("Ann", 1950, "We *have a *long and *hard *fight against inflation. We *have hope."),
            ("Ann", 1951, "Inflation is our *enemy. So we *attack it, and win the *battle."),
            ("Ann", 1962, "Inflation will burn us. The *tides of human freedom. Inflation fell."),
            ("Bo", 1973, "😀 We must *cure inflation, the nation’s curse. We *have time."),
            ("Bo", 1974, "A speech on the *rising *tides of\n  freedom. We *have faith."),
            (MARKUP, 1985, f"=Nothing but a *cure {MARKUP} here."),
        ],
        start=1,
    )
]
