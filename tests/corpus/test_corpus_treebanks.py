import re

import conllu
import pytest
import spacy
from spacy.tokens import Doc, DocBin

TREEBANK = """# newdoc id = first
# meta::genre = news
# sent_id = 1
1 Inflation inflation NOUN NN Number=Sing 4 nsubj 4:nsubj _
2-3 didn't _ _ _ _ _ _ _ _
2 did do AUX VBD _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 devour GOBBLE VERB OWN _ 0 root _ Gloss=eat
4.1 eat eat VERB _ _ _ _ 4:conj _
5 our we PRON PRP$ _ 6 nmod:poss _ _
6 savings saving NOUN NNS _ 4 obj _ SpaceAfter=No
7 . . PUNCT . _ 4 punct _ _

# newdoc
1 Hello _ Greeting _ odd _ _ _ _

"""
TREEBANK = re.sub(r"(?m)^\d.*", lambda line: line[0].replace(" ", "\t"), TREEBANK)


@pytest.fixture
def treebank(tmp_path):
    (tmp_path / "a.conllu").write_text(TREEBANK)
    return tmp_path / "a.conllu"


@pytest.fixture
def tagging_pipeline(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{}]], {"LEMMA": "ruled", "POS": "X"})
    nlp.to_disk(tmp_path / "pipeline")
    return tmp_path / "pipeline"


def test_conllu_keeps_its_lemmas_and_tags_under_any_pipeline(annotate, treebank, tagging_pipeline):
    first, second = annotate(treebank, "--pipeline", tagging_pipeline)
    assert (first["doc_id"], first["meta"]) == ("first", {"genre": "news", "file": "a.conllu"})
    assert first["text"] == "Inflation didn't devour our savings. "
    assert ("devour", "GOBBLE", "VERB") in [
        (found["word"], found["lemma"], found["pos"]) for found in first["metaphors"]
    ]
    assert second["doc_id"] == "a.conllu:2"


def test_a_pipeline_adds_lemmas_to_plain_text(annotate, speeches, tagging_pipeline):
    found = annotate(speeches, "--pipeline", tagging_pipeline)[0]["metaphors"][0]
    assert (found["word"], found["lemma"], found["pos"]) == ("devoured", "ruled", "X")


def test_conllu_comes_back_with_only_its_misc_column_changed(run_cli, treebank, tmp_path):
    run_cli("annotate", treebank, "--lang", "en", "-o", tmp_path / "b.conllu")
    run_cli("annotate", tmp_path / "b.conllu", "--lang", "en", "-o", tmp_path / "c.conllu")
    written = (tmp_path / "b.conllu").read_text()
    assert written == (tmp_path / "c.conllu").read_text()
    before, after = conllu.parse(TREEBANK)[0], conllu.parse(written)[0]
    assert after.metadata == before.metadata
    assert [word | {"misc": 0} for word in after] == [word | {"misc": 0} for word in before]
    assert after[4]["misc"].items() >= {"Gloss": "eat", "Metaphor": "Yes"}.items()


def test_text_becomes_conllu_that_the_library_reads(run_cli, speeches, tmp_path):
    run_cli("annotate", speeches, "--lang", "en", "-o", tmp_path / "a.conllu")
    first, second, *_ = conllu.parse((tmp_path / "a.conllu").read_text("utf-8"))
    assert first.metadata["newdoc id"] == "speeches.csv:1"
    assert first.metadata["meta::speaker"] == "Ann"
    assert second.metadata == {"sent_id": "speeches.csv:1-2", "text": "She attacked my argument."}
    assert [word["form"] for word in second] == ["She", "attacked", "my", "argument", "."]
    assert second[1]["misc"]["Metaphor"] == "Yes" and second[3]["misc"]["SpaceAfter"] == "No"


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("\tOWN", "", "10 fields"),
        ("\t0\troot", "\t9\troot", "outside"),
        ("\t0\troot", "\t6\troot", "circle"),
        ("7\t.", "1\t.", "blank line"),
        ("7\t.", "x\t.", "valid ID"),
    ],
)
def test_a_bad_sentence_is_named(read, treebank, old, new, cause):
    treebank.write_text(TREEBANK.replace(old, new))
    [_, document], [error], _ = read(treebank)
    assert document.text == "Hello " and "line 1" in error and cause in error


def test_docs_keep_their_tokens(run_cli, nlp, tmp_path):
    words = ["Price inflation", "devoured", "savings"]
    doc = Doc(nlp.vocab, words, lemmas=["a", "b", "c"], tags=["A", "B", "C"])
    DocBin(docs=[doc, Doc(nlp.vocab)]).to_disk(tmp_path / "a.spacy")
    run_cli("annotate", tmp_path / "a.spacy", "--lang", "en", "-o", tmp_path / "b.spacy")
    found, empty = DocBin().from_disk(tmp_path / "b.spacy").get_docs(nlp.vocab)
    assert [(t.text, t.lemma_, t.tag_) for t in found] == [(t.text, t.lemma_, t.tag_) for t in doc]
    assert found[1]._.is_metaphor and empty.user_data["doc_id"] == "a.spacy:2"
