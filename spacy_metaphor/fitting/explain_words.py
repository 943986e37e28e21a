"""Learning paraphrase and novelty from people's labels on VUA's training documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from lemminflect import getAllLemmas
from spacy.tokens import Doc

from ..explain.candidates import Candidates
from ..explain.network import log_odds
from ..explain.novelty import NoveltyEvidence
from ..explain.paraphrase import Choice, Paraphraser
from ..explain.tables import Tables
from ..explain.usage import Usage, Uses
from ..explain.words import Word, entry, words_at
from ..pairs.calibration import DecisionPoint
from ..pairs.combiner import Combiner
from ..training.datasets.explanation_labels import token_at
from ..training.datasets.munch import Item
from ..training.datasets.vua_novelty import Sentence
from ..training.pair_models.combiner_network import Training
from .explain_network import fit_network

_FOLDS = 10
PARAPHRASE_TRAINING = Training(hidden=32, passes=10, dropout=0.05, rate=1e-2, decay=0.1)
NOVELTY_TRAINING = Training(hidden=64, passes=20, dropout=0.05, rate=3e-3, decay=3.0)
# The median metaphor gets a novelty of 0.1, and the freshest tenth 0.5 or more.
_MEDIAN_NOVELTY = 0.1
_FRESH_SHARE = 0.1

Examples = tuple[np.ndarray, np.ndarray]


class Replaced(NamedTuple):
    word: Word
    forms: frozenset[str]
    lemmas: list[str]


@dataclass
class Fold:
    """The labels of some whole documents."""

    uses: list[tuple[str, bool]] = field(default_factory=list)
    scored: list[tuple[Word, float]] = field(default_factory=list)
    replaced: list[Replaced] = field(default_factory=list)


def make_folds(
    sentences: Sequence[Sentence], items: Sequence[Item], docs: Mapping[str, Doc]
) -> list[Fold]:
    folds = [Fold() for _ in range(_FOLDS)]
    documents = sorted({sentence.document for sentence in sentences})
    fold_of = {document: folds[place % _FOLDS] for place, document in enumerate(documents)}
    for sentence in sentences:
        doc, fold = docs[sentence.text], fold_of[sentence.document]
        for word in words_at(doc, range(len(doc)), "en"):
            start = doc[word.flagged[0]].idx
            fold.uses.append((entry(word.word_class, word.lemma), start in sentence.metaphors))
            if start in sentence.novelty:
                fold.scored.append((word, sentence.novelty[start]))
    for item in items:
        doc = docs[item.text]
        for word in words_at(doc, [token_at(doc, item.start)], "en"):
            # People replaced a verb and kept its particle; a paraphrase stands for both.
            if " " not in word.lemma and not word.is_hyphenated:
                lemmas = _lemmas(item.substitutes, word.token.pos_)
                fold_of[item.document].replaced.append(Replaced(word, item.substitutes, lemmas))
    return folds


def _lemmas(forms: frozenset[str], pos: str) -> list[str]:
    tag = {"PROPN": "NOUN", "AUX": "VERB"}.get(pos, pos)
    return sorted({lemma for form in forms for lemma in getAllLemmas(form).get(tag, ())[:1]})


def count_usage(folds: Sequence[Fold]) -> Usage:
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    substitutes: dict[str, Counter[str]] = defaultdict(Counter)
    for fold in folds:
        for key, is_metaphor in fold.uses:
            counts[key]["all"] += 1
            counts[key]["metaphorical"] += is_metaphor
        for word, score in fold.scored:
            own = counts[entry(word.word_class, word.lemma)]
            own["scored"] += 1
            own["novelty_sum"] += score
        for word, _, lemmas in fold.replaced:
            counts[entry(word.word_class, word.lemma)]["asked"] += 1
            substitutes[entry(word.word_class, word.lemma)].update(lemmas)
            for lemma in lemmas:
                counts[entry(word.word_class, lemma)]["given"] += 1
    return Usage({key: Uses(**own) for key, own in counts.items()}, dict(substitutes))


def held_out_usages(folds: Sequence[Fold]) -> list[Usage]:
    """For each fold, what the others say. Its own labels would make the counts look infallible."""
    return [count_usage([other for other in folds if other is not fold]) for fold in folds]


def paraphrase_examples(tables: Tables, fold: Fold, usage: Usage) -> Examples:
    candidates = Candidates(tables, usage)
    words, lists, labels = [], [], []
    for word, forms, _ in fold.replaced:
        if own := candidates.shortlist(word.lemma, word.word_class):
            words.append(word)
            lists.append(own)
            labels += [tables.language.inflect(lemma, word.token) in forms for lemma in own.lemmas]
    return candidates.evidence(lists, tables.settings(words)), np.array(labels, dtype=np.float32)


def novelty_examples(tables: Tables, fold: Fold, usage: Usage) -> Examples:
    words, scores = zip(*fold.scored, strict=True)
    columns = NoveltyEvidence(tables, usage)(words, tables.settings(words))
    return columns, (np.array(scores) + 1) / 2


def fit_examples(examples: Sequence[Examples], training: Training) -> Combiner:
    columns, labels = map(np.concatenate, zip(*examples, strict=True))
    return fit_network(columns, labels, training)


def held_out_choices(
    tables: Tables, folds: Sequence[Fold], usages: Sequence[Usage], examples: Sequence[Examples]
) -> Iterator[tuple[Choice | None, frozenset[str]]]:
    """Each item's paraphrase by a network that was fitted to the other half of the documents."""
    for half in (0, 1):
        network = fit_examples(examples[1 - half :: 2], PARAPHRASE_TRAINING)
        for fold, usage in zip(folds[half::2], usages[half::2], strict=True):
            words = [replaced.word for replaced in fold.replaced]
            choices = Paraphraser(tables, usage, network, 0).choose(words, tables.settings(words))
            yield from zip(choices, (replaced.forms for replaced in fold.replaced), strict=True)


def novelty_scale(network: Combiner, examples: Sequence[Examples]) -> DecisionPoint:
    measures = np.concatenate([log_odds(network, columns) for columns, _ in examples])
    median, fresh = np.quantile(measures, [0.5, 1 - _FRESH_SHARE]).tolist()
    return DecisionPoint(fresh, (fresh - median) / float(np.log(1 / _MEDIAN_NOVELTY - 1)))
