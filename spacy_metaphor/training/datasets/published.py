"""Smaller published sets, labelled by people."""

import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...gold.doc_files import gold_doc
from ...gold.labels import CONTENT_TAGS
from ...pairs.finding import ADJECTIVE
from ...storage.files import open_text
from .phrases import Phrase

_DEV_STEP = 6


def read_moh_x(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """MOH-X (Mohammad et al. 2016): one labelled English verb a sentence."""
    with open_text(path) as file:
        for row in csv.DictReader(file):
            words = row["sentence"].split()
            yield _one_label(vocab, words, int(row["verb_idx"]), float(row["label"]))


def tsvetkov_sets(folder: Path) -> Iterator[tuple[str, list[Phrase]]]:
    """TSV (Tsvetkov et al. 2014): English adjective-noun pairs. No test pair is left in train."""

    def read(name: str, is_metaphor: bool) -> list[Phrase]:
        with open_text(folder / name) as file:
            texts = [" ".join(line.lower().split()) for line in file if line.strip()]
        return [Phrase(name, text, is_metaphor, relation=ADJECTIVE) for text in texts]

    test = read("an_mets.txt", True) + read("an_nonmets.txt", False)
    taken = {phrase.text for phrase in test}
    rest = read("training_adj_noun_met_en.txt", True) + read(
        "training_adj_noun_nonmet_en.txt", False
    )
    rest = [phrase for phrase in rest if phrase.text not in taken]
    yield "tsv-test", test
    yield "tsv-dev", rest[::_DEV_STEP]
    yield "tsv-train", [phrase for place, phrase in enumerate(rest) if place % _DEV_STEP]


def read_aedmaa(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """Estonian particle verbs (Aedmaa et al. 2018), in lemmatised sentences."""
    with open_text(path) as file:
        for row in csv.DictReader(file, delimiter=";", quoting=csv.QUOTE_NONE):
            words = row["sentence"].strip("'").split()
            verbs = [index for index, word in enumerate(words) if word == row["verb"]]
            particle = words.index(row["particle"]) if row["particle"] in words else 0
            if verbs:
                nearest = min((abs(index - particle), index) for index in verbs)[1]
                yield _one_label(vocab, words, nearest, float(row["class"] == "non-literal"))


def read_croatian(paths: Iterable[Path], vocab: Vocab) -> Iterator[Doc]:
    """Ptiček's Croatian MIPVU corpus, labelled on content words."""
    for path in paths:
        with open_text(path) as file:
            for row in csv.DictReader(file):
                columns = (json.loads(row[name]) for name in ("tokens", "label", "pos"))
                yield _content_labels(vocab, *columns)


def read_komet(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """KOMET, the Slovene MIPVU corpus (Antloga 2020), labelled on content words."""
    with open_text(path) as file:
        table = json.load(file)
    for key in table["sentences"]:
        yield _content_labels(
            vocab, *(table[name][key] for name in ("sentences", "labels", "poss"))
        )


def _one_label(vocab: Vocab, words: list[str], index: int, label: float) -> Doc:
    return gold_doc(vocab, words, [label if at == index else None for at in range(len(words))])


def _content_labels(vocab: Vocab, words: list[str], labels: list[int], tags: list[str]) -> Doc:
    kept = [
        label > 0 if tag in CONTENT_TAGS else None for label, tag in zip(labels, tags, strict=True)
    ]
    return gold_doc(vocab, words, kept, tags=tags)
