"""`metaphor_explain` as a spaCy component."""

import gc
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_metaphor.encoder.engine import Engine
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.languages import shipped_model
from spacy_metaphor.tagger import handover

MARKED = "He *attacked my argument and *grasped the idea."
TEXT = "Inflation devoured our savings. The wolf slept."


def add_explainer(lang="en", **config):
    return spacy.blank(lang).add_pipe("metaphor_explain", config=config)


@pytest.fixture(scope="module")
def both():
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor")
    nlp.add_pipe("metaphor_explain")
    return nlp


@pytest.fixture
def runs(monkeypatch):
    """The number of pieces in each pass of an encoder."""
    sizes, real = [], Engine.begin_run

    def counted(self, windows, *args):
        sizes.append(len(windows.ids))
        return real(self, windows, *args)

    monkeypatch.setattr(Engine, "begin_run", counted)
    return sizes


def test_the_encoder_runs_once_and_gives_what_a_second_pass_would(both, nlp, explainer, runs):
    doc = both(TEXT)
    assert len(runs) == 1 and doc[1]._.metaphor_source
    assert explainer(nlp(TEXT)).user_data == doc.user_data
    assert len(runs) == 3


def test_a_word_flagged_or_merged_after_the_detector_is_read_again(both, explanations):
    doc = both.get_pipe("metaphor")(both.make_doc(TEXT))
    doc[6]._.is_metaphor = True
    assert list(explanations(both.get_pipe("metaphor_explain")(doc))) == ["devoured", "wolf"]
    doc = both.get_pipe("metaphor")(both.make_doc("The price rise devoured our savings."))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert list(explanations(both.get_pipe("metaphor_explain")(doc))) == ["devoured"]


def test_what_the_detector_leaves_goes_with_the_doc(both, nlp):
    gc.collect()
    before = len(handover._left)
    plain, unexplained = nlp(TEXT), both(TEXT, disable=["metaphor_explain"])
    assert len(handover._left) == before + 1
    assert plain.user_data == unexplained.user_data
    del unexplained
    gc.collect()
    assert len(handover._left) == before


def test_it_reads_sentences_as_its_detector_does(explanations):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor", config={"sentences": "lines"})
    explainer = nlp.add_pipe("metaphor_explain")
    alone = explanations(nlp("Prices soared and"))
    doc = nlp("Prices soared and\nthe birds slept.")
    assert explanations(doc) == explanations(explainer(doc)) == alone


def test_nothing_is_stale_after_a_second_run_or_new_flags(explainer, flag, explanations):
    doc = explainer(flag(MARKED))
    first = dict(doc.user_data)
    assert list(explanations(doc)) == ["attacked", "grasped"]
    assert explainer(doc).user_data == first
    doc[1]._.is_metaphor, doc[3]._.is_metaphor = False, True
    fresh = explainer(flag("He attacked my *argument and *grasped the idea."))
    assert explainer(doc).user_data == fresh.user_data


def test_what_the_detector_or_the_user_set_is_kept(explainer, flag):
    doc = flag(MARKED)
    doc[1]._.metaphor_source, doc[1]._.metaphor_novelty = "CHESS", 0.0
    found = explainer(explainer(doc))[1]._
    assert (found.metaphor_source, found.metaphor_source_family) == ("CHESS", "CHESS")
    assert found.metaphor_novelty == 0.0
    assert (found.metaphor_target, found.metaphor_target_family) == ("ARGUMENT", "COMMUNICATION")
    assert doc[0]._.metaphor_source_family is None


def test_a_prefix_keeps_to_its_own_attributes(flag, explanations):
    doc = add_explainer(prefix="own_")(flag(MARKED, "own_"))
    assert list(explanations(doc, "own_")) == ["attacked", "grasped"]
    assert doc[1]._.own_metaphor_source_family == "WAR"
    assert {key[1][:4] for key in doc.user_data} == {"own_"}


def test_results_depend_on_no_batch_thread_or_length(explainer, flag, explanations):
    texts = [MARKED, "Inflation *devoured our savings.", "Nothing here.", ""]
    alone = [explanations(explainer(flag(text))) for text in texts]
    assert list(map(explanations, explainer.pipe(map(flag, texts), batch_size=3))) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(map(explanations, pool.map(explainer, list(map(flag, texts * 4))))) == alone * 4
    long = explainer(Doc.from_docs([flag(MARKED)] * 100))
    assert explanations(long[:9]) == explanations(long[-9:]) == alone[0]


@pytest.mark.parametrize(
    "text", [" \n", "🔥 \u200b !", "x" * 5_000, "de\u00advoured _ = cafe\u0301"]
)
def test_awkward_text_leaves_the_other_words_right(both, explainer, flag, text):
    assert len(list(both.pipe([text, "", TEXT]))) == 3
    odd = flag(text)
    for token in odd:
        token._.is_metaphor = True
    doc = explainer(Doc.from_docs([odd, flag(MARKED)]))
    assert doc[len(odd) + 1]._.metaphor_source == "WAR"


def test_values_are_plain_and_survive_a_doc_bin(explainer, flag, explanations):
    doc = explainer(flag(MARKED))
    assert {type(value) for value in doc.user_data.values()} == {bool, str, float}
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    assert explanations(next(DocBin().from_bytes(data).get_docs(doc.vocab))) == explanations(doc)


def test_a_pipeline_outlives_its_files_and_can_be_pickled(tmp_path, runs):
    folder = shutil.copytree(shipped_model("en"), tmp_path / "own")
    (folder / "words.csv").write_text("word,source\ndevour,GREED\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor")
    config = {"model": str(folder), "overrides": str(folder / "words.csv")}
    nlp.add_pipe("metaphor_explain", config=config)
    shutil.rmtree(folder)
    expected = nlp(TEXT)
    assert expected[1]._.metaphor_source == "GREED"
    nlp.initialize()
    nlp.to_disk(tmp_path / "saved")
    runs.clear()
    for copy in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        assert copy(TEXT).user_data == expected.user_data
    assert len(runs) == 2


def test_a_model_of_another_kind_or_language_is_refused():
    without_heads = Path(__file__).parents[1] / "stored" / "detector-1" / "metaphor"
    with pytest.raises(MetaphorError, match="no explanation heads"):
        add_explainer(model=str(without_heads))
    with pytest.raises(MetaphorError, match="same language"):
        add_explainer(model=str(shipped_model("pl")))
