"""Running the shipped methods on a test set, and their scores by group with intervals."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_metaphor.analysis.statistics import ratio_interval
from spacy_metaphor.component import MetaphorDetector
from spacy_metaphor.evaluation.pair_scores import judge_pairs
from spacy_metaphor.gold.doc_files import read_docs
from spacy_metaphor.gold.labels import read_labels
from spacy_metaphor.gold.scoring import Judgements, labelled_words
from spacy_metaphor.pairs.method import PairMethod
from spacy_metaphor.training.datasets.labelled_pairs import locate_phrases
from spacy_metaphor.training.datasets.phrases import read_phrases

SEEN, UNSEEN = "Seen in training", "Unseen in training"
# A group with fewer metaphors gives an interval too wide to say anything.
_FEWEST_METAPHORS = 30


class Outcome(NamedTuple):
    """One method on one test set. The arrays go with the judgements, word for word."""

    judged: Judgements
    sentences: np.ndarray
    is_judged: np.ndarray
    familiarity: np.ndarray

    def groups(self) -> dict[str, np.ndarray]:
        found = {"All": np.ones(len(self.sentences), dtype=bool)}
        for column in (self.judged.genres, self.judged.tags, self.familiarity):
            for name in sorted(set(column.tolist()) - {""}):
                mask = column == name
                if self.judged.gold[mask].sum() >= _FEWEST_METAPHORS and not mask.all():
                    found[name] = mask
        return found

    def with_interval(self, measure: str, mask: np.ndarray) -> tuple[float, ...]:
        """F1 or accuracy, then its bounds if it has any. Both are ratios of sums over sentences."""
        gold, flags = self.judged.gold[mask], self.judged.flags[mask]
        if measure == "f1":
            counts, sizes = 2 * (gold & flags), gold.astype(int) + flags
        else:
            counts, sizes = gold == flags, np.ones(len(gold))
        sums = [np.bincount(self.sentences[mask], column) for column in (counts, sizes)]
        return (
            counts.sum() / max(sizes.sum(), 1),
            *(ratio_interval(sums[0], sums[1], seed=0) or ()),
        )


def labelled_forms(train: Path) -> set[str]:
    return {
        doc[index].text.lower()
        for doc in read_docs(Vocab(), [train])
        for index in np.flatnonzero(~np.isnan(read_labels(doc))).tolist()
    }


def run_on_docs(
    detector: MetaphorDetector, docs: Sequence[Doc], gold: Sequence[Doc], seen: Container[str]
) -> Outcome:
    words = labelled_words(map(Example, detector.pipe(docs), gold))
    numbers = {id(doc): number for number, doc in enumerate(gold)}
    return Outcome(
        Judgements.of(words),
        np.array([numbers[id(word.token.doc)] for word in words]),
        np.array([word.score is not None for word in words]),
        np.array([SEEN if word.token.text.lower() in seen else UNSEEN for word in words]),
    )


def run_on_phrases(detector: MetaphorDetector, path: Path, parser: Language) -> Outcome:
    phrases = read_phrases(path, parser.lang or "xx")
    assert isinstance(detector.method, PairMethod)
    scores = detector.method.score_pairs(locate_phrases(phrases, parser))
    judged = judge_pairs(scores, [phrase.is_metaphor for phrase in phrases])
    sentences = np.unique(
        [phrase.sentence or phrase.text for phrase in phrases], return_inverse=True
    )
    return Outcome(judged, sentences[1], ~np.isnan(scores), judged.tags)
