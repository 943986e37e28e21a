"""The form in which a text is typed does not change the answer."""

import textwrap
from pathlib import Path

import pytest
import spacy

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.text.tokens import split_glued

SENTENCES = [
    "The minister attacked the plan in London on Friday.",
    "Prices soared while the children walked to school.",
    "Nobody in the village had seen the river so high.",
    "Her well-known speech kindled a fierce debate about Europe.",
    "We baked bread.",
]
CLEAN = " ".join(SENTENCES)


def read(name):
    return (Path(__file__).parent / "awkward" / name).read_text("utf-8")


def scores(doc):
    return [token._.metaphoricity for token in doc if token._.metaphoricity is not None]


def pipeline(lang="en", **options):
    nlp = spacy.blank(lang)
    nlp.add_pipe("metaphor", config=options)
    return nlp


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.upper(),
        CLEAN.title(),
        textwrap.fill(CLEAN, 44),
        textwrap.fill(CLEAN, 29),
        textwrap.fill(CLEAN, 60).replace("\n", "\n\n"),
        "\n".join(sentence[:-1] for sentence in SENTENCES),
        CLEAN.replace(".", ".[12]"),
        CLEAN.replace(". ", ".—"),
        CLEAN.replace("kindled", "kin-\ndled"),
        "".join(f"<p>{sentence}</p>" for sentence in SENTENCES),
        CLEAN.replace("soared", '<a href="https://example.org/a?b=1">soared</a>'),
        CLEAN.replace("We", "@baker We") + " https://example.org/bread",
    ],
)
def test_the_form_changes_no_score(nlp, text):
    assert scores(nlp(text)) == scores(nlp(CLEAN))


@pytest.mark.parametrize(
    ("lang", "text"), [("et", "Hinnad tõusid. Aeg lendab."), ("pl", "Ceny spadły. Czas leci.")]
)
def test_a_dash_after_a_full_stop_changes_no_score(lang, text):
    nlp = pipeline(lang)
    assert scores(nlp(split_glued(nlp.make_doc(text.replace(". ", ".—"))))) == scores(nlp(text))


def test_each_headline_scores_as_it_does_alone(nlp):
    text = read("headlines.txt")
    assert scores(nlp(text)) == [s for doc in nlp.pipe(text.splitlines()) for s in scores(doc)]


@pytest.mark.parametrize(
    ("name", "word", "count"),
    [
        ("glued-dashes-en.txt", "shark", 6),
        ("glued-markup-en.md", "soared", 4),
        ("glued-markup-en.md", "devoured", 2),
        ("glued-markup-en.md", "collapsed", 2),
        ("line-end-hyphen-en.txt", "de", 2),
    ],
)
def test_a_glued_word_is_found(nlp, name, word, count):
    assert sum(t._.is_metaphor and word in t.text for t in nlp(read(name))) == count


@pytest.mark.parametrize(
    "name", ["caps-et.txt", "caps-pl.txt", "no-diacritics-et.txt", "line-end-hyphen-et.txt"]
)
def test_each_paragraph_has_the_flags_of_the_plain_one(name):
    docs = pipeline(name[-6:-4]).pipe(read(name).split("\n\n"))
    *typed, plain = ([score >= 0.5 for score in scores(doc)] for doc in docs)
    assert any(plain) and typed == [plain] * len(typed)


def test_sentences_can_be_lines_or_the_docs_own(nlp):
    lines = ["The markets sank and", "the boat sank."]
    alone = [score for doc in nlp.pipe(lines) for score in scores(doc)]
    assert scores(pipeline(sentences="lines")("\n".join(lines))) == alone
    assert scores(nlp("\n".join(lines))) != alone
    own = pipeline(sentences="doc")
    with pytest.raises(MetaphorError, match="parser or a sentencizer"):
        own(" ".join(lines))
    doc = own.make_doc(" ".join(lines))
    doc[4].is_sent_start = True
    assert scores(own(doc)) == alone
    with pytest.raises(MetaphorError, match="no rule 'line'"):
        pipeline(sentences="line")
