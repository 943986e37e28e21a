"""The annotation job: documents go out in batches of parts, and come back as whole records."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

from .. import __version__
from ..annotator import Annotator
from ..errors import MetaphorError
from .novelty import keep_fresh, unflag_filtered
from .parsing import parser_step
from .parts import Tokenizer, cut_text
from .provenance import describe_model
from .readers.documents import Document, doc_to_bytes
from .records import FORMAT_VERSION, Record, make_record
from .reloading import Reloader
from .tokenizing import tokenize

PART_CHARACTERS = 20_000
# A few seconds' work: enough to fill the model's runs, and little to lose to an interruption.
BATCH_CHARACTERS = 300_000
_BATCH_PARTS = 5_000
_KEPT_ANNOTATION = ("LEMMA", "POS", "TAG", "MORPH", "HEAD", "DEP")

# Gives a pipeline and its detector. Equal loaders give equal pipelines.
Loader = Callable[[], tuple[Language, Annotator]]
# A document's number, with a stretch of its text or else its whole `doc_to_bytes`.
Part = tuple[int, str | bytes]
# The same number, the part's record and, if wanted, its annotated `doc_to_bytes`.
PartResult = tuple[int, Record, bytes | None]


class Annotated(NamedTuple):
    record: Record
    docs: list[bytes]  # One a part, if the job keeps them.


class Pipeline:
    """A loaded pipeline, with what identifies it."""

    def __init__(self, load: Loader) -> None:
        self.nlp, self.detector = load()
        self.model = describe_model(self.nlp, self.detector)
        self.fingerprint = self._hash()

    def _hash(self) -> str:
        options = [
            {
                key: value
                for key, value in self.nlp.get_pipe_config(name).items()
                if key != "threads"
            }
            for name in self.nlp.pipe_names
        ]
        settings = [__version__, FORMAT_VERSION, spacy.__version__, self.nlp.lang, self.model]
        digest = hashlib.sha256(srsly.json_dumps([settings, options], sort_keys=True).encode())
        digest.update(self.nlp.to_bytes(exclude=["vocab", "tokenizer", "meta", "config"]))
        return digest.hexdigest()


_reloader = Reloader(Pipeline, lambda pipeline: pipeline.nlp)
# One batch at a time in a process: the detector spreads it over the cores itself.
_one_at_a_time = threading.Lock()


def current_pipeline(load: Loader, fingerprint: str | None = None) -> Pipeline:
    """This process's pipeline. It is loaded afresh now and then, so do not hold on to it."""
    if fingerprint not in (None, _reloader(load).fingerprint):
        _reloader.forget()
    return _reloader(load)


@dataclass(frozen=True)
class AnnotationJob:
    load: Loader
    fingerprint: str
    keep_docs: bool
    min_novelty: float | None = None

    @property
    def settings(self) -> str:
        """All that a batch's result depends on, beside the batch and the output's format."""
        return f"{self.fingerprint} {self.min_novelty}"

    def __call__(self, batch: Sequence[Part]) -> list[PartResult]:
        with _one_at_a_time:
            pipeline = current_pipeline(self.load, self.fingerprint)
            if pipeline.fingerprint != self.fingerprint:
                raise MetaphorError(
                    "The model has changed, or a worker has another one. Every machine needs the "
                    "same model and the same versions of spaCy and spacy-metaphor."
                )
            contents = [content for _, content in batch]
            step = parser_step(contents) if "parser" in pipeline.model else None
            # Other processes have the other cores.
            with threadpool_limits(1, "blas"):
                docs = _run(pipeline.nlp, contents, step)
                return [
                    self._result(number, doc, pipeline)
                    for (number, _), doc in zip(batch, docs, strict=True)
                ]

    def _result(self, number: int, doc: Doc, pipeline: Pipeline) -> PartResult:
        record = make_record(doc, "", {}, pipeline.model, pipeline.detector.prefix)
        if self.min_novelty is not None:
            keep_fresh(record, self.min_novelty)
            if self.keep_docs:
                unflag_filtered(doc, record, pipeline.detector)
        return number, record, doc_to_bytes(doc) if self.keep_docs else None


def _run(nlp: Language, contents: Sequence[str | bytes], step: int | None) -> Iterator[Doc]:
    """The pipeline's own tagger and parser do not overrule what came with the input."""
    inputs: list[Doc] = []
    given: dict[int, Any] = {}
    for index, content in enumerate(contents):
        if isinstance(content, str):
            inputs.append(tokenize(nlp, content))
            continue
        doc = Doc(nlp.vocab).from_bytes(content)
        inputs.append(doc)
        # spaCy takes a doc to have heads even if it has no parse.
        names: list[int | str] = [
            name for name in _KEPT_ANNOTATION if doc.has_annotation(name.replace("HEAD", "DEP"))
        ]
        if names and len(doc):
            given[index] = names, doc.to_array(names)

    def restored(docs: Iterable[Doc]) -> Iterator[Doc]:
        for index, doc in enumerate(docs):
            is_intact = index in given and len(given[index][1]) == len(doc)  # None were merged.
            yield doc.from_array(*given[index]) if is_intact else doc

    # The detector must already see the input's annotation.
    pipes = nlp.pipe_names
    first = next(at for at, (_, pipe) in enumerate(nlp.pipeline) if isinstance(pipe, Annotator))
    docs: Iterable[Doc] = _drained(inputs)
    if first:
        docs = restored(nlp.pipe(docs, batch_size=step, disable=pipes[first:]))
    return restored(nlp.pipe(docs, batch_size=step, disable=pipes[:first]))


def _drained(docs: list[Doc]) -> Iterator[Doc]:
    """So that a finished doc, with its tensor, can be freed before the batch ends."""
    docs.reverse()
    while docs:
        yield docs.pop()


def count_batches(characters: int) -> int:
    """About how many `make_batches` gives."""
    return 1 + characters // BATCH_CHARACTERS


def make_batches(documents: Iterable[Document], tokenize: Tokenizer) -> Iterator[list[Part]]:
    batch: list[Part] = []
    size = 0
    for number, document in enumerate(documents):
        for text in (
            [document.text]
            if document.tokens
            else cut_text([document.text], PART_CHARACTERS, tokenize)
        ):
            batch.append((number, document.tokens or text))
            size += len(text)
            if size >= BATCH_CHARACTERS or len(batch) >= _BATCH_PARTS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def join_parts(documents: Iterable[Document], results: Iterable[PartResult]) -> Iterator[Annotated]:
    by_document = groupby(results, key=lambda result: result[0])
    for document, (_, parts) in zip(documents, by_document, strict=True):
        _, records, docs = zip(*parts, strict=True)
        whole: Record = records[0]
        offset = len(whole["text"])
        for part in records[1:]:
            whole["words"] += part["words"]
            whole["judged"] += [(a + offset, b + offset, score) for a, b, score in part["judged"]]
            for metaphor in part["metaphors"]:
                metaphor["start"] += offset
                metaphor["end"] += offset
            whole["metaphors"] += part["metaphors"]
            if "filtered_out" in part:
                whole["filtered_out"] += [(a + offset, b + offset) for a, b in part["filtered_out"]]
            offset += len(part["text"])
            part["judged"].clear()  # The shifted copy is all that a novel has room for.
        whole["text"] = "".join(part["text"] for part in records)
        whole["doc_id"], whole["meta"] = document.doc_id, document.meta
        yield Annotated(whole, list(filter(None, docs)))
