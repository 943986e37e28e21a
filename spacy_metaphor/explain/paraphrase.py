"""The paraphrase: of those that the labels give the word's lemma, the one that suits this use."""

import re

import numpy as np

from ..languages import profile
from ..meanings.senses import NONE, Senses, Uses
from ..text.lemmas import lemma_of
from ..text.words import Words

# A candidate's confidence is its likeness to the heads' vector, plus its share of the lemma's
# labels, less a little if it is a phrase. These were fitted on dev data.
_SHARE_WEIGHT = 0.37
_PHRASE_COST = 0.1
_LEAST_CONFIDENCE = 0.48
# One label alone is not all the evidence that there could be.
_UNSEEN_LABELS = 0.5
_TRIES = 3
_TAKES_AN = re.compile(
    r"(?!eu|ewe|on[ce]e?\b|uni[^nmd]|us[eu]|ut[io])[aeiou]|ho(?:nest|nou?r|ur)|heir"
)


def rank_paraphrases(vector: np.ndarray, uses: Uses, senses: Senses) -> list[tuple[str, float]]:
    """The best few, each with its confidence."""
    weights: dict[int, float] = {}
    for number, weight in zip(uses.wordings.tolist(), uses.weights.tolist(), strict=True):
        if number != NONE:
            weights[number] = weights.get(number, 0.0) + weight
    if not weights:
        return []
    numbers = list(weights)
    likeness = senses.vectors[numbers] @ vector / max(float(np.linalg.norm(vector)), 1e-6)
    total = sum(weights.values()) + _UNSEEN_LABELS
    ranked = [
        (wording, alike + _SHARE_WEIGHT * weights[number] / total - _PHRASE_COST * (" " in wording))
        for number, alike in zip(numbers, likeness.tolist(), strict=True)
        for wording in [senses.paraphrases[number]]
    ]
    return sorted(ranked, key=lambda candidate: -candidate[1])[:_TRIES]


def choose_paraphrase(
    ranked: list[tuple[str, float]], words: Words, place: int, word_class: str, lang: str
) -> str | None:
    """The first that can take the word's form and place, if it is sure enough."""
    word = words.texts[place]
    article = words.texts[place - 1].lower() if place and lang == "en" else ""
    for wording, confidence in ranked:
        if confidence < _LEAST_CONFIDENCE:
            return None
        formed = profile(lang).put_in_form(wording, word.lower(), lemma_of(word, lang), word_class)
        if formed is None or formed == word.lower():
            continue
        if article in ("a", "an") and (article == "an") != bool(_TAKES_AN.match(formed)):
            continue
        if word.isupper() and len(word) > 1:
            return formed.upper()
        return formed[0].upper() + formed[1:] if word[0].isupper() else formed
    return None
