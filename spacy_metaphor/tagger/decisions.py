"""From a tagger's two logits a word to the scores of the tokens in scope."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..annotator import TokenScores
from ..text.words import Words, has_letter

# The columns of every tagger's output.
METAPHOR, CONTENT = 0, 1


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits.astype(np.float64) / 2)


def split_by_doc(rows: np.ndarray, batch: Sequence[Words]) -> Iterator[tuple[Words, np.ndarray]]:
    start = 0
    for words in batch:
        yield words, rows[start : start + len(words)]
        start += len(words)


def token_scores(batch: Sequence[Words], logits: np.ndarray, scope: str) -> list[TokenScores]:
    """A word's score goes on its first token only, so that a hyphenated word counts once."""
    results = []
    for words, rows in split_by_doc(sigmoid(logits), batch):
        scores: TokenScores = {}
        for text, token, (score, content) in zip(
            words.texts, words.first_tokens, rows.tolist(), strict=True
        ):
            if (scope == "all" or content >= 0.5) and has_letter(text):
                scores[token] = max(score, scores.get(token, 0.0))
        results.append(scores)
    return results
