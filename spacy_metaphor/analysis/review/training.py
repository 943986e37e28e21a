"""Turning reviewed sentences and corrected lines into gold `Doc`s to fine-tune on."""

from collections import defaultdict
from collections.abc import Mapping

from spacy.tokens import Doc

from ...attributes import write_values
from ...errors import MetaphorError
from ...gold.doc_files import gold_doc
from ...gold.labels import CONTENT_SCORE
from ..corrections.format import Correction
from ..study import Study
from .answers import WordKey
from .sample import Sample, Sentence, Word, make_sample, sentences_of, tokenizer

_DEV_EVERY = 5


def split_gold(sample: Sample, labels: Mapping[WordKey, bool]) -> dict[str, list[Doc]]:
    """Every fifth sentence goes to dev. Sentences with the same text stay on one side."""
    reviewed = {sentence for sentence, _ in labels}
    parts: dict[str, list[Doc]] = {"train": [], "dev": []}
    ranks: dict[str, int] = {}
    for sentence in sample.sentences.values():
        if sentence.id in reviewed:
            rank = ranks.setdefault(sentence.text, len(ranks))
            doc = _gold_sentence(sample, sentence, labels)
            parts["dev" if rank % _DEV_EVERY == 1 else "train"].append(doc)
    return parts


def corrections_as_gold(study: Study) -> dict[str, list[Doc]]:
    """The sentences that hold a corrected word, as `split_gold` gives them.

    Only the words that the reader checked, struck out or marked have a label.
    """
    index = study.index
    if len(index.languages) > 1:
        raise MetaphorError("The results are in several languages. Give those of one.")
    corrected: dict[int, dict[int, Correction]] = defaultdict(dict)
    for start, correction in sorted(study.corrections.items()):
        document = int(index.documents.at(start))
        corrected[document][start - int(index.documents.starts[document])] = correction
    sentences, answers = [], []
    for document, record in enumerate(index.records()):
        own = corrected.get(document, {})
        for sentence in sentences_of(record, list(own)):
            sentences.append(sentence)
            answers.append(_label_words(sentence, own))
    sample = make_sample(index.settings[0], 0, sentences)
    labels = {
        (name, place): label
        for name, own_labels in zip(sample.sentences, answers, strict=True)
        for place, label in own_labels.items()
    }
    return split_gold(sample, labels)


def _label_words(sentence: Sentence, corrections: Mapping[int, Correction]) -> dict[int, bool]:
    """A marked word that the model did not judge joins the sentence's words."""
    labels = {}
    for offset, correction in corrections.items():
        start = offset - sentence.start
        if 0 <= start < len(sentence.text):
            end = min(start + len(correction.word), len(sentence.text))
            if not any(start < word.end and word.start < end for word in sentence.words):
                sentence.words.append(Word(start, end, 0.0, flagged=False))
            for place, word in enumerate(sentence.words):
                if start < word.end and word.start < end:
                    labels[place] = correction.metaphor
    return labels


def _gold_sentence(sample: Sample, sentence: Sentence, labels: Mapping[WordKey, bool]) -> Doc:
    tokens = tokenizer(sample.lang)(sentence.text)
    token_labels: list[float | None] = [None] * len(tokens)
    content = dict.fromkeys(range(len(tokens)), 0.0)
    for index, word in enumerate(sentence.words):
        span = tokens.char_span(word.start, word.end, alignment_mode="expand")
        label = labels.get((sentence.id, index))
        for token in span or ():
            content[token.i] = 1.0
        # As in a detector's output, a hyphenated word's label is on its first token.
        if span and label is not None:
            token_labels[span.start] = max(float(label), token_labels[span.start] or 0.0)
    spaces = [bool(token.whitespace_) for token in tokens]
    doc = gold_doc(tokens.vocab, [token.text for token in tokens], token_labels, spaces=spaces)
    if sample.model["method"] == "transformer" and sample.model["scope"] == "content":
        # Training on the model's own choice of words keeps that choice from drifting.
        write_values(doc, CONTENT_SCORE, content)
    return doc
