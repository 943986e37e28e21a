"""Fitting the network that weighs a method's evidence."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, dropout
from tqdm import trange

from ...errors import MetaphorError
from ...pairs.combiner import Combiner, Gather, join_groups, standardize
from ...pairs.evidence import KNOWN
from ...pairs.finding import INDIRECT, Pair

# A word's pairs, and its label or a teacher's score.
LabelledWord = tuple[list[Pair], float]

_WORDS_AT_ONCE = 1_000
_FEWEST_WORDS = 20
_BATCH_WORDS = 512


@dataclass(frozen=True)
class Training:
    hidden: int = 192
    passes: int = 6
    # How often a word with a real label is seen for each time that a taught one is.
    gold_repeats: int = 6
    dropout: float = 0.25
    rate: float = 3e-3
    decay: float = 0.05
    # A word takes its pairs' highest score, but a user may also score one pair by itself.
    lone_pair_weight: float = 0.5


@dataclass
class Rows:
    """The evidence of some words' pairs, end to end."""

    groups: list[str]
    columns: np.ndarray
    is_telling: np.ndarray  # Whether the pair by itself should get the word's label.
    pair_counts: np.ndarray
    labels: np.ndarray


def gather_rows(gather: Gather, words: Iterable[LabelledWord], without: Collection[str]) -> Rows:
    columns, telling, counts, labels = [], [], [], []
    groups: list[str] = []
    words = iter(words)
    while batch := list(islice(words, _WORDS_AT_ONCE)):
        evidence = gather([pair for pairs, _ in batch for pair in pairs])
        if unknown := set(without) - evidence.keys():
            raise MetaphorError(
                f"There is no evidence called {min(unknown)!r}. "
                f"Use one of {', '.join(sorted(evidence.keys() - {KNOWN}))}."
            )
        groups = [group for group in evidence if group != KNOWN and group not in without]
        columns.append(join_groups(evidence, groups).astype(np.float16))
        for pairs, label in batch:
            telling += _telling(pairs)
            counts.append(len(pairs))
            labels.append(label)
    if len(labels) < _FEWEST_WORDS:
        raise MetaphorError(
            f"The training data has {len(labels)} labelled words in pairs. Give thousands, or set "
            "a threshold from few with `spacy-metaphor calibrate`."
        )
    return Rows(
        groups, np.concatenate(columns), np.array(telling), np.array(counts), np.array(labels)
    )


def _telling(pairs: Sequence[Pair]) -> list[bool]:
    """The last direct argument: an object if there is one, since subjects come first."""
    direct = [place for place, pair in enumerate(pairs) if pair.relation != INDIRECT]
    return [place == (direct or [0])[-1] for place in range(len(pairs))]


def fit_combiner(gather: Gather, rows: Rows, gold_words: int, training: Training) -> Combiner:
    """The first `gold_words` words have real labels."""
    sample = rows.columns[:: ceil(len(rows.columns) / 50_000)].astype(np.float32)
    masked = np.ma.masked_invalid(sample)
    means = masked.mean(axis=0).filled(0).astype(np.float32)
    # A floor, so that a column which was nearly constant cannot swamp the rest later.
    deviations = np.maximum(masked.std(axis=0).filled(1), 0.01).astype(np.float32)

    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    first, second = (
        torch.nn.Linear(len(means), training.hidden),
        torch.nn.Linear(training.hidden, 1),
    )
    words = np.concatenate(
        [np.arange(len(rows.labels)), *[np.arange(gold_words)] * (training.gold_repeats - 1)]
    )
    batches = ceil(len(words) / _BATCH_WORDS)
    optimizer = torch.optim.AdamW(
        [*first.parameters(), *second.parameters()], weight_decay=training.decay
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, training.rate, total_steps=batches * training.passes + 1
    )
    starts = np.cumsum(rows.pair_counts) - rows.pair_counts
    for _ in trange(training.passes, leave=False, disable=None):
        for batch in np.array_split(rng.permutation(words), batches):
            counts = rows.pair_counts[batch]
            owners = np.repeat(np.arange(len(batch)), counts)
            places = np.arange(len(owners)) + (starts[batch] - np.cumsum(counts) + counts)[owners]
            columns = standardize(
                torch.from_numpy(rows.columns[places]).float().numpy(), means, deviations
            )
            hidden = first(dropout(torch.from_numpy(columns), training.dropout)).relu()
            logits = second(hidden)[:, 0]
            labels = torch.tensor(rows.labels[batch], dtype=torch.float32)
            highest = torch.segment_reduce(logits, "max", lengths=torch.from_numpy(counts))
            lone = logits[torch.from_numpy(rows.is_telling[places])]
            loss = binary_cross_entropy_with_logits(highest, labels)
            loss += training.lone_pair_weight * binary_cross_entropy_with_logits(lone, labels)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    layers = (first.weight.T, first.bias, second.weight[0], second.bias[0])
    return Combiner(
        gather, rows.groups, means, deviations, *(layer.detach().numpy() for layer in layers)
    )
