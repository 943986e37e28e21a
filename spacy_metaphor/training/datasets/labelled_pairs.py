"""From labelled phrases and gold docs to the pairs that a host's parse finds in them."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.symbols import ADJ, ADP, ADV, NOUN, VERB
from spacy.tokens import Doc

from ...corpus.parsing import load_parser
from ...errors import MetaphorError
from ...gold.doc_files import read_docs
from ...gold.labels import read_labels
from ...languages import profile
from ...pairs.finding import (
    ADJECTIVE,
    OBJECT,
    SUBJECT,
    Pair,
    Parse,
    bare_pair,
    find_pairs,
    plain_lemma,
)
from ...text.alignment import align
from ...text.words import find_words
from .phrases import Phrase, read_phrases, write_phrases


def pairs_by_word(doc: Doc, labels: np.ndarray, lang: str) -> Iterator[tuple[list[Pair], float]]:
    """The pairs of each token that has a label, with that label."""
    for index, pairs in groupby(find_pairs(doc, lang), key=lambda pair: pair.word_index):
        if not np.isnan(labels[index]):
            yield list(pairs), float(labels[index])


def parse_gold(gold_docs: Iterable[Doc], nlp: Language) -> Iterator[tuple[list[Pair], float]]:
    """`pairs_by_word`, from the host's own parse of gold docs' text."""
    for doc, gold in nlp.pipe(((gold.text, gold) for gold in gold_docs), as_tuples=True):
        words = find_words(doc)
        labels = np.full(len(doc), np.nan)
        labels[words.first_tokens] = align(read_labels(gold), gold, words)
        yield from pairs_by_word(doc, labels, doc.lang_)


def balanced_phrases(words: Iterable[tuple[list[Pair], float]], most: int | None) -> list[Phrase]:
    """Verbs with a noun as object or else subject, metaphorical and literal by turns."""
    by_label: dict[bool, list[Phrase]] = {True: [], False: []}
    for pairs, label in words:
        fitting = (
            pair for relation in (OBJECT, SUBJECT) for pair in pairs if pair.relation == relation
        )
        pair = next((pair for pair in fitting if pair.is_verb_noun), None)
        # A phrase names its verb by form alone, so the form must stand once in the sentence.
        if (
            pair
            and Counter(token.lower for token in pair.doc)[pair.doc[pair.word_index].lower] == 1
        ):
            text = f"{pair.doc[pair.word_index]} {pair.doc[pair.noun_index]}"
            lemmas, sentence = f"{pair.noun} {pair.word}", " ".join(pair.doc.text.split())
            by_label[label >= 0.5].append(
                Phrase("", text, label >= 0.5, lemmas, sentence, pair.relation)
            )
    for phrases in by_label.values():
        random.Random(0).shuffle(phrases)
    return list(chain.from_iterable(zip(*by_label.values(), strict=False)))[:most]


def locate_phrases(phrases: Sequence[Phrase], nlp: Language) -> list[Pair]:
    """Each phrase's pair: the parse's if it has it, or else by the phrase's own order of words."""
    docs = nlp.pipe(phrase.sentence or phrase.text for phrase in phrases)
    return [_locate(phrase, doc) for phrase, doc in zip(phrases, docs, strict=True)]


def _locate(phrase: Phrase, doc: Doc) -> Pair:
    names = set(plain_lemma(f"{phrase.text} {phrase.lemmas}").split())
    named = {t.i for t in doc if t.lower_ in names or plain_lemma(t.lemma_) in names}
    if phrase.sentence or phrase.relation is None:
        for pair in find_pairs(doc):
            is_named = pair.word_index in named and pair.noun_index in named
            if is_named and phrase.relation in (None, pair.relation):
                return pair
    word, noun, relation = _by_order(phrase, doc)
    bare = bare_pair(doc.vocab, word, noun, relation)
    if not phrase.sentence:
        return bare
    places = [_place(doc, text, lemma) for text, lemma in ((word, bare.word), (noun, bare.noun))]
    if places[0] is None or places[1] is None:
        return bare
    return bare._replace(parse=Parse(doc, doc.lang_), word_index=places[0], noun_index=places[1])


def _by_order(phrase: Phrase, doc: Doc) -> tuple[str, str, str | None]:
    """The verb or adjective, the noun, and the relation if it shows."""
    if phrase.lemmas.count(" "):
        noun, word = phrase.lemmas.split(" ", 1)
        return word, noun, phrase.relation or OBJECT
    first, *middle, last = phrase.text.split()
    language = profile(doc.lang_)
    is_verb_last = phrase.relation is None and language.ends_in_verb(plain_lemma(last))
    word, noun = (last, first) if is_verb_last else (first, last)
    lemmas = {(token.text, token.pos): token.lemma_ for token in doc}
    noun = lemmas.get((noun, NOUN), noun)
    if phrase.relation in (None, ADJECTIVE) and not is_verb_last and (word, ADJ) in lemmas:
        return lemmas[word, ADJ], noun, ADJECTIVE
    word = lemmas.get((word, VERB), word)
    particles = [text for text in middle if (text, ADP) in lemmas or (text, ADV) in lemmas]
    return language.with_particle(word, particles[0]) if particles else word, noun, phrase.relation


def _place(doc: Doc, text: str, lemma: str) -> int | None:
    names = {*plain_lemma(text).split(), *lemma.split()}
    return next((t.i for t in doc if t.lower_ in names or plain_lemma(t.lemma_) in names), None)


def read_labelled_pairs(
    path: Path, pipeline: str, most: int | None = None
) -> tuple[list[Pair], list[bool]]:
    nlp = load_parser(pipeline)
    phrases = read_phrases(path, nlp.lang or "xx")[:most]
    return locate_phrases(phrases, nlp), [phrase.is_metaphor for phrase in phrases]


def write_pair_set(gold: Sequence[Path], pipeline: str, output: Path, most: int | None) -> int:
    """Draw balanced verb-noun pairs from gold `.spacy` files. Gives how many."""
    nlp = load_parser(pipeline)
    phrases = balanced_phrases(parse_gold(read_docs(nlp.vocab, gold), nlp), most)
    if not phrases:
        raise MetaphorError("The gold data lacks metaphorical or literal verbs that have a noun.")
    write_phrases(phrases, output)
    return len(phrases)
