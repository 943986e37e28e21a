"""The shipped defaults on the full test data."""

from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.training import Example
from spacy.training.converters import conllu_to_docs

from spacy_metaphor.evaluation.pair_scores import measure_pairs
from spacy_metaphor.gold.doc_files import read_docs
from spacy_metaphor.gold.scoring import collect_judgements, measure
from spacy_metaphor.pairs.finding import find_pairs
from spacy_metaphor.training.datasets.labelled_pairs import (
    balanced_phrases,
    locate_phrases,
    parse_gold,
)
from spacy_metaphor.training.datasets.phrases import read_phrases
from spacy_metaphor.training.datasets.standoff import read_label_rows, read_treebank

ROOT = Path(__file__).parents[2]
METHODS = ("wordnet", "visual")


def detector(lang, method):
    return spacy.blank(lang).add_pipe("metaphor", config={"method": method})


def test_balanced_english_pairs_and_coverage(corpus, english_parser):
    gold = read_docs(english_parser.vocab, [corpus / "en/test/vua-verb-written.spacy"])
    words = list(parse_gold(gold, english_parser))
    assert len(words) > 0.7 * 5_873
    phrases = balanced_phrases(words, 1000)
    pairs, labels = locate_phrases(phrases, english_parser), [p.is_metaphor for p in phrases]
    for method, least_f1 in zip(METHODS, (0.75, 0.66), strict=True):
        found = measure_pairs(detector("en", method).method.score_pairs(pairs), labels)
        assert found["precision"] >= 0.72 and found["f1"] >= least_f1 and found["coverage"] > 0.95


def test_moh_x(corpus, english_parser):
    gold = list(read_docs(english_parser.vocab, [corpus / "en/test/moh-x.spacy"]))
    docs = list(english_parser.pipe(doc.text for doc in gold))
    for method in METHODS:
        examples = map(Example, detector("en", method).pipe(docs), gold)
        assert measure(collect_judgements(examples))["accuracy"] >= 0.7


@pytest.mark.parametrize("method", METHODS)
def test_tsv(corpus, method):
    train, test = (
        read_phrases(corpus / f"en/phrases/tsv-{s}.tsv", "en") for s in ("train", "test")
    )
    assert len(test) == 200 and not {p.text for p in train} & {p.text for p in test}
    scores = detector("en", method).score_pairs((p.text.split() for p in test), "adjective")
    labels = [phrase.is_metaphor for phrase in test]
    assert measure_pairs(np.array(scores, dtype=float), labels)["accuracy"] >= 0.78


def test_balanced_estonian_pairs_on_the_treebanks_own_parse(data):
    rows = read_label_rows([ROOT / "assets/labels/et.tsv"])["et_edt-ud-dev"]
    marked = {
        r["sent_id"]: r["metaphorical_word_ids"].split(",") for r in rows if r["split"] == "test"
    }
    sentences = [
        s
        for s in read_treebank(data / "et/ud/et_edt-ud-dev.conllu")
        if s.metadata["sent_id"] in marked
    ]
    docs = conllu_to_docs("".join(s.serialize() for s in sentences), n_sents=1, no_print=True)
    by_label = {True: [], False: []}
    for sentence, doc in zip(sentences, docs, strict=True):
        for pair in find_pairs(doc, "et"):
            if pair.is_verb_noun and pair.relation != "indirect":
                by_label[str(pair.word_index + 1) in marked[sentence.metadata["sent_id"]]].append(
                    pair
                )
    size = len(by_label[True])
    assert size > 200
    step = len(by_label[False]) / size
    pairs = by_label[True] + [by_label[False][int(place * step)] for place in range(size)]
    for method in METHODS:
        scores = detector("et", method).method.score_pairs(pairs)
        found = measure_pairs(scores, [True] * size + [False] * size)
        assert found["precision"] >= 0.65 and found["f1"] >= 0.69
