"""Training the explanation heads: their first weights, and their loss."""

from collections.abc import Iterable

import numpy as np
import torch
from torch.nn import functional

from ..meanings import heads
from ..meanings.heads import Heads
from .decisions import sigmoid

# Heads must move faster than the encoder, and Adam moves all stored weights alike.
GAIN = 4.0
# A probe's chances, from 0 to 1, make logits of about this range.
_PROBE_LOGITS = 10.0
_PROBE_RIDGE = 0.3
_PROBE_WORDS = 8_000
_CHOICE_WEIGHTS = (1.0, 1.0, 0.1)
_GRADE_WEIGHT = 3.0
_PARAPHRASE_WEIGHT = 0.4


def probe(batches: Iterable[tuple[np.ndarray, np.ndarray]], width: int) -> Heads:
    """Fit the heads to the encoder as it is, so that their first errors do not wreck it.

    Each batch has the features and targets of its labelled words.
    """
    seen = [(np.empty((0, width)), np.empty((0, heads.WIDTH)))]
    words = 0
    for features, targets in batches:
        seen.append((features, targets))
        words += int((~np.isnan(targets[:, heads.SOURCE.start])).sum())
        if words >= _PROBE_WORDS:
            break
    features, targets = map(np.concatenate, zip(*seen, strict=True))
    weights, bias = np.zeros((width, heads.WIDTH), np.float32), np.zeros(heads.WIDTH, np.float32)
    for columns in (*heads.CHOICES, *heads.GRADES, heads.PARAPHRASE):
        known = ~np.isnan(targets[:, columns.start])
        if not known.any():
            continue
        inputs, wanted = features[known], targets[known, columns]
        if columns in heads.CHOICES:
            wanted = wanted * _PROBE_LOGITS
        elif columns in heads.GRADES:
            wanted = (wanted - 0.5) * 4  # The slope of the sigmoid.
        centred = inputs - inputs.mean(axis=0)
        gram = centred.T @ centred
        gram += np.eye(width) * (_PROBE_RIDGE * np.trace(gram) / width + 1e-6)
        weights[:, columns] = np.linalg.solve(gram, centred.T @ (wanted - wanted.mean(axis=0)))
        bias[columns] = wanted.mean(axis=0) - inputs.mean(axis=0) @ weights[:, columns]
    return Heads(weights, bias)


def meaning_loss(
    outputs: torch.Tensor, targets: torch.Tensor, paraphrases: torch.Tensor
) -> torch.Tensor:
    """The sum of cross-entropies on whatever is labelled, hard or soft."""

    def labelled(columns: slice) -> tuple[torch.Tensor, torch.Tensor]:
        known = ~targets[:, columns.start].isnan()
        return outputs[known, columns], targets[known, columns]

    loss = outputs.sum() * 0
    for columns, weight in zip(heads.CHOICES, _CHOICE_WEIGHTS, strict=True):
        loss += weight * functional.cross_entropy(*labelled(columns), reduction="sum")
    for columns in heads.GRADES:
        grade_loss = functional.binary_cross_entropy_with_logits(
            *labelled(columns), reduction="sum"
        )
        loss += _GRADE_WEIGHT * grade_loss
    # A vector stands for a choice among all paraphrases, in which near synonyms share the credit.
    given, wanted = (
        (vectors * heads.PARAPHRASE_SHARPNESS) @ paraphrases.T
        for vectors in labelled(heads.PARAPHRASE)
    )
    choice_loss = functional.cross_entropy(
        given.float(), wanted.float().softmax(-1), reduction="sum"
    )
    return loss + _PARAPHRASE_WEIGHT * choice_loss


def as_targets(outputs: np.ndarray) -> np.ndarray:
    """A teacher's outputs, as its student's targets."""
    targets = outputs.copy()
    for columns in heads.CHOICES:
        targets[:, columns] = heads.softmax(outputs[:, columns])
    targets[:, heads.VIVIDNESS] = sigmoid(outputs[:, heads.VIVIDNESS])
    # People's own labels teach these well enough.
    targets[:, heads.WORD_CLASS] = targets[:, heads.FRESHNESS] = np.nan
    return targets
