"""The sample under review: random sentences, with every word that the model judged in them."""

import hashlib
import heapq
import json
import random
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import spacy
from spacy.tokens import Doc

from ...corpus.records import ModelInfo, Record
from ...errors import MetaphorError, refuse_newer_format
from ...text.sentences import find_sentences
from ...text.words import find_words
from ..settings import check_same_setting, describe_detector

FORMAT_VERSION = 1
# Text without punctuation is cut into stretches that can still be read.
_LONGEST_SENTENCE = 100
# Line breaks and controls shift offsets in the tools. One space for each keeps them in place.
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


class Word(NamedTuple):
    """A judged word. Its offsets are in the sentence."""

    start: int
    end: int
    score: float
    flagged: bool


@dataclass
class Sentence:
    # Holds the format's version and a checksum, since the id is all that every tool gives back.
    id: str
    doc_id: str
    start: int
    text: str
    words: list[Word]

    def checksum(self) -> str:
        return hashlib.sha256(f"{self.doc_id} {self.start} {self.text}".encode()).hexdigest()[:6]

    def spelling(self, index: int) -> str:
        return self.text[self.words[index].start : self.words[index].end]


@dataclass
class Sample:
    lang: str
    model: ModelInfo
    seed: int
    sentences: dict[str, Sentence]

    def find(self, sentence_id: str, text: str | None = None) -> Sentence:
        """The sentence that a tool's file refers to, which must still have this text."""
        if sentence_id not in self.sentences:
            raise MetaphorError(
                f"The sample has no sentence {sentence_id!r}. Give the sample that this file was "
                "exported with, and leave the sentences' ids as they are."
            )
        sentence = self.sentences[sentence_id]
        if not sentence_id.endswith(sentence.checksum()):
            raise MetaphorError(
                f"The sentence {sentence_id} was edited in the sample. Put it back."
            )
        if text is not None and text != sentence.text:
            raise MetaphorError(f"The text is {text!r}, but was {sentence.text!r}. Put it back.")
        return sentence

    def to_json(self) -> str:
        sentences = list(map(asdict, self.sentences.values()))
        stored = {"format": FORMAT_VERSION, **vars(self), "sentences": sentences}
        return json.dumps(stored, ensure_ascii=False) + "\n"

    @classmethod
    def from_disk(cls, path: Path) -> Self:
        from pydantic import TypeAdapter

        try:
            stored = json.loads(path.read_bytes())
            refuse_newer_format(path, stored["format"], FORMAT_VERSION)
            stored["sentences"] = {entry["id"]: entry for entry in stored["sentences"]}
            return TypeAdapter(cls).validate_python(stored)
        except MetaphorError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise MetaphorError(
                f"{path} is not a sample as `spacy-metaphor review export` writes it. Exporting "
                "the same results with the same options to a new folder makes it again."
            ) from error


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Say where an error was found."""
    try:
        yield
    except MetaphorError as error:
        raise MetaphorError(f"{place}: {error}") from error


def draw_sample(records: Iterable[Record], size: int, seed: int) -> Sample:
    """Every sentence is equally likely, flagged or not, so the sample's recall is the corpus's.

    With the same seed, a larger sample starts with the smaller one.
    """
    records = iter(records)
    first = next(records, None)
    if first is None:
        raise MetaphorError("The results are empty. Run `spacy-metaphor annotate` first.")

    def candidates() -> Iterator[Sentence]:
        for record in chain([first], records):
            check_same_setting(first, record, "Review them apart.", describe_detector)
            yield from _sentences(record)

    generator = random.Random(seed)
    drawn = heapq.nsmallest(size, candidates(), key=lambda _: generator.random())
    if not drawn:
        raise MetaphorError("The model judged no word in these results. There is nothing to check.")
    named = [_named(sentence, number) for number, sentence in enumerate(drawn, start=1)]
    # A review judges the detector, so it undoes the novelty filter.
    model = first["model"].copy()
    model.pop("min_novelty", None)
    return Sample(first["lang"], model, seed, {entry.id: entry for entry in named})


def _named(sentence: Sentence, number: int) -> Sentence:
    plain = replace(sentence, text=_BLANK.sub(" ", sentence.text))
    return replace(plain, id=f"v{FORMAT_VERSION}-{number:04}-{plain.checksum()}")


def _sentences(record: Record) -> Iterator[Sentence]:
    judged = record["judged"]
    starts = [start for start, _, _ in judged]
    flagged = {metaphor["start"] for metaphor in record["metaphors"]}
    flagged.update(start for start, _ in record.get("filtered_out", ()))
    for start, end in _sentence_ranges(record["lang"], record["text"]):
        inside = judged[bisect_left(starts, start) : bisect_left(starts, end)]
        if inside:
            words = [Word(a - start, b - start, score, a in flagged) for a, b, score in inside]
            # A token of the pipeline that annotated may run past the end that ours finds.
            text = record["text"][start : max(end, inside[-1][1])]
            yield Sentence("", record["doc_id"], start, text, words)


@cache
def tokenizer(lang: str) -> Callable[[str], Doc]:
    """Unlike its pipeline, a tokenizer takes a text of any length."""
    return spacy.blank(lang).tokenizer


def _sentence_ranges(lang: str, text: str) -> Iterator[tuple[int, int]]:
    doc = tokenizer(lang)(text)
    words = find_words(doc)
    for first, stop in find_sentences(words):
        for piece in range(first, stop, _LONGEST_SENTENCE):
            last = doc[words.last_tokens[min(piece + _LONGEST_SENTENCE, stop) - 1]]
            yield doc[words.first_tokens[piece]].idx, last.idx + len(last)
