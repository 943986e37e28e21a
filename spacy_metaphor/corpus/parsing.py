"""The parsing job: a batch of text goes out, and comes back as a `DocBin` with lemmas and parse."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from thinc.api import use_ops
from threadpoolctl import threadpool_limits

from ..errors import HOW_TO_GET_A_PARSER, MetaphorError
from .loading import load_pipeline
from .reloading import Reloader
from .tokenizing import tokenize

ATTRIBUTES = ("LEMMA", "POS", "TAG", "MORPH", "HEAD", "DEP")
_UNUSED_PIPES = ("ner", "textcat", "textcat_multilabel", "spancat", "entity_linker", "metaphor")
_STEP_CHARACTERS = 15_000
_one_at_a_time = threading.Lock()


def _load_parser(name: str) -> Language:
    with quick_matrix_products():
        nlp = load_pipeline(name, exclude=_UNUSED_PIPES)
    if not gives_parse(nlp):
        raise MetaphorError(
            f"{name} does not give lemmas, parts of speech and a parse. Give a --pipeline that "
            f"does. {HOW_TO_GET_A_PARSER}"
        )
    return nlp


# This process's copy of a pipeline, without the components that pairs do not need.
load_parser = Reloader(_load_parser, lambda nlp: nlp)


def quick_matrix_products() -> AbstractContextManager[None]:
    """Models loaded in this context use NumPy's: up to three times as quick as Thinc's."""
    return use_ops("numpy", use_blis=False)


def gives_parse(nlp: Language) -> bool:
    """By trial, as a parser may go by any name, or be the tokenizer."""
    doc = nlp("Prices rose.")
    return all(map(doc.has_annotation, ("LEMMA", "POS", "DEP")))


def parser_step(contents: Sequence[str | bytes]) -> int:
    """The `batch_size` that keeps a parser's activations in the processor's cache."""
    return max(1, _STEP_CHARACTERS * len(contents) // max(1, sum(map(len, contents))))


def fingerprint(nlp: Language) -> str:
    return hashlib.sha256(nlp.to_bytes(exclude=["vocab", "tokenizer", "meta"])).hexdigest()


@dataclass(frozen=True)
class ParsingJob:
    pipeline: str

    def __call__(self, batch: Sequence[str | bytes]) -> tuple[int, bytes]:
        """The number of tokens, and the parsed docs. Bytes are docs with tokens of their own."""
        # Other processes have the other cores.
        with _one_at_a_time, threadpool_limits(1):
            nlp = load_parser(self.pipeline)
            given = [Doc(nlp.vocab).from_bytes(part) for part in batch if isinstance(part, bytes)]
            # Line ends confuse a parser, and nothing that is learned from a corpus needs offsets.
            texts = (" ".join(part.split()) for part in batch if isinstance(part, str))
            unparsed = [tokenize(nlp, text) for text in texts]
            unparsed += [doc for doc in given if not doc.has_annotation("DEP")]
            docs = [doc for doc in given if doc.has_annotation("DEP")]
            docs += nlp.pipe(unparsed, batch_size=parser_step(batch))
            return sum(map(len, docs)), DocBin(ATTRIBUTES, docs=docs).to_bytes()
