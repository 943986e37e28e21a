"""`metaphor_explain` as a spaCy component."""

import json
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.explain.tables import TABLE_FILES, without_tables
from spacy_metaphor.languages import et, shipped_model
from spacy_metaphor.storage.model_folder import ModelFolder

MARKED = "He *attacked my argument and *grasped the idea."


def add_explainer(lang="en", **config):
    return spacy.blank(lang).add_pipe("metaphor_explain", config=config)


def test_nothing_is_stale_after_a_second_run_or_new_flags(explainer, flag, explanations):
    doc = explainer(flag(MARKED))
    first = dict(doc.user_data)
    assert list(explanations(doc)) == ["attacked", "grasped"]
    assert explainer(doc).user_data == first
    doc[1]._.is_metaphor, doc[3]._.is_metaphor = False, True
    fresh = explainer(flag("He attacked my *argument and *grasped the idea."))
    assert explainer(doc).user_data == fresh.user_data


def test_a_source_taken_from_another_word_goes_with_its_flag(explainer, flag):
    doc = explainer(flag("Her words *struck a *chord."))
    assert doc[2]._.metaphor_source == "SOUND"
    doc[4]._.is_metaphor = False
    assert explainer(doc)[2]._.metaphor_source == "FIGHT"


def test_what_the_detector_set_is_kept(explainer, flag):
    doc = flag(MARKED)
    doc[1]._.metaphor_source, doc[1]._.metaphor_novelty = "FIGHT", 0.0
    found = explainer(explainer(doc))[1]._
    assert (found.metaphor_source, found.metaphor_novelty) == ("FIGHT", 0.0)
    assert found.metaphor_target == "ARGUMENT"


def test_a_prefix_keeps_to_its_own_attributes(stored, flag, explanations):
    explainer = add_explainer(model=str(stored), prefix="own_")
    doc = explainer(flag(MARKED, "own_"))
    assert list(explanations(doc, "own_")) == ["attacked", "grasped"]
    assert {key[1][:4] for key in doc.user_data} == {"own_"}


def test_results_depend_on_no_batch_thread_or_length(explainer, flag, explanations):
    texts = [MARKED, "Inflation *devoured our savings.", "Nothing here.", ""]
    alone = [explanations(explainer(flag(text))) for text in texts]
    assert list(map(explanations, explainer.pipe(map(flag, texts), batch_size=3))) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(map(explanations, pool.map(explainer, list(map(flag, texts * 4))))) == alone * 4
    long = explainer(Doc.from_docs([flag(MARKED)] * 300))
    assert explanations(long[:9]) == explanations(long[-9:]) == alone[0]


@pytest.mark.parametrize(
    "text", [" \n", "🔥 \u200b !", "x" * 5_000, "de\u00advoured _ = cafe\u0301"]
)
def test_awkward_text_leaves_the_other_words_right(explainer, english_parser, flag, text):
    odd = english_parser(text)
    for token in odd:
        token._.is_metaphor = True
    doc = explainer(Doc.from_docs([odd, flag(MARKED)]))
    assert doc[len(odd) + 1]._.metaphor_source == "WAR"


def test_values_are_plain_and_survive_a_doc_bin(explainer, flag, explanations):
    doc = explainer(flag(MARKED))
    assert {type(value) for value in doc.user_data.values()} == {bool, str, float}
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    assert explanations(next(DocBin().from_bytes(data).get_docs(doc.vocab))) == explanations(doc)


def test_a_saved_pipeline_holds_the_tables_too(explainer, flag, tmp_path, monkeypatch):
    nlp = spacy.blank("en")
    before = nlp.add_pipe("metaphor_explain").to_bytes()
    expected = explainer(flag(MARKED)).user_data
    assert explainer.to_bytes() == before
    nlp.to_disk(tmp_path)
    monkeypatch.setattr("spacy_metaphor.explain.tables.shipped_model", None)
    assert spacy.load(tmp_path)(flag(MARKED)).user_data == expected


def test_a_pipeline_outlives_its_folder_and_can_be_pickled(stored, flag, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "own")
    nlp = spacy.blank("en")
    explainer = nlp.add_pipe("metaphor_explain", config={"model": str(folder)})
    shutil.rmtree(folder)
    expected = nlp(flag(MARKED)).user_data
    nlp.initialize()
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert rebuilt(flag(MARKED)).user_data == expected
    assert pickle.loads(pickle.dumps(explainer))(flag(MARKED)).user_data == expected


def test_format_1_keeps_its_meaning(stored, flag, explanations):
    found = explanations(add_explainer(model=str(stored))(flag(MARKED)))
    assert found == {
        "attacked": ("fought", "WAR", "ARGUMENT", 0.2),
        "grasped": ("held", "OBJECT", "IDEA", 0.367),
    }


@pytest.mark.parametrize("lang", ["en", "et"])
def test_the_shipped_models_hold_no_copy_of_the_tables(lang):
    assert not any((shipped_model(lang, "explain") / name).exists() for name in TABLE_FILES)


def test_tables_other_than_those_it_was_fitted_to_are_refused(stored, tmp_path):
    without_tables(ModelFolder.from_disk(stored)).to_disk(tmp_path)
    with pytest.raises(MetaphorError, match=r"other vectors.*explain-model fit"):
        add_explainer(model=str(tmp_path))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"explain_format": 2}, "Upgrade"),
        ({"lang": "et"}, "same language"),
        ({"method": "hgfc"}, "not for metaphor_explain"),
    ],
)
def test_a_model_of_another_kind_is_refused(stored, tmp_path, change, cause):
    meta = shutil.copytree(stored, tmp_path / "own") / "meta.json"
    meta.write_text(json.dumps(json.loads(meta.read_text()) | change))
    with pytest.raises(MetaphorError, match=cause):
        add_explainer(model=str(meta.parent))


def test_polish_is_told_what_is_missing():
    with pytest.raises(MetaphorError, match="wordnet with verbs"):
        add_explainer("pl")


def test_estonian_without_its_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "estnltk.vabamorf.morf", None)
    et._forms_of.cache_clear()
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[et\]"'):
        add_explainer("et")


def test_a_doc_with_no_parse_is_refused(explainer):
    with pytest.raises(MetaphorError, match="needs a parse"):
        explainer(spacy.blank("en")("Prices rose."))
