"""Gold `Doc`s in `.spacy` files, with their labels kept."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab

from ..attributes import SCORE, write_values
from ..errors import MetaphorError
from ..storage.files import find_files, written_whole

# Shuffling draws on this many files at a time, which bounds its memory.
_OPEN_FILES = 16


def gold_doc(
    vocab: Vocab,
    words: Sequence[str],
    labels: Sequence[float | None],
    *,
    spaces: Sequence[bool] | None = None,
    tags: Sequence[str] | None = None,
) -> Doc:
    doc = Doc(
        vocab,
        words=list(words),
        spaces=[True] * len(words) if spaces is None else list(spaces),
        pos=None if tags is None else list(tags),
    )
    known = {index: float(label) for index, label in enumerate(labels) if label is not None}
    write_values(doc, SCORE, known)
    return doc


def write_docs(docs: Iterable[Doc], path: Path) -> int:
    doc_bin = DocBin(attrs=["ORTH", "POS", "MORPH"], store_user_data=True, docs=docs)
    with written_whole(path) as draft:
        doc_bin.to_disk(draft)
    return len(doc_bin)


def read_docs(vocab: Vocab, paths: Iterable[Path]) -> Iterator[Doc]:
    for path in find_files(paths, "*.spacy"):
        try:
            doc_bin = DocBin().from_disk(path)
        except ValueError as error:
            raise MetaphorError(f"{path} is not a .spacy file, as DocBin writes them.") from error
        yield from doc_bin.get_docs(vocab)


def read_examples(
    nlp: Language,
    *,
    path: str | list[str] | None,
    shuffle: bool,
    mix_in: str | list[str] | None,
    mix_rate: float,
) -> Iterator[Example]:
    """The `spacy_metaphor.Corpus.v1` reader. Examples keep the gold's own tokens."""
    if path is None:
        raise MetaphorError("The corpus has no path. Give --paths.train and --paths.dev.")
    paths = _as_paths(path)
    docs = _interleaved(nlp.vocab, paths) if shuffle else read_docs(nlp.vocab, paths)
    extras = list(read_docs(nlp.vocab, _as_paths(mix_in))) if mix_in else []
    for doc in docs:
        yield _example(doc)
        if extras and random.random() < mix_rate:
            yield _example(random.choice(extras))


def _as_paths(paths: str | list[str]) -> list[Path]:
    return [Path(path) for path in (_split(paths) if isinstance(paths, str) else paths)]


def _split(paths: str) -> list[str]:
    """A command line gives several paths with commas between them."""
    return [paths] if Path(paths).exists() else paths.split(",")


def _interleaved(vocab: Vocab, paths: list[Path]) -> Iterator[Doc]:
    waiting = find_files(paths, "*.spacy")
    random.shuffle(waiting)
    streams: list[Iterator[Doc]] = []
    while waiting or streams:
        while waiting and len(streams) < _OPEN_FILES:
            streams.append(read_docs(vocab, [waiting.pop()]))
        stream = random.choice(streams)
        doc = next(stream, None)
        if doc is None:
            streams.remove(stream)
        else:
            yield doc


def _example(gold: Doc) -> Example:
    words = gold.to_array("ORTH").tolist()
    return Example(Doc(gold.vocab, words=words, spaces=gold.to_array("SPACY").tolist()), gold)
