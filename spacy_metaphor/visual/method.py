"""`method="visual"`"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..embeddings.contextual import shared_encoder
from ..embeddings.static import SKIPGRAM, WordVectors
from ..pairs.combiner import Combiner
from ..pairs.finding import Pair
from ..pairs.method import DEFAULT, PairMethod
from ..storage.model_folder import ModelFolder
from . import recipes
from .evidence import PictureEvidence
from .links import Pictures

# Where the vectors come from: pictures alone, or a text model with or without them.
_SOURCES = (
    "visual",
    *(
        f"{text}-{fusion}"
        for text in (SKIPGRAM, "bert")
        for fusion in ("linguistic", "middle", "late")
    ),
)


class VisualMethod(PairMethod):
    name = "visual"
    variants = (DEFAULT, *(f"{source}-{name}" for source in _SOURCES for name in recipes.COSINES))

    def __init__(self, folder: ModelFolder, **options: Any) -> None:
        super().__init__(folder, **options)
        self._scorer: Combiner | _Recipe
        if self.variant == DEFAULT:
            self._scorer = Combiner.from_folder(folder, self.name, self.evidence(folder))
        else:
            self._scorer = _Recipe(folder, self.variant, self.threads)

    @staticmethod
    def evidence(folder: ModelFolder) -> PictureEvidence:
        return PictureEvidence(Pictures(folder), WordVectors(folder))

    def measure(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self._scorer.measure(pairs)


class _Recipe:
    def __init__(self, folder: ModelFolder, variant: str, threads: int | None) -> None:
        *text, self._fusion, self._cosine = variant.split("-")
        self._sources: list[Callable[[Sequence[Pair]], recipes.Vectors]] = []
        if text == [SKIPGRAM]:
            self._sources.append(partial(recipes.static_vectors, WordVectors(folder)))
        elif text:
            encoder = shared_encoder(folder.meta["encoder"], threads)
            self._sources.append(partial(recipes.contextual_vectors, encoder))
        if self._fusion != "linguistic":
            self._sources.append(partial(recipes.picture_vectors, Pictures(folder)))

    def measure(self, pairs: Sequence[Pair]) -> np.ndarray:
        vectors = [source(pairs) for source in self._sources]
        if len(vectors) == 1:
            return 1 - recipes.cosine(self._cosine, *vectors)
        return 1 - recipes.fused_cosine(self._cosine, self._fusion, *vectors)
