"""`method="hgfc"`: looks verb-noun pairs up in a lexicon of conceptual metaphors."""

from collections.abc import Sequence

import numpy as np
from spacy.symbols import NOUN

from ..attributes import SOURCE, TARGET
from ..pairs.finding import Pair
from ..pairs.method import DEFAULT, PairMethod
from ..storage.model_folder import ModelFolder
from .lexicon import Judgement
from .names import shared_name
from .tables import read_lexicon

JENSEN_SHANNON, BERT = "jensen-shannon", "bert"


class HGFCMethod(PairMethod):
    name = "hgfc"
    variants = (DEFAULT, JENSEN_SHANNON, BERT)

    def __init__(
        self, folder: ModelFolder, *, lang: str, variant: str = DEFAULT, threads: int | None = None
    ) -> None:
        super().__init__(folder, lang=lang, variant=variant, threads=threads)
        self.lexicon = read_lexicon(folder, variant)

    def measure(self, pairs: Sequence[Pair]) -> np.ndarray:
        return np.array([found.measure if found else np.nan for found in map(self._judge, pairs)])

    def details(self, pair: Pair) -> dict[str, str]:
        found = self._judge(pair)
        if found is None:
            return {}
        return {
            SOURCE: shared_name("source", found.source, self.lang),
            TARGET: shared_name("target", found.target, self.lang),
        }

    def _judge(self, pair: Pair) -> Judgement | None:
        if pair.noun_pos != NOUN:
            return None
        return self.lexicon.judge(pair.word, pair.noun, pair.relation)
