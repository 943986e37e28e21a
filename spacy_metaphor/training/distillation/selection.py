"""Choosing the sentences that are most worth a large teacher's time."""

from collections import Counter
from collections.abc import Sequence

from ...attributes import SCORE
from .sentences import Sentence

# So that the shortest sentences do not take every place.
_OVERHEAD_TOKENS = 8
_LONGEST = 50


def flagged_words(sentence: Sentence) -> list[str]:
    return [token.text.lower() for token in sentence if token.labels.get(SCORE, 0) >= 0.5]


def split_by_worth(
    sentences: Sequence[Sentence], tokens: int
) -> tuple[list[Sentence], list[Sentence]]:
    """About `tokens` tokens of the sentences thickest with rare metaphors, and the rest."""
    counts = Counter(word for sentence in sentences for word in flagged_words(sentence))

    def worth(sentence: Sentence) -> float:
        rarity = sum(counts[word] ** -0.3 for word in flagged_words(sentence))
        return rarity / (len(sentence) + _OVERHEAD_TOKENS) if len(sentence) <= _LONGEST else 0

    ranked = sorted(sentences, key=worth, reverse=True)
    taken = 0
    while tokens > 0 and taken < len(ranked):
        tokens -= len(ranked[taken])
        taken += 1
    return ranked[:taken], ranked[taken:]
