"""The paper's measure: F1 of M and of L on words labelled M or L, where a predicted O is wrong."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.training import Example

from ..gold.scoring import labelled_words

# How many words have each word class, gold label and predicted label.
Outcomes = Counter[tuple[str, str, str]]
MACRO_F1 = "metaphor_macro_f"


def word_class(token: Token) -> str:
    """The paper's four classes, from Universal Dependencies' tags."""
    forms = token.morph.get("VerbForm", [])
    if token.pos_ == "ADJ":
        return "participle" if "Part" in forms else "adjective"
    if token.pos_ == "NOUN":
        return "gerund" if "Vnoun" in forms else "noun"
    return "other"


def count_outcomes(examples: Iterable[Example], prefix: str = "") -> Outcomes:
    """A word that the detector left unjudged is its O."""
    return Counter(
        (word_class(token), "M" if gold else "L", "O" if score is None else "M" if flag else "L")
        for token, gold, flag, score in labelled_words(examples, prefix)
    )


def score_labels(outcomes: Outcomes, kind: str | None = None) -> dict[str, dict[str, float]]:
    """The scores of M, of L and their macro average, on one word class or on all."""
    pairs = [(truth, guess) for name, truth, guess in outcomes.elements() if kind in (None, name)]
    scores = {}
    for label in "ML":
        hits = pairs.count((label, label))
        words = sum(truth == label for truth, _ in pairs)
        guesses = sum(guess == label for _, guess in pairs)
        scores[label] = {
            "precision": hits / max(guesses, 1),
            "recall": hits / max(words, 1),
            "f1": 2 * hits / max(words + guesses, 1),
        }
    scores["macro"] = {name: (scores["M"][name] + scores["L"][name]) / 2 for name in scores["M"]}
    return scores


class MacroScorer(Pipe):
    """Changes no `Doc`. It adds macro F1 to a pipeline's scores, for `spacy train` to choose by."""

    def __init__(self, name: str, prefix: str) -> None:
        self.name = name
        self.prefix = prefix

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return {MACRO_F1: score_labels(count_outcomes(examples, self.prefix))["macro"]["f1"]}
