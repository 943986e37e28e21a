"""Stanza as a spaCy pipeline, with PyTorch's safe loading left on.

spacy-stanza needs a Stanza from before 1.7, which stores word vectors as a NumPy array under pickle
protocol 3. PyTorch's safe loader cannot read that protocol's bytes, whatever its allow-list holds.
So the vectors are read here and handed to Stanza, and the other files go through the safe loader.
"""

import codecs
import pickle
from collections import OrderedDict
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language

from .errors import MetaphorError, needs_extra

with needs_extra("stanza"):
    from spacy_stanza.tokenizer import StanzaTokenizer
    from stanza import Pipeline
    from stanza.models.common.foundation_cache import FoundationCache
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab

TOKENIZER = "spacy_metaphor.Stanza.v1"
_DEFAULTS = {
    "processors": "tokenize,pos,lemma,depparse",
    # Stanza's own default goes online at every load.
    "download_method": "reuse_resources",
    "logging_level": "WARNING",
}
# torch.save writes a magic number, a version and the machine's details before the data.
_HEADER_PICKLES = 3


def load_stanza(lang: str, **options: Any) -> Language:
    """A pipeline with Stanza's lemmas, tags and parse. The options are `stanza.Pipeline`'s."""
    stored = {name: _storable(value) for name, value in {**_DEFAULTS, **options}.items()}
    tokenizer = {"@tokenizers": TOKENIZER, "options": stored}
    return spacy.blank(lang, config={"nlp": {"tokenizer": tokenizer}})


def make_tokenizer(options: dict[str, Any]) -> Callable[[Language], StanzaTokenizer]:
    def make(nlp: Language) -> StanzaTokenizer:
        try:
            pipeline = Pipeline(nlp.lang, foundation_cache=_VectorCache(), **options)
        except (pickle.UnpicklingError, EOFError) as error:
            raise MetaphorError(
                "A Stanza model file was not loaded: it is damaged, is for a newer Stanza, or "
                "holds more than weights and so could run code. "
                f"Get the models again: stanza.download({nlp.lang!r})"
            ) from error
        return StanzaTokenizer(pipeline, nlp.vocab)

    return make


def _storable(value: Any) -> Any:
    """A config holds only JSON, and may be loaded from another working folder."""
    if isinstance(value, Path):
        return str(value.resolve())
    return value.name if isinstance(value, Enum) else value


class _VectorCache(FoundationCache):
    """Where Stanza's processors ask for word vectors."""

    def load_pretrain(self, filename: str | None) -> Pretrain | None:
        pretrain = super().load_pretrain(filename)  # It reads nothing until it is used.
        if filename and not hasattr(pretrain, "_emb"):
            pretrain._vocab, pretrain._emb = _read_vectors(Path(filename))
        return pretrain


def _read_vectors(path: Path) -> tuple[PretrainedWordVocab, np.ndarray]:
    try:
        with path.open("rb") as file:
            *_, data = (_VectorUnpickler(file).load() for _ in range(_HEADER_PICKLES + 1))
        _, shape, dtype, is_by_column, raw = data["emb"].state
        numbers = np.frombuffer(raw, dtype.state[1] + dtype.arguments[0])
        vectors = numbers.reshape(shape, order="F" if is_by_column else "C").copy()
        return PretrainedWordVocab.load_state_dict(data["vocab"]), vectors
    except (AttributeError, EOFError, LookupError, TypeError, ValueError) as error:
        raise pickle.UnpicklingError(f"{path} does not hold Stanza's word vectors.") from error


class _Recorded:
    """Stands in for NumPy's constructors, which can be made to treat bytes as Python objects."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _VectorUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "_codecs", "encode":  # How protocol 2 writes bytes.
                return codecs.encode
            case "numpy", "ndarray" | "dtype":
                return _Recorded
            case "numpy.core.multiarray" | "numpy._core.multiarray", "_reconstruct":
                return _Recorded
        raise pickle.UnpicklingError(f"{module}.{name} has no place in a file of word vectors.")
