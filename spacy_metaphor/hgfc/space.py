"""Nouns as vectors, and how far each is an abstraction, a person or a thing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ..errors import MetaphorError
from ..pairs.finding import SUBJECT
from .usage import Usage, highest, positive_pmi

Domains = Mapping[str, tuple[str, ...]]
KINDS = ABSTRACT, PERSON, THING = "ABSTRACT", "PERSON", "THING"
_WIDTH = 100
# Kinds are guessed from the commonest nouns only, whose counts can be trusted.
_GUESSED_AMONG = 1_000


@dataclass(frozen=True)
class NounSpace:
    vectors: np.ndarray  # Of length 1.
    abstract: np.ndarray  # These three sum to 1 for each noun.
    person: np.ndarray
    thing: np.ndarray

    @classmethod
    def of(cls, usage: Usage, domains: Domains, kinds: Domains | None, seed: int) -> Self:
        """`kinds` has example nouns of each kind. Without it, they are guessed."""
        features = positive_pmi(
            sparse.hstack([*usage.by_relation.values(), usage.adjectives]).tocsr()
        )
        width = min(_WIDTH, len(usage.nouns) // 4)
        left, scales, _ = randomized_svd(features, width, random_state=seed)
        vectors = normalize(left * np.sqrt(scales))
        examples = _given(usage, kinds) if kinds else _guessed(usage, domains, vectors)
        labels = np.repeat(range(len(KINDS)), list(map(len, examples)))
        model = LogisticRegression(C=10, class_weight="balanced", max_iter=1_000)
        model.fit(vectors[np.concatenate(examples)], labels)
        return cls(vectors, *model.predict_proba(vectors).T)


def _given(usage: Usage, kinds: Domains) -> list[list[int]]:
    examples = [usage.rows(kinds.get(kind, ())) for kind in KINDS]
    for kind, rows in zip(KINDS, examples, strict=True):
        if not rows:
            raise MetaphorError(
                f"The corpus has none of the example nouns of the kind {kind}. Add text, or give "
                f"--kinds a table with rows for {', '.join(KINDS)} whose nouns are common in it."
            )
    return examples


def _guessed(usage: Usage, domains: Domains, vectors: np.ndarray) -> list[list[int]]:
    """People are the likeliest subjects, sources are things, and abstractions are like neither."""
    common = slice(_GUESSED_AMONG)
    size = len(vectors[common])
    as_subject = usage.by_relation[SUBJECT].sum(axis=1) / (usage.pairs.sum(axis=1) + 10)
    persons = highest(as_subject[common], size // 25, above=-1).tolist()
    things = [row for nouns in domains.values() for row in usage.rows(nouns)]
    likeness = vectors[common] @ normalize([vectors[rows].mean(0) for rows in (persons, things)]).T
    return [highest(-likeness.max(axis=1), size // 5, above=-2).tolist(), persons, things]
