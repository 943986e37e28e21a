"""`method="transformer"`: an exported tagger on ONNX Runtime."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
from spacy.tokens import Doc

from ..annotator import Pending
from ..encoder.engine import LazyEngine
from ..errors import MetaphorError
from ..storage.model_folder import META_FILE, REMEDY, ModelFolder
from ..text.words import Words, find_words
from .decisions import METAPHOR, token_scores

GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"


def score_offset(folder: ModelFolder, lang: str) -> float:
    """What to add to the metaphor logit so that 0.5 is the language's decision point."""
    offsets = folder.meta["offsets"]
    if lang not in offsets and "xx" not in offsets:
        raise MetaphorError(
            f"The model {folder.meta['name']!r} is for {', '.join(offsets)}, but the pipeline's "
            f"language is {lang!r}. Use a pipeline and a model of the same language."
        )
    return offsets.get(lang, offsets.get("xx"))


class TransformerMethod:
    name: ClassVar[str] = "transformer"

    def __init__(self, folder: ModelFolder, *, lang: str, threads: int | None) -> None:
        meta = folder.meta
        if not (
            {GRAPH_FILE, TOKENIZER_FILE} <= folder.files.keys()
            and {"name", "version", "function_words"} <= meta.keys()
            and isinstance(meta.get("offsets"), dict)
        ):
            raise MetaphorError(f"The model is damaged: its {META_FILE} is incomplete. {REMEDY}")
        self.folder = folder
        self._offsets = np.zeros(2)
        self._offsets[METAPHOR] = score_offset(folder, lang)
        tokenizer = folder.files[TOKENIZER_FILE].decode()
        self._engine = LazyEngine(folder.files[GRAPH_FILE], tokenizer, threads)

    def check_ready(self, scope: str) -> None:
        if scope == "all" and not self.folder.meta["function_words"]:
            raise MetaphorError(
                f"The model {self.folder.meta['name']!r} has learned content words only. "
                "Use scope='content'."
            )

    def begin_predict(self, docs: Sequence[Doc], scope: str) -> Pending:
        self.check_ready(scope)
        batch = [find_words(doc) for doc in docs]
        logits = self.begin_logits(batch)
        return lambda: token_scores(batch, logits(), scope)

    def begin_logits(self, batch: Sequence[Words]) -> Callable[[], np.ndarray]:
        if not any(batch):
            return lambda: np.empty((0, 2))
        engine = self._engine.of_this_process()
        windows = engine.make_windows(batch)
        piece_logits = engine.begin_run(windows)
        return lambda: windows.pool(piece_logits()) + self._offsets
