"""The sample under review: random sentences, with every word that the model judged in them."""

import hashlib
import heapq
import json
import random
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from itertools import chain, islice, repeat, zip_longest
from pathlib import Path
from typing import Any, NamedTuple, Self

import spacy
from spacy.tokens import Doc

from ...corpus.records import ModelInfo, Record
from ...errors import MetaphorError, refuse_newer_format
from ...text.sentences import find_sentences
from ...text.words import find_words
from ..settings import Setting, SettingCheck

# A sample has the oldest format that holds it. A reader of format 1 would take a sample by group
# or from a selection for one of the whole corpus.
PLAIN_FORMAT = 1
FORMAT_VERSION = 2
# Text without punctuation is cut into stretches that can still be read.
_LONGEST_SENTENCE = 100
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
    group: str = ""

    def checksum(self) -> str:
        return hashlib.sha256(f"{self.doc_id} {self.start} {self.text}".encode()).hexdigest()[:6]

    def spelling(self, index: int) -> str:
        return self.text[self.words[index].start : self.words[index].end]


@dataclass
class Design:
    """How a sample was drawn, if not from all sentences alike."""

    # How many sentences each group had to draw from.
    population: dict[str, int]
    by: list[str] = field(default_factory=list)
    # The selection's filters, and their description.
    filters: dict[str, Any] = field(default_factory=dict)
    selection: str = ""


@dataclass
class Sample:
    lang: str
    model: ModelInfo
    seed: int
    sentences: dict[str, Sentence]
    design: Design | None = None

    def weights(self, reviewed: Iterable[str]) -> dict[str, float]:
        """How many sentences of the corpus each reviewed one stands for, up to a common factor."""
        groups = {name: self.sentences[name].group for name in reviewed}
        sizes = Counter(groups.values())
        population = self.design.population if self.design else sizes
        return {name: population.get(group, 0) / sizes[group] for name, group in groups.items()}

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
        stored: dict[str, Any] = {
            "format": FORMAT_VERSION if self.design else PLAIN_FORMAT,
            **asdict(self),
        }
        stored["sentences"] = list(stored["sentences"].values())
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
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise MetaphorError(
                f"{path} is not a sample as `spacy-metaphor review export` writes it. Exporting "
                "the same results with the same options to a new folder makes it again."
            ) from error


class Stratum(NamedTuple):
    """How a document takes part in a draw."""

    group: str = ""
    # A sentence can be drawn if it holds one of these offsets, which are in order. None allows all.
    anchors: Sequence[int] | None = None


def draw_sample(
    records: Iterable[Record], size: int, seed: int, strata: Iterable[Stratum] | None = None
) -> Sample:
    """Within a group, every sentence is equally likely, flagged or not. Groups get equal shares.

    With the same seed, a larger sample starts with the smaller one.
    """
    settings = SettingCheck("Review them apart.", detector_only=True)
    generator = random.Random(seed)
    population: Counter[str] = Counter()
    # Each group's lowest lots, negated, since a heap gives up its smallest first.
    lots: dict[str, list[tuple[float, int, Sentence]]] = defaultdict(list)
    for record, (group, anchors) in zip(records, strata or repeat(Stratum()), strict=False):
        settings.add(record)
        for sentence in sentences_of(record, anchors):
            population[group] += 1
            push = heapq.heappush if len(lots[group]) < size else heapq.heappushpop
            push(
                lots[group],
                (-generator.random(), population[group], replace(sentence, group=group)),
            )
        if len(lots) > size:
            raise MetaphorError(f"There are more groups than the {size} sentences. Draw more.")
    if not settings.found:
        raise MetaphorError("The results are empty. Run `spacy-metaphor annotate` first.")
    if not lots:
        raise MetaphorError("The model judged no word in these results. There is nothing to check.")
    rounds = zip_longest(*(sorted(lots[group], reverse=True) for group in sorted(lots)))
    drawn = islice(filter(None, chain.from_iterable(rounds)), size)
    sample = make_sample(settings.found[0], seed, (sentence for _, _, sentence in drawn))
    return sample if strata is None else replace(sample, design=Design(dict(population)))


def make_sample(setting: Setting, seed: int, sentences: Iterable[Sentence]) -> Sample:
    named = [_named(sentence, number) for number, sentence in enumerate(sentences, start=1)]
    # A review judges the detector, so it undoes the novelty filter.
    model = setting.model.copy()
    model.pop("min_novelty", None)
    return Sample(setting.lang, model, seed, {entry.id: entry for entry in named})


def blanked(text: str) -> str:
    """Line breaks and controls shift offsets in the tools. A space for each prevents that."""
    return _BLANK.sub(" ", text)


def _named(sentence: Sentence, number: int) -> Sentence:
    plain = replace(sentence, text=blanked(sentence.text))
    return replace(plain, id=f"v{PLAIN_FORMAT}-{number:04}-{plain.checksum()}")


def sentences_of(record: Record, anchors: Sequence[int] | None = None) -> Iterator[Sentence]:
    """Those with a judged word, and if there are `anchors`, with one of those offsets."""
    if anchors is not None and not anchors:
        return
    judged = record["judged"]
    starts = [start for start, _, _ in judged]
    flagged = {metaphor["start"] for metaphor in record["metaphors"]}
    flagged.update(start for start, _ in record.get("filtered_out", ()))
    for start, end in _sentence_ranges(record["lang"], record["text"]):
        inside = judged[bisect_left(starts, start) : bisect_left(starts, end)]
        if inside and (anchors is None or bisect_left(anchors, start) < bisect_left(anchors, end)):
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
