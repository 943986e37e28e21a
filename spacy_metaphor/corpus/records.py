"""The result for one document, which is one line of the `.jsonl` output."""

import json
import lzma
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from math import isnan
from pathlib import Path
from typing import Any, NotRequired, cast

from spacy.tokens import Doc, Span
from typing_extensions import TypedDict  # Before Python 3.12, pydantic accepts only this one.

from ..attributes import FLAG, SCORE, WORD_CLASS, read_values, read_word_value
from ..display import DETAILS, read_details
from ..errors import MetaphorError, refuse_newer_format
from ..storage.files import find_files, open_text
from ..text.lemmas import lemma_of
from ..text.words import Words, find_words, has_letter

# A record has the oldest format that holds it. A reader of format 1 would take a filtered record's
# metaphors for all that the model found.
PLAIN_FORMAT = 1
FILTERED_FORMAT = 2
FORMAT_VERSION = FILTERED_FORMAT
# Novelties halfway between the explainer's levels: bleached 0, conventional 0.3, vivid 0.6.
NOT_BLEACHED = 0.15
VIVID = 0.45
_SCORE_DIGITS = 4
_REMEDY = "Give a .jsonl file written by `spacy-metaphor annotate`."


class Metaphor(TypedDict):
    """A flagged word: `word == text[start:end]`."""

    start: int
    end: int
    word: str
    score: float
    lemma: str | None
    pos: str | None
    # Only those that the model's `details` name.
    paraphrase: NotRequired[str | None]
    source: NotRequired[str | None]
    target: NotRequired[str | None]
    novelty: NotRequired[float | None]
    argument: NotRequired[str | None]


class ModelInfo(TypedDict):
    name: str
    version: str
    method: str
    threshold: float
    scope: str
    variant: NotRequired[str]
    details: NotRequired[list[str]]
    min_novelty: NotRequired[float]
    # Records from before version 0.3 of the package lack these.
    package: NotRequired[str]
    sentences: NotRequired[str]
    # Each a name and a version, if there was one.
    explainer: NotRequired[str]
    parser: NotRequired[str]


class Record(TypedDict):
    format: int
    doc_id: str
    lang: str
    text: str
    # The other columns, under their names in lower case. An empty cell is "".
    meta: dict[str, str]
    # Words with a letter; a hyphenated word counts once.
    words: int
    # The start, end and score of every judged word, flagged or not.
    judged: list[tuple[int, int, float]]
    metaphors: list[Metaphor]
    model: ModelInfo
    # The start and end of each flagged word that `min_novelty` kept out of `metaphors`.
    filtered_out: NotRequired[list[tuple[int, int]]]


def make_record(
    doc: Doc, doc_id: str, meta: dict[str, str], model: ModelInfo, prefix: str = ""
) -> Record:
    """The record of an annotated `Doc`."""
    words = find_words(doc)
    scores = read_values(doc, prefix + SCORE).tolist()
    flags = (read_values(doc, prefix + FLAG) == 1).tolist()
    places = doc.to_array(["IDX", "LENGTH"]).tolist()
    text = doc.text
    judged: list[tuple[int, int, float]] = []
    metaphors: list[Metaphor] = []
    for first, stop in words.token_ranges():
        known = [score for score in scores[first:stop] if not isnan(score)]
        if not known:
            continue
        start, end = places[first][0], sum(places[stop - 1])
        score = round(max(known), _SCORE_DIGITS)
        judged.append((start, end, score))
        if any(flags[first:stop]):
            tokens = doc[first:stop]
            details = read_details(tokens, model.get("details", ()), prefix)
            if details.get("novelty") is not None:
                details["novelty"] = round(float(details["novelty"]), _SCORE_DIGITS)
            pos = tokens.root.pos_ or read_word_value(tokens, prefix + WORD_CLASS)
            found = Metaphor(
                start=start,
                end=end,
                word=text[start:end],
                score=score,
                lemma=_lemma(tokens, words, pos),
                pos=pos,
            )
            metaphors.append(cast(Metaphor, {**found, **details}))
    return Record(
        format=PLAIN_FORMAT,
        doc_id=doc_id,
        lang=doc.lang_,
        text=text,
        meta=meta,
        words=sum(map(has_letter, words.texts)),
        judged=judged,
        metaphors=metaphors,
        model=model,
    )


def _lemma(word: Span, words: Words, pos: str | None) -> str:
    """The tagger's or the file's if there is one, and else a dictionary's."""
    place = bisect_left(words.first_tokens, word.start)
    spelled = words.texts[place : bisect_left(words.first_tokens, word.end)]
    plain = " ".join(filter(has_letter, spelled))
    given = "".join(token.lemma_ for token in word)
    # A tagger cannot know a word that a soft hyphen or a line break cuts.
    return given if given and plain == word.text else lemma_of(plain, word.doc.lang_, pos)


def detail_names(models: Iterable[ModelInfo]) -> list[str]:
    """The details that any of the models gives, in the order of their columns."""
    given = {name for model in models for name in model.get("details", ())}
    return [name for name in DETAILS if name in given]


def read_records(paths: Iterable[Path]) -> Iterator[Record]:
    """The records in `.jsonl` files, or folders of them."""
    for path in find_files(paths, "*.jsonl"):
        try:
            with open_text(path) as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip():
                        yield _parse(line, f"{path}, line {number}")
        except (OSError, zlib.error, lzma.LZMAError) as error:
            raise MetaphorError(
                f"{path} cannot be read ({error}). Copy it afresh, or annotate again."
            ) from error


def _parse(line: str, place: str) -> Record:
    from pydantic import ValidationError

    try:
        record = _validator().validate_json(line)
    except ValidationError as error:
        refuse_newer_format(place, _stated_version(line), FORMAT_VERSION)
        fault = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        raise MetaphorError(f"{place} is not a result ({cause}). {_REMEDY}") from error
    refuse_newer_format(place, record["format"], FORMAT_VERSION)
    for metaphor in record["metaphors"]:
        is_inside = 0 <= metaphor["start"] < metaphor["end"] <= len(record["text"])
        if not is_inside or record["text"][metaphor["start"] : metaphor["end"]] != metaphor["word"]:
            raise MetaphorError(
                f"{place}: {metaphor['word']!r} is not at offset {metaphor['start']} of the text. "
                "If the text was edited, annotate it again."
            )
    for start, end, _ in (min(judged), max(judged)) if (judged := record["judged"]) else ():
        if not 0 <= start <= end <= len(record["text"]):
            raise MetaphorError(
                f"{place}: a judged word, at {start}-{end}, is outside the text. "
                "If the text was edited, annotate it again."
            )
    return record


def _stated_version(line: str) -> int:
    try:
        return int(json.loads(line)["format"])
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        return FORMAT_VERSION


@cache
def _validator() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Record)
