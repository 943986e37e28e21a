"""`method="wordnet"`"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..embeddings.contextual import shared_encoder
from ..embeddings.static import CBOW, SKIPGRAM, WordVectors
from ..languages import profile
from ..pairs.combiner import Combiner
from ..pairs.finding import Pair
from ..pairs.method import DEFAULT, PairMethod
from ..pairs.wordnet_table import Wordnet
from ..storage.model_folder import ModelFolder
from .best_fit import ContextualBestFit, StaticBestFit
from .evidence import WordnetEvidence

# The algorithm, and whether the candidates' output vectors are what is fitted to the context.
_STATIC_VARIANTS = {
    f"{algorithm}-{sides}": (algorithm, sides != "input")
    for algorithm in (CBOW, SKIPGRAM)
    for sides in ("input", "input-output")
}


class WordNetMethod(PairMethod):
    name = "wordnet"
    variants = (DEFAULT, *_STATIC_VARIANTS, "bert")

    def __init__(self, folder: ModelFolder, **options: Any) -> None:
        super().__init__(folder, **options)
        self._scorer: Combiner | StaticBestFit | ContextualBestFit
        if self.variant == DEFAULT:
            self._scorer = Combiner.from_folder(folder, self.name, self.evidence(folder))
        elif self.variant == "bert":
            encoder = shared_encoder(folder.meta["encoder"], self.threads)
            self._scorer = ContextualBestFit(
                Wordnet.from_folder(folder), encoder, profile(self.lang)
            )
        else:
            algorithm, use_outputs = _STATIC_VARIANTS[self.variant]
            vectors = WordVectors(folder, algorithm)
            self._scorer = StaticBestFit(Wordnet.from_folder(folder), vectors, use_outputs)

    @staticmethod
    def evidence(folder: ModelFolder) -> WordnetEvidence:
        wordnet = Wordnet.from_folder(folder)
        return WordnetEvidence(wordnet, WordVectors(folder), folder.meta["noun_kinds"])

    def measure(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self._scorer.measure(pairs)
