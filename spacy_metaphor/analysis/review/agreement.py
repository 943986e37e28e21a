"""How far annotators agree with each other, and the model with them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from statistics import harmonic_mean
from typing import Any

import numpy as np

from ..statistics import ratio_interval
from .answers import Answers, WordKey
from .sample import Sample

FORMAT_VERSION = 1

Labels = Mapping[WordKey, bool]


def cohen_kappa(votes: np.ndarray) -> float | None:
    """From a row a word and a column for each of two annotators."""
    first, second = votes.mean(axis=0)
    chance = first * second + (1 - first) * (1 - second)
    return _beyond_chance((votes[:, 0] == votes[:, 1]).mean(), chance)


def fleiss_kappa(votes: np.ndarray) -> float | None:
    """From a row a word and a column an annotator."""
    annotators, yeses, share = votes.shape[1], votes.sum(axis=1), votes.mean()
    disagreeing_pairs = yeses * (annotators - yeses) / (annotators * (annotators - 1) / 2)
    return _beyond_chance(1 - disagreeing_pairs.mean(), share**2 + (1 - share) ** 2)


def _beyond_chance(observed: float, chance: float) -> float | None:
    """Kappa is undefined where everyone always gave the one same answer."""
    return None if chance == 1 else float((observed - chance) / (1 - chance))


def majority(annotators: Iterable[Answers]) -> dict[WordKey, bool]:
    """Each word's commonest answer. A tie leaves the word out."""
    margins: Counter[WordKey] = Counter()
    for answers in annotators:
        margins.update({key: 1 if label else -1 for key, label in answers.labels.items()})
    return {key: margin > 0 for key, margin in margins.items() if margin}


def summarise(sample: Sample, annotators: Mapping[str, Answers]) -> dict[str, Any]:
    """Everything that `review import` reports, as plain data."""
    labels = {name: answers.labels for name, answers in annotators.items()}
    gold = majority(annotators.values())
    return {
        "format": FORMAT_VERSION,
        "model": sample.model,
        "words": sum(len(sentence.words) for sentence in sample.sentences.values()),
        "annotators": {
            name: {
                **_score_model(sample, answers.labels),
                "skipped_in_begun_sentences": _skipped(sample, answers.labels),
                "marks_out_of_scope": answers.marks_out_of_scope,
            }
            for name, answers in annotators.items()
        },
        "majority": _score_model(sample, gold) if gold else None,
        "ties": len(set().union(*labels.values())) - len(gold),
        "cohen": [_kappa(cohen_kappa, labels, pair) for pair in combinations(labels, 2)],
        "fleiss": _kappa(fleiss_kappa, labels, list(labels)) if len(labels) > 1 else None,
    }


def _kappa(statistic: Any, labels: Mapping[str, Labels], names: Sequence[str]) -> dict[str, Any]:
    shared = sorted(set.intersection(*(set(labels[name]) for name in names)))
    votes = np.array([[labels[name][key] for name in names] for key in shared])
    return {
        "annotators": list(names),
        "words": len(shared),
        "kappa": statistic(votes) if shared else None,
    }


def _skipped(sample: Sample, labels: Labels) -> int:
    begun = {sentence for sentence, _ in labels}
    return sum(len(sample.sentences[sentence].words) for sentence in begun) - len(labels)


def _score_model(sample: Sample, labels: Labels) -> dict[str, Any]:
    words = [sample.sentences[sentence].words[index] for sentence, index in labels]
    gold, flags = np.array(list(labels.values())), np.array([word.flagged for word in words])
    result: dict[str, Any] = {
        "words": len(words),
        "metaphors": int(gold.sum()),
        "flagged": int(flags.sum()),
    }
    names, sentences = np.unique([sentence for sentence, _ in labels], return_inverse=True)
    weights = np.array(list(sample.weights(names.tolist()).values()))
    hits = np.bincount(sentences, gold & flags) * weights
    # Someone who checked only the flagged words cannot have found a miss: recall is not 100%.
    for name, counted, is_known in (
        ("precision", flags, flags.any()),
        ("recall", gold, gold.any() and not flags.all()),
    ):
        sizes = np.bincount(sentences, counted) * weights
        result[name] = float(hits.sum() / sizes.sum()) if is_known else None
        result[f"{name}_interval"] = ratio_interval(hits, sizes, seed=0) if is_known else None
    both = result["precision"], result["recall"]
    result["f1"] = None if None in both else harmonic_mean(both)
    return result
