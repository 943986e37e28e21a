import os
import random

import pytest
import spacy
from spacy.vocab import Vocab

from spacy_metaphor.encoder.pretrained import load_pretrained
from spacy_metaphor.encoder.windows import WindowMaker
from spacy_metaphor.gold.doc_files import gold_doc, read_docs, read_examples, write_docs
from spacy_metaphor.training.distillation.teaching import read_shard
from spacy_metaphor.training.distillation.text import HeldOut
from spacy_metaphor.training.distillation.variants import WordSwapper

BLANK = spacy.blank("en")


@pytest.fixture
def shards(run_script_step, tmp_path):
    lines = [f"Prices rose for the {n}th time." + " Birds sang." * 25 for n in range(10)]
    (tmp_path / "raw.txt").write_text("\n".join([*lines, "Well: this IS the test sentence!"]))
    write_docs([BLANK("This is the test sentence.")], tmp_path / "test.spacy")
    options = ["--output", tmp_path / "shards", "--hold-out", tmp_path / "test.spacy"]
    run_script_step("sample-text", tmp_path / "raw.txt", *options)
    return tmp_path / "shards"


def test_held_out_sentences_are_found_in_any_dress():
    held_out = HeldOut([BLANK("Yes. We ca n't go there , Tom .")])
    assert held_out.occurs_in("He said: “we ca n’t go there, Tom!” and left.")
    assert not held_out.occurs_in("Yes. We ca n't go there, Ann.")


def test_sampling_keeps_test_sentences_out(shards):
    text = " ".join(read_shard(shards / "0000.jsonl"))
    assert text.count("Prices rose") == 10
    assert "test sentence" not in text


def test_variants_swap_words_that_share_a_slot():
    nouns = ["shark", "volcano", "teacher", "mountain", "puzzle", "garden"]
    frequent = " ".join(f"w{number} " * 20 for number in range(130))
    sentences = ["My lawyer is a shark."]
    swapper = WordSwapper(sentences, [frequent, *[f"It was a {noun}." for noun in nouns] * 3])
    variants = swapper.variants(sentences, 2000, random.Random(0))
    assert set(variants) == {f"My lawyer is a {noun}." for noun in nouns}


def test_labelling_resumes_unless_the_teacher_changed(
    run_script_step, shards, tiny_encoder, tmp_path
):
    teacher = spacy.blank("en")
    model = {"name": str(tiny_encoder)}
    teacher.add_pipe("metaphor_tagger", config={"model": model, "scope": "all"})
    teacher.initialize()
    teacher.to_disk(tmp_path / "teacher")
    output = tmp_path / "labelled" / "0000.spacy"

    def label():
        options = ["--output", output.parent, "--teacher", tmp_path / "teacher", "--lang", "en"]
        run_script_step("label", shards, *options)
        return output.stat().st_mtime_ns

    first = label()
    doc = next(read_docs(Vocab(), [output]))
    expected = [token._.metaphoricity for token in teacher(doc.text)]
    assert [token._.metaphoricity for token in doc] == pytest.approx(expected, abs=1e-3)
    assert label() == first
    os.utime(tmp_path / "teacher" / "meta.json")
    assert label() > first


@pytest.mark.parametrize("encoder", ["tiny_encoder", "tiny_multilingual_encoder"])
def test_shrinking_keeps_the_vectors_of_the_pieces_in_use(
    request, run_script_step, shards, tmp_path, encoder
):
    source = request.getfixturevalue(encoder)
    run_script_step(
        "shrink", source, tmp_path / "small", "--text", shards, "--layers", 1, "--pieces", 900
    )
    vectors = []
    for folder in (source, tmp_path / "small"):
        model, tokenizer = load_pretrained(str(folder), {})
        maker = WindowMaker(tokenizer.to_str())
        pieces = [*maker.brackets, *maker.pieces("Prices"), *maker.pieces("sang")]
        vectors.append(model.get_input_embeddings().weight[pieces].tolist())
    assert vectors[0] == vectors[1]
    assert (model.config.num_hidden_layers, model.config.vocab_size <= 900) == (1, True)


def test_the_reader_shuffles_files_together_and_mixes_gold_in(tmp_path):
    for name in ("a", "b", "gold"):
        write_docs([gold_doc(BLANK.vocab, [name], [1])] * 100, tmp_path / f"{name}.spacy")
    random.seed(0)
    path, gold = f"{tmp_path}/a.spacy,{tmp_path}/b.spacy", f"{tmp_path}/gold.spacy"
    examples = list(read_examples(BLANK, path=path, shuffle=True, mix_in=gold, mix_rate=0.5))
    words = [example.reference[0].text for example in examples]
    assert words.count("a") == words.count("b") == 100
    assert 70 < words.count("gold") < 130
    assert set(words[:30]) == {"a", "b", "gold"}
    assert all(not example.predicted.user_data for example in examples)
