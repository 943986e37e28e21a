"""Turning reviewed sentences into gold `Doc`s to fine-tune on."""

from collections.abc import Mapping

from spacy.tokens import Doc

from ...attributes import write_values
from ...gold.doc_files import gold_doc
from ...gold.labels import CONTENT_SCORE
from .answers import WordKey
from .sample import Sample, Sentence, tokenizer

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
