"""Results as `annotate` writes them, from text in which an asterisk flags the next word."""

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
