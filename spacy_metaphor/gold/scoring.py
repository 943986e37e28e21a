"""Scores of the metaphor class, counted on the gold data's own labelled words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.tokens import Token
from spacy.training import Example

from ..attributes import FLAG, SCORE, read_values
from ..errors import MetaphorError
from ..text.alignment import align
from ..text.words import find_words
from .labels import NO_LABELS, read_labels


@dataclass
class Judgements:
    """One entry for each labelled word. A word left unjudged is literal, with score 0."""

    gold: np.ndarray
    flags: np.ndarray
    scores: np.ndarray
    tags: np.ndarray
    genres: np.ndarray

    @classmethod
    def of(cls, words: Iterable["LabelledWord"]) -> "Judgements":
        rows = [
            (gold, flag, score or 0.0, token.pos_, token.doc.user_data.get("genre", ""))
            for token, gold, flag, score in words
        ]
        return cls(*map(np.array, zip(*rows, strict=True)))

    def where(self, mask: np.ndarray) -> "Judgements":
        return Judgements(**{name: column[mask] for name, column in vars(self).items()})


class LabelledWord(NamedTuple):
    token: Token  # In the gold Doc.
    is_metaphor: bool
    is_flagged: bool
    score: float | None  # None if the word was not judged.


def labelled_words(examples: Iterable[Example], prefix: str = "") -> list[LabelledWord]:
    found = []
    for example in examples:
        gold, predicted = example.reference, example.predicted
        words = find_words(gold)
        labels = align(read_labels(gold), gold, words)
        values = np.column_stack([read_values(predicted, prefix + name) for name in (FLAG, SCORE)])
        values = align(values, predicted, words)
        # A gold token that holds several words has one label, and counts once.
        _, firsts = np.unique(words.first_tokens, return_index=True)
        for index in firsts[~np.isnan(labels[firsts])]:
            token = gold[words.first_tokens[index]]
            flag, score = values[index]
            found.append(
                LabelledWord(
                    token, labels[index] >= 0.5, flag == 1, None if np.isnan(score) else score
                )
            )
    if not found:
        raise MetaphorError(NO_LABELS)
    return found


def collect_judgements(examples: Iterable[Example], prefix: str = "") -> Judgements:
    return Judgements.of(labelled_words(examples, prefix))


def measure(judged: Judgements) -> dict[str, float | None]:
    """Every measure that we report. AUC is None unless both classes occur."""
    words, gold, flagged = len(judged.gold), int(judged.gold.sum()), int(judged.flags.sum())
    hits = int((judged.gold & judged.flags).sum())
    return {
        "words": words,
        "metaphors": gold,
        "flagged": flagged,
        "precision": hits / max(flagged, 1),
        "recall": hits / max(gold, 1),
        "f1": 2 * hits / max(gold + flagged, 1),
        "accuracy": float((judged.gold == judged.flags).mean()),
        "auc": _auc(judged.scores[judged.gold], judged.scores[~judged.gold]),
        "all_metaphor_f1": 2 * gold / (gold + words),
    }


def measure_by_group(judged: Judgements) -> dict[str, dict[str, float | None]]:
    """The measures for all words, then for each part of speech and genre that the gold names."""
    groups = {"all": measure(judged)}
    for column in (judged.tags, judged.genres):
        for name in sorted(set(column.tolist()) - {""}):
            groups[name] = measure(judged.where(column == name))
    return groups


def _auc(positives: np.ndarray, negatives: np.ndarray) -> float | None:
    if not len(positives) or not len(negatives):
        return None
    negatives = np.sort(negatives)
    below = np.searchsorted(negatives, positives, side="left")
    not_above = np.searchsorted(negatives, positives, side="right")
    return float((below + not_above).mean() / 2 / len(negatives))
