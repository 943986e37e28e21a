"""One score a word, where a detector and our own labels both have a say.

Our labeller is stricter than VUA's annotators about bleached words, and better than the detector
on vivid ones. So each is believed where it is strong.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.util import minibatch
from spacy.vocab import Vocab

from ...attributes import NOVELTY, SCORE
from ...gold.labels import CONTENT_SCORE
from ...gold.meanings import TAUGHT
from ...meanings.heads import VIVIDNESS
from ...tagger.decisions import METAPHOR, sigmoid
from ...tagger.meaning_heads import as_targets
from ...tagger.transformer import TransformerTagger
from ...text.words import find_words, has_letter
from .sentences import Labelled, Sentence, join_as_doc, tokens_of_words
from .teaching import Teacher

_BATCH_SENTENCES = 200
_CONVENTIONAL, _VIVID = 0.2, 0.5
# A word is worn if the detector's gold data marks it this often.
_WORN_USES = 4
# A word is the detector's habitual mistake if our labels reject it this often, and this steadily.
_REJECTED_USES, _REJECTED_SHARE = 6, 0.9
# A worn word is one too if our labels reject it this many times as often as it is marked.
_OUTWEIGHS = 20
# What is left of the detector's score where our labels say literal.
_OVERRULED = 0.2
_LEAST_TAUGHT_SCORE = 0.3
# More than this costs F1 on VUA's dev documents.
_TEACHERS_SAY = 0.3


def count_marks(gold: Iterable[Sentence]) -> Counter[str]:
    """How often the detector's own gold data marks each word."""
    return Counter(t.text.lower() for s in gold for t in s if t.labels.get(SCORE, 0) >= 0.5)


def reconcile(
    sentences: Sequence[Sentence], detector: Teacher, marks: Counter[str], vocab: Vocab
) -> set[str]:
    """Complete our labels with the detector's scores, and give the words that they reject."""
    flagged: Counter[str] = Counter()
    rejected: Counter[str] = Counter()
    for token, score, content in _judged(sentences, detector, vocab):
        labels, word = token.labels, token.text.lower()
        own, novelty = labels.get(SCORE), labels.get(NOVELTY, 1.0)
        if own is not None and min(score, content) >= 0.5:
            flagged[word] += 1
            rejected[word] += own == 0
        labels[CONTENT_SCORE] = 1.0 if own == 1 and novelty > _CONVENTIONAL else content
        if own is None or (own == 1 and novelty < _CONVENTIONAL):
            labels[SCORE] = score
        elif own == 1:
            labels[SCORE] = 1.0 if novelty > _VIVID else max((1 + score) / 2, 0.7)
        else:
            is_worn = marks[word] >= _WORN_USES
            labels[SCORE] = score if is_worn or content < 0.5 else score * _OVERRULED
    return {
        word
        for word, count in rejected.items()
        if count >= max(_REJECTED_USES, _REJECTED_SHARE * flagged[word])
        and (marks[word] < _WORN_USES or count >= _OUTWEIGHS * marks[word])
    }


def keep_content_words(sentences: Sequence[Sentence], detector: Teacher, vocab: Vocab) -> None:
    """Taggers disagree on what is a content word, so the detector's own view is taught again."""
    for token, _, content in _judged(sentences, detector, vocab):
        token.labels[CONTENT_SCORE] = content


def _judged(
    sentences: Sequence[Sentence], detector: Teacher, vocab: Vocab
) -> Iterator[tuple[Labelled, float, float]]:
    for batch in minibatch(sentences, _BATCH_SENTENCES):
        words = find_words(join_as_doc(batch, vocab))
        scores = sigmoid(detector.logits([words])).tolist()
        for token, (score, content) in zip(tokens_of_words(batch, words), scores, strict=True):
            if has_letter(token.text):
                yield token, score, content


def overrule(sentences: Iterable[Sentence], rejected: set[str]) -> None:
    for token in _scored(sentences):
        if token.text.lower() in rejected:
            token.labels[SCORE] *= _OVERRULED


def _scored(sentences: Iterable[Sentence]) -> Iterator[Labelled]:
    return (token for sentence in sentences for token in sentence if SCORE in token.labels)


def teach_meanings(sentences: Sequence[Sentence], teacher: TransformerTagger, vocab: Vocab) -> None:
    """Give likely metaphors the teacher's meanings. It has a say in the vivid words' scores."""
    heads = teacher.meaning_heads
    assert heads is not None
    for batch in minibatch(sentences, _BATCH_SENTENCES):
        words = find_words(join_as_doc(batch, vocab))
        windows, states = teacher.encode([words])
        tokens = tokens_of_words(batch, words)
        opinions = sigmoid(teacher.detect(windows, states)[:, METAPHOR])
        scores = np.array([token.labels.get(SCORE, 0.0) for token in tokens])
        content = np.array([token.labels.get(CONTENT_SCORE, 0.0) for token in tokens])
        places = np.flatnonzero(
            (np.maximum(scores, opinions) >= _LEAST_TAUGHT_SCORE) & (content >= 0.5)
        )
        targets = as_targets(heads(windows.in_context(states, places)))
        for place, row in zip(places.tolist(), targets, strict=True):
            say = np.interp(row[VIVIDNESS].item(), (_CONVENTIONAL, _VIVID), (0, _TEACHERS_SAY))
            labels = tokens[place].labels
            labels[SCORE] = float((1 - say) * scores[place] + say * opinions[place])
            labels[TAUGHT] = row.astype(np.float16).tobytes()
