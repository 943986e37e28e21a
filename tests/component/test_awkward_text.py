import unicodedata

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

CLEAN = 'Inflation devoured the savings of the café. "We can\'t swallow it," she said.'


def judged(doc):
    return [token._.metaphoricity for token in doc if token._.metaphoricity is not None]


@pytest.mark.parametrize("text", ["", " ", "\n\n\t", "😀", "\u200b", "...", "\x00"])
def test_nothing_to_judge(nlp, text):
    alone, (in_batch, neighbour) = nlp(text), nlp.pipe([text, CLEAN])
    assert judged(alone) == judged(in_batch) == alone._.metaphors == []
    assert judged(neighbour) == judged(nlp(CLEAN))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("devoured", "de\u00advoured"),
        CLEAN.replace("savings", "sav\u200bings"),
        CLEAN.replace("café", "café\u200b"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" the ", " 👩🏽‍🔬 the ❤️ "),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(" the ", "\nthe "),
        CLEAN.replace(" the ", "\r\n  the\u00a0"),
        CLEAN.replace('"W', "“W").replace(',"', ",”").replace("'", "’"),
        CLEAN.replace("fl", "ﬂ"),
    ],
)
def test_typography_changes_no_score(nlp, text):
    assert judged(nlp(text)) == judged(nlp(CLEAN))


def test_a_sentence_scores_the_same_in_any_company(nlp):
    sentences = ["Prices soared.", "Did the bird soar?", "A heading\n\n", "“It did,” he said."]
    assert judged(nlp(" ".join(sentences))) == [
        s for doc in nlp.pipe(sentences) for s in judged(doc)
    ]


def test_a_million_characters_without_punctuation():
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor", config={"scope": "all"})
    # Long words keep the test quick, and make for many windows of few words.
    unit = "international governments strengthened environmental responsibilities" + " " * 60
    repeats = 1_000_000 // len(unit)
    doc = nlp(unit * repeats)
    assert len(judged(doc)) == 5 * repeats


@pytest.mark.parametrize("huge", ["x" * 200_000, "a" + "\u0301\u0316" * 5_000, "ab-" * 500 + "c"])
def test_one_huge_token(nlp, huge):
    doc = nlp(f"{huge}\n\n{CLEAN}")
    expected = judged(nlp(CLEAN))
    assert judged(doc)[-len(expected) :] == expected


@given(st.lists(st.text(max_size=8) | st.sampled_from(["-", ".", " ", "\n\n", "[SEP]", "fire"])))
def test_any_text_gets_valid_attributes(nlp, parts):
    for token in nlp("".join(parts)):
        score = token._.metaphoricity
        assert token._.is_metaphor is (score is not None and score >= 0.5)
        assert score is None or (0 <= score <= 1 and not token.is_space and not token.is_punct)
