import shutil
from collections import Counter
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_corpus import sentence
from spacy.vocab import Vocab

from spacy_metaphor.hgfc import counts as counting
from spacy_metaphor.hgfc.counts import Counts, add_up, count_pairs
from spacy_metaphor.pairs.finding import RELATIONS

VOCAB = Vocab()
WORDS = st.sampled_from(["tuli", "süda", "öö", "wall"])


def counted(triples):
    return count_pairs([sentence(VOCAB, *triple) for triple in triples], "xx")


def as_counter(counts):
    return {
        (counts.nouns[noun], counts.words[word], relation): count
        for relation in RELATIONS
        for (noun, word), count in counts.of(relation).todok().items()
    }


@given(st.lists(st.lists(st.tuples(WORDS, WORDS, WORDS), max_size=5), max_size=4))
def test_parts_add_up_to_the_plain_count_and_survive_saving(parts):
    expected = Counter()
    for subject, verb, noun in chain(*parts):
        expected.update([(subject, verb, "subject"), (noun, verb, "object")])
    total = Counts.from_bytes(add_up(map(counted, parts), "xx").to_bytes(), "counts")
    assert as_counter(total) == expected
    assert (total.lang, total.tokens) == ("xx", 9 * sum(map(len, parts)))


def test_memory_is_bounded_and_common_words_stay_exact(monkeypatch):
    monkeypatch.setattr(counting, "_MOST_CELLS", 40)
    monkeypatch.setattr(counting, "_CELLS_BETWEEN_MERGES", 10)
    parts = ([("man", "see", "fire"), ("man", f"verb{n}", f"noun{n}")] for n in range(200))
    total = add_up(map(counted, parts), "xx")
    assert total.table.nnz <= 40
    assert as_counter(total)["fire", "see", "object"] == 200


def test_a_noun_without_letters_is_not_counted():
    assert counted([("_", "see", "%")]).nouns == []


def test_a_damaged_shard_is_named(planted, run_cli, tmp_path):
    shard = next(shutil.copytree(planted / "corpus", tmp_path / "corpus").glob("*.spacy"))
    shard.write_bytes(shard.read_bytes()[:100])
    with pytest.raises(SystemExit, match=f"{shard.name} is damaged"):
        run_cli("hgfc", "count", shard.parent, "-o", tmp_path / "counts.npz", "--processes", 1)
    assert not (tmp_path / "counts.npz").exists()
