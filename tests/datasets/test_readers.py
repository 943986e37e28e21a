import hashlib

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.training.datasets.contrast import read_contrast_pairs
from spacy_metaphor.training.datasets.convert import check_downloads
from spacy_metaphor.training.datasets.standoff import join_labels

POLISH = spacy.blank("pl")
HEADER = "word\tpos\tkind\tmetaphorical\tliteral\n"
TREEBANK = """# sent_id = s1
1-3	Chciałbym	_	_	_	_	_	_	_	_
1	Chciał	chcieć	VERB	_	Mood=Ind	0	root	_	_
2	by	by	AUX	_	_	1	aux	_	_
3	m	być	AUX	_	_	1	aux	_	_
4	gonić	gonić	VERB	_	_	1	xcomp	_	_
4.1	on	on	PRON	_	_	_	_	_	_
5	czas	czas	NOUN	_	_	4	obj	_	SpaceAfter=No
6	.	.	PUNCT	_	_	1	punct	_	_

"""
words = st.lists(st.text("abcżół", min_size=1, max_size=6), max_size=4)


def labelled(doc):
    return [(t.text, t._.metaphoricity) for t in doc if t._.metaphoricity is not None]


def test_treebank_words_are_as_people_write_them(tmp_path):
    path = tmp_path / "bank.conllu"
    path.write_text(TREEBANK, "utf-8")
    row = {"treebank": "bank", "sent_id": "s1", "split": "dev", "metaphorical_word_ids": "4"}
    ((split, doc),) = join_labels([row], path, POLISH)
    assert (split, doc.text.strip()) == ("dev", "Chciałbym gonić czas.")
    assert labelled(doc) == [("Chciałbym", 0), ("gonić", 1), ("czas", 0)]
    with pytest.raises(MetaphorError, match=r"lacks 1 .* s2"):
        list(join_labels([row | {"sent_id": "s2"}], path, POLISH))


@given(words, words)
def test_offsets_find_the_marked_word_of_a_line(tmp_path_factory, before, after):
    start = "".join(word + " " for word in before) + "😀 „"
    line = " ".join([start + "goni”", *after])
    path = tmp_path_factory.mktemp("text") / "lines.txt"
    path.write_text(f"other line\n  {line}\n", "utf-8")
    key = hashlib.sha1(line.encode()).hexdigest()[:16]
    row = {"line_sha1": key, "split": "test", "metaphorical_word_starts": str(len(start))}
    ((_, doc),) = join_labels([row], path, POLISH)
    assert [(t.text, t.idx) for t in doc if t._.metaphoricity] == [("goni", len(start))]


@given(words, words)
def test_brackets_mark_the_one_labelled_word(tmp_path_factory, before, after):
    sentence = " ".join([*before, '"[goni]"', *after])
    path = tmp_path_factory.mktemp("pairs") / "pl.tsv"
    path.write_text(f"{HEADER}gonić\tVERB\tverb\t{sentence}\t[Goni] kota.\n", "utf-8")
    (split, figurative), (same_split, literal) = read_contrast_pairs(path, POLISH)
    assert (labelled(figurative), labelled(literal)) == ([("goni", 1)], [("Goni", 0)])
    assert split == same_split


def test_a_pair_without_brackets_is_named(tmp_path):
    path = tmp_path / "pl.tsv"
    path.write_text(f"{HEADER}gonić\tVERB\tverb\tCzas goni.\t[Goni] kota.\n", "utf-8")
    with pytest.raises(MetaphorError, match=r"line 2.*metaphorical"):
        list(read_contrast_pairs(path, POLISH))


def test_downloads_are_checked(tmp_path):
    checksum = hashlib.md5(b"right").hexdigest()
    asset = f'{{dest: "${{vars.data}}/en/file", checksum: "{checksum}"}}'
    (tmp_path / "project.yml").write_text(f"assets: [{asset}]")
    with pytest.raises(MetaphorError, match=r"missing.*spacy project assets"):
        check_downloads(tmp_path, tmp_path, "en")
    (tmp_path / "en").mkdir()
    (tmp_path / "en/file").write_bytes(b"wrong")
    with pytest.raises(MetaphorError, match="fails its checksum"):
        check_downloads(tmp_path, tmp_path, "en")
