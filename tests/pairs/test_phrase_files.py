import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.training.datasets.labelled_pairs import locate_phrases
from spacy_metaphor.training.datasets.phrases import Phrase, read_phrases, write_phrases


def read(tmp_path, text, encoding="utf-8", lang="en"):
    (tmp_path / "seeds.csv").write_text(text, encoding)
    return read_phrases(tmp_path / "seeds.csv", lang)


def test_the_thesis_formats_differ_only_in_column_order(tmp_path):
    english = read(tmp_path, 'hopes sank\thope sink\tm\t"Our hopes sank , he said , sadly .\n')
    estonian = read(tmp_path, 'hopes sank\thope sink\t"Our hopes sank , he said , sadly .\tM\n')
    expected = ("hopes sank", True, "hope sink", '"Our hopes sank , he said , sadly .', None)
    assert [phrase[1:] for phrase in english + estonian] == [expected, expected]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("kirgi kütma\tM\nhäält kuulma\tL", "utf-8"),
        ('"kirgi kütma"\t"M"\n"häält kuulma"\t"L"', "utf-8"),
        ("kirgi kütma;m\r\n;\r\nhäält  kuulma; l\r\n", "cp1257"),
        ("kirgi kütma,1\n\nhäält kuulma,0\n", "utf-16"),
        ("My seeds\n\nLabel;Phrase\nMetaphorical;kirgi kütma\nliteral;häält kuulma\n", "utf-8-sig"),
    ],
)
def test_seed_files_as_people_save_them(tmp_path, text, encoding):
    phrases = read(tmp_path, text, encoding, "et")
    assert [phrase[1:3] for phrase in phrases] == [("kirgi kütma", True), ("häält kuulma", False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no phrases"),
        ("pour coffee,L\nbreak voice\n", "line 2: there is no label"),
        ("phrase,label\npour coffee,maybe\n", "line 2: the label is 'maybe'"),
        ("phrase,label\npour,L\n", "two words"),
        ("phrase,label,relation\npour coffee,L,oblique\n", "'oblique' is not one of"),
    ],
)
def test_bad_rows_are_named(tmp_path, text, message):
    with pytest.raises(MetaphorError, match=message):
        read(tmp_path, text)


words = st.text("abõ\"',;", min_size=1, max_size=4)
sentences = st.lists(words, min_size=2, max_size=5).map(" ".join)


@given(st.lists(st.tuples(sentences, st.booleans(), sentences, sentences), min_size=1, max_size=4))
def test_written_phrases_read_back(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("phrases") / "set.tsv"
    write_phrases([Phrase("", *row, "object") for row in rows], path)
    assert [phrase[1:5] for phrase in read_phrases(path, "et")] == rows


@pytest.mark.parametrize(
    ("row", "expected", "tokens"),
    [
        ("pour coffee\tL", ("pour", "coffee", "object"), 2),
        ("bright ideas\tM", ("bright", "idea", "adjective"), 2),
        ("verb,noun,label\ngive up,hope,M", ("give up", "hope", "object"), 2),
        ("hopes sank\thope sink\tm\tThen our hopes sank .", ("sink", "hope", "subject"), 5),
        # The parse joins neither of these.
        ("win rally\trally win\tl\tHe told a rally that we win .", ("win", "rally", "object"), 8),
        ("carry risk\trisk carry\tm\tAnother sentence .", ("carry", "risk", "object"), 2),
    ],
)
def test_a_phrase_finds_its_pair(tmp_path, english_parser, row, expected, tokens):
    (pair,) = locate_phrases(read(tmp_path, row), english_parser)
    assert (pair[:3], len(pair.doc)) == (expected, tokens)
    assert pair.doc[pair.noun_index].lemma_ == pair.noun
