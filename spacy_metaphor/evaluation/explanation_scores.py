"""Scoring `metaphor_explain`, as it runs in a pipeline."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Token

from ..attributes import FLAG, NOVELTY, PARAPHRASE, SCORE, SOURCE
from ..display import DETAILS
from ..explain.component import MetaphorExplainer
from ..explain.paraphrase import first_to_fit
from ..explain.tables import Tables
from ..explain.words import words_at
from ..training.datasets.explanation_labels import JUDGED, Judged, parse_texts, token_at
from ..training.datasets.munch import Item
from .pair_scores import Scores

COLUMNS = {"coverage": "Coverage", "precision": "Precision", "right": "Right, of all"}
BASELINE = "commonest synonym"


def score_answers(answers: Sequence[str | None], right: Sequence[Container[str]]) -> Scores:
    """`right` holds, in lower case, the answers that count for each item."""
    hits = [answer.lower() in own for answer, own in zip(answers, right, strict=True) if answer]
    return {
        "coverage": len(hits) / len(answers),
        "precision": sum(hits) / len(hits) if hits else None,
        "right": sum(hits) / len(answers),
    }


def spearman(first: Any, second: Any) -> float:
    return float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])


def _ranks(values: Any) -> np.ndarray:
    """Equal values share their mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[places]


def explain_marked(
    parser: Language, explainer: MetaphorExplainer, marked: Sequence[Item | Judged]
) -> list[Token]:
    """Flag the words by hand, so that no detector plays a part."""
    docs = parse_texts(parser, (word.text for word in marked))
    tokens = [docs[word.text][token_at(docs[word.text], word.start)] for word in marked]
    for token in tokens:
        token._.set(FLAG, True)
    for doc in docs.values():
        explainer(doc)
    return tokens


def commonest_synonym(token: Token, tables: Tables) -> str | None:
    """Of any sense, by corpus frequency, and put in the word's place as a paraphrase is."""
    counts, index = tables.vectors.inputs.counts, tables.vectors.inputs.index
    synonyms = {
        candidate.lemma: counts[index[candidate.lemma]]
        for word in words_at(token.doc, [token.i], token.lang_)
        for candidate in tables.wordnet.candidates(word.lemma, word.word_class)
        if not candidate.is_hypernym and candidate.lemma in index and candidate.lemma.isalpha()
    }
    ordered = sorted(synonyms, key=synonyms.__getitem__, reverse=True)
    found = first_to_fit(ordered, token, tables.language)
    return found[1] if found else None


def score_paraphrases(
    tokens: Sequence[Token], right: Sequence[Container[str]], tables: Tables
) -> dict[str, Scores]:
    return {
        "paraphrase": score_answers([token._.get(PARAPHRASE) for token in tokens], right),
        BASELINE: score_answers([commonest_synonym(token, tables) for token in tokens], right),
    }


def score_novelty(tokens: Sequence[Token], items: Sequence[Item]) -> Scores:
    """Over all items: one with no novelty counts as worn."""
    found = np.array([token._.get(NOVELTY) for token in tokens], dtype=float)
    correlation = spearman(np.nan_to_num(found), [item.novelty for item in items])
    return {"coverage": float((~np.isnan(found)).mean()), "spearman": correlation}


def score_sample(
    tokens: Sequence[Token], sample: Sequence[Judged], tables: Tables
) -> dict[str, Scores]:
    """Of the attributes that the sample has labels for."""
    scores: dict[str, Scores] = {}
    for name in JUDGED:
        right = [word.right[name] for word in sample]
        if any(right) and DETAILS[name] == PARAPHRASE:
            scores |= score_paraphrases(tokens, right, tables)
        elif any(right):
            scores[name] = score_answers([token._.get(DETAILS[name]) for token in tokens], right)
    return scores


def score_sentence_sources(
    parser: Language,
    detector: Any,
    explainer: MetaphorExplainer,
    sentences: Sequence[tuple[str, str]],
) -> dict[str, Scores]:
    """A sentence's one answer is the source of its highest-scoring flagged word that has one."""
    docs = map(explainer, detector.pipe(parser.pipe(text for text, _ in sentences)))
    right = [{source.lower()} for _, source in sentences]
    firsts, bests = [], []
    for doc, own in zip(docs, right, strict=True):
        tokens = sorted((t for t in doc if t._.get(SOURCE)), key=lambda t: -t._.get(SCORE))
        sources = [token._.get(SOURCE) for token in tokens] or [None]
        firsts.append(sources[0])
        bests.append(next((name for name in sources if name and name.lower() in own), sources[0]))
    commonest = max((source for _, source in sentences), key=[s for _, s in sentences].count)
    return {
        "source": score_answers(firsts, right),
        "source of any flagged word": score_answers(bests, right),
        "the list's commonest source": score_answers([commonest] * len(right), right),
    }
