"""Labelled sentences as plain lists, to be picked, retyped and joined into new gold `Doc`s."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...attributes import NOVELTY, PARAPHRASE, SCORE, SOURCE, TARGET, read_stored, write_attributes
from ...gold.doc_files import write_docs
from ...gold.labels import CONTENT_SCORE
from ...gold.meanings import FRESHNESS, TAUGHT
from ...text.markup import PARAGRAPH_MARK
from ...text.sentences import find_sentences
from ...text.words import Words, find_words

_LABELS = (SCORE, CONTENT_SCORE, SOURCE, TARGET, NOVELTY, PARAPHRASE, FRESHNESS, TAUGHT)
# Loading a Doc has a high fixed cost, so each holds several unrelated sentences.
_DOC_TOKENS = 150
_SHARD_DOCS = 1_000


class Labelled(NamedTuple):
    """A token."""

    text: str
    space: bool
    labels: dict[str, Any]
    pos: str = ""
    morph: str = ""


Sentence = list[Labelled]


def split_sentences(docs: Iterable[Doc]) -> Iterator[Sentence]:
    for doc in docs:
        tokens = [
            Labelled(token.text, bool(token.whitespace_), {}, token.pos_, str(token.morph))
            for token in doc
        ]
        for name in _LABELS:
            for index, value in read_stored(doc, name).items():
                tokens[index].labels[name] = value
        words = find_words(doc)
        starts = [words.first_tokens[start] for start, _ in find_sentences(words)]
        for start, end in pairwise([*starts, len(doc)]):
            sentence = tokens[start:end]
            while sentence and sentence[-1].text.isspace():
                sentence.pop()
            if sentence:
                yield sentence


def _in_a_row(sentences: Iterable[Sentence]) -> list[Labelled]:
    gap = Labelled(PARAGRAPH_MARK, False, {})
    return [token for sentence in sentences for token in (*sentence, gap)]


def tokens_of_words(sentences: Sequence[Sentence], words: Words) -> list[Labelled]:
    """The token that holds the labels of each word of `join_as_doc(sentences)`."""
    tokens = _in_a_row(sentences)
    return [tokens[index] for index in words.first_tokens]


def join_as_doc(sentences: Iterable[Sentence], vocab: Vocab) -> Doc:
    tokens = _in_a_row(sentences)
    texts, spaces, labels, tags, morphs = map(list, zip(*tokens, strict=True))
    is_tagged = any(tags)
    doc = Doc(
        vocab, texts, spaces, pos=tags if is_tagged else None, morphs=morphs if is_tagged else None
    )
    write_attributes(
        doc,
        {name: {at: own[name] for at, own in enumerate(labels) if name in own} for name in _LABELS},
    )
    return doc


def write_sentences(sentences: Iterable[Sentence], folder: Path, vocab: Vocab) -> None:
    """As numbered shards, which replace the folder's earlier ones."""
    groups: list[list[Sentence]] = [[]]
    size = 0
    for sentence in sentences:
        if size >= _DOC_TOKENS:
            groups.append([])
            size = 0
        groups[-1].append(sentence)
        size += len(sentence)
    for earlier in folder.glob("[0-9][0-9][0-9][0-9].spacy"):
        earlier.unlink()
    for number, start in enumerate(range(0, len(groups), _SHARD_DOCS)):
        docs = (join_as_doc(group, vocab) for group in groups[start : start + _SHARD_DOCS])
        write_docs(docs, folder / f"{number:04}.spacy")
