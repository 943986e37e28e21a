import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_metaphor.bilstm.crf import to_evidence
from spacy_metaphor.bilstm.measures import word_class
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.gold.doc_files import read_docs, write_docs
from spacy_metaphor.gold.labels import word_targets
from spacy_metaphor.text.words import find_words
from spacy_metaphor.training.datasets.columns import read_columns


def read(folder, text, **columns):
    (folder / "gold.txt").write_bytes(text.encode())
    write_docs(read_columns(folder / "gold.txt", Vocab(), **columns), folder / "gold.spacy")
    return list(read_docs(Vocab(), [folder / "gold.spacy"]))


def taught(doc):
    """The labels that training allows each word."""
    evidence = to_evidence(word_targets([doc], [find_words(doc)]))
    return ["".join(np.array(list("LMO"))[row > 0]) for row in evidence]


WORDS = st.sampled_from(["gorzka", "Łódź", "word", "label", "O", "M", "#", "#tag", "1", ",", "x=y"])
SENTENCES = st.lists(st.lists(st.tuples(WORDS, st.sampled_from("LMO")), min_size=1), max_size=4)


@given(
    sentences=SENTENCES,
    gap=st.sampled_from(["\t", " ", "   ", " \t", "\t\t"]),
    newline=st.sampled_from(["\n", "\r\n", " \n", "\t\n"]),
    case=st.sampled_from([str.upper, str.lower]),
    opening=st.sampled_from(["", "\ufeff", "\n\n", "# a corpus\n"]),
    between=st.sampled_from(["\n", "\n \n\n", "\n# text = plan B\n", "\n-DOCSTART- O\n\n"]),
    has_header=st.booleans(),
    is_numbered=st.booleans(),
)
def test_any_way_of_saving_gives_the_same_gold(
    tmp_path_factory, sentences, gap, newline, case, opening, between, has_header, is_numbered
):
    sentences = [*sentences, [("kawa", "L")]]

    def line(number, word, label):
        return gap.join([str(number)] * is_numbered + [word, case(label)]) + newline

    blocks = ["".join(line(at, *row) for at, row in enumerate(rows, 1)) for rows in sentences]
    text = opening + line("ID", "Token", "label") * has_header + between.join(blocks)
    docs = read(tmp_path_factory.mktemp("columns"), text)
    found = [list(zip((token.text for token in doc), taught(doc), strict=True)) for doc in docs]
    assert found == sentences


def test_in_bio_a_word_outside_is_literal(tmp_path):
    (doc,) = read(tmp_path, "ma O\nczyste B-MET\nręce I-MET\ni _\nserce B\n. O\n")
    assert [token._.metaphoricity for token in doc] == [0, 1, 1, None, 1, None]
    assert taught(doc) == ["L", "M", "M", "LMO", "M", "O"]


def test_in_bio_a_tagged_function_word_stays_outside(tmp_path):
    (doc,) = read(tmp_path, "label form upos\nO w ADP\nB morzu NOUN\nO łez NOUN\n")
    assert (doc.text, taught(doc)) == ("w morzu łez ", ["O", "M", "L"])


def test_tags_give_word_classes_and_never_overrule_labels(tmp_path):
    text = "Nowy Sącz\tL\tsubst:sg\nma\tO\tVERB\nzłamane\tM\tppas:pl\nbicie\tL\tger\nto\tM\tPRON\n"
    (doc,) = read(tmp_path, text, label_column=2, tag_column=3)
    assert doc[0].text == "Nowy Sącz"
    assert list(map(word_class, doc)) == ["noun", "other", "participle", "gerund", "other"]
    assert taught(doc) == ["L", "L", "O", "M", "L", "M"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kawa L\n\nJan B-PER\n", "line 3: 'B-PER' is not a label"),
        ("kawa L\ngorzka\n", "line 2: 'gorzka' has fewer than 2 columns"),
        ("kawa,L\n", "line 1: 'kawa,L' has fewer than 2 columns. Put tabs"),
        ("kawa L\nNowy Sącz L\n", "line 2 has 3 columns, and line 1 has 2"),
        ("kawa L NOUN\n", "--label-column"),
        ("# nothing\nword label\n", "has no words"),
    ],
)
def test_a_bad_file_names_the_line_and_cause(tmp_path, text, message):
    with pytest.raises(MetaphorError, match=message):
        read(tmp_path, text)
