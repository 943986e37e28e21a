import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor.corpus import annotation
from spacy_metaphor.corpus.parts import cut_text
from spacy_metaphor.corpus.records import make_record, read_records
from spacy_metaphor.display import highlights
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.text.sentences import find_sentences
from spacy_metaphor.text.words import find_words

STORED = Path(__file__).parent / "format_1.jsonl"
SENTENCES = [
    "Inflation devoured our savings.",
    "Prof. Smith attacked the laid-back argument 😀!",
    "“Is the U.S. economy bleeding?”",
    "He said (so we hear) that time\nflies.",
]
texts = st.lists(
    st.tuples(st.sampled_from(SENTENCES), st.sampled_from([" ", "  ", "\n", "\n\n", "\n \n\t"])),
    max_size=14,
).map(lambda pairs: "".join(sentence + gap for sentence, gap in pairs))


def test_a_stored_format_2_file_opens():
    (record,) = read_records([STORED.with_name("format_2.jsonl")])
    assert [metaphor["novelty"] for metaphor in record["metaphors"]] == [0.631]
    assert (record["model"]["min_novelty"], record["filtered_out"]) == (0.5, [(39, 43)])


def test_a_stored_format_1_file_opens():
    first, second = read_records([STORED])
    assert first["meta"] == {"speaker": "Ann"} and first["words"] == 4
    assert [metaphor["word"] for metaphor in first["metaphors"]] == ["devoured"]
    assert second["metaphors"] == [] and second["model"]["threshold"] == 0.5


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"format": 3}, "Upgrade"),
        ({"format": 3, "judged": "a new shape"}, "Upgrade"),
        ({"words": "many"}, "words"),
        ({"text": "Edited since."}, "annotate it again"),
    ],
)
def test_a_bad_record_is_named_with_its_line(tmp_path, change, cause):
    good = STORED.read_text("utf-8").splitlines()[0]
    (tmp_path / "a.jsonl").write_text(f"{good}\n{json.dumps(json.loads(good) | change)}\n", "utf-8")
    with pytest.raises(MetaphorError, match=f"line 2.*{cause}"):
        list(read_records([tmp_path / "a.jsonl"]))


def test_a_hyphenated_word_counts_once(nlp):
    record = make_record(nlp("A laid-back man, 42."), "a", {}, {})
    assert record["words"] == 3
    assert [(start, end) for start, end, _ in record["judged"]] == [(2, 11), (12, 15)]


@given(texts)
def test_a_record_marks_what_the_notebook_view_does(nlp, text):
    doc = nlp(text)
    metaphors = make_record(doc, "a", {}, {})["metaphors"]
    assert [(found["start"], found["end"]) for found in metaphors] == highlights(doc)
    assert all(text[found["start"] : found["end"]] == found["word"] for found in metaphors)


@given(st.lists(st.text("aB .\n😀")), st.integers(1, 30))
def test_parts_add_up_to_the_text(nlp, blocks, size):
    parts = list(cut_text(blocks, size, nlp.make_doc))
    assert "".join(parts) == "".join(blocks) and max(map(len, parts)) <= size


@given(texts, st.integers(130, 300))
def test_cutting_changes_no_sentence(nlp, text, size):
    def sentences(part):
        words = find_words(nlp.make_doc(part))
        return [words.texts[start:end] for start, end in find_sentences(words)]

    parts = cut_text([text], size, nlp.make_doc)
    assert [sentence for part in parts for sentence in sentences(part)] == sentences(text)


def test_a_document_in_parts_scores_as_it_does_whole(nlp, annotate, tmp_path, monkeypatch):
    monkeypatch.setattr(annotation, "PART_CHARACTERS", 200)
    monkeypatch.setattr(annotation, "BATCH_CHARACTERS", 500)
    text = " ".join(SENTENCES * 5) + "\n\n".join(SENTENCES * 5)
    (tmp_path / "a.txt").write_text(text, "utf-8")
    [record] = annotate(tmp_path / "a.txt")
    assert record == make_record(nlp(text), "a.txt", {"file": "a.txt"}, record["model"])


def test_a_novel_beyond_max_length_has_right_offsets(annotate, tmp_path):
    # Mostly blank lines, which cost the model nothing.
    paragraph = "Inflation devoured our savings 😀." + "\n" * 9_000
    (tmp_path / "a.txt").write_text(paragraph * 120, "utf-8")
    [record] = annotate(tmp_path / "a.txt")
    starts = [found["start"] for found in record["metaphors"] if found["word"] == "devoured"]
    assert starts == list(range(10, len(paragraph) * 120, len(paragraph)))
