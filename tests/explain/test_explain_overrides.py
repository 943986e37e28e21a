"""A user's own word lists: from a table, or from an explainer of format 1."""

import json
import shutil

import pytest
import spacy

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.explain import migration
from spacy_metaphor.explain.overrides import OVERRIDES_FILE, Overrides
from spacy_metaphor.storage.arrays import from_strings, pack_arrays
from spacy_metaphor.storage.model_folder import ModelFolder


def add_explainer(lang="en", **config):
    return spacy.blank(lang).add_pipe("metaphor_explain", config=config)


def test_a_table_overrules_the_model(tmp_path, flag, explainer):
    table = tmp_path / "mine.csv"
    table.write_text("My words\n\nWord;Source;Target\nAttack;chess;\ngrasp;NONE;\nplan;;Strategy\n")
    marked = "He *attacked the plans. She *grasped the idea."
    doc, plain = add_explainer(overrides=str(table))(flag(marked)), explainer(flag(marked))
    assert (doc[1]._.metaphor_source, doc[1]._.metaphor_target) == ("CHESS", "STRATEGY")
    assert doc[6]._.metaphor_source is None
    assert doc[6]._.metaphor_target == plain[6]._.metaphor_target


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("war,WAR\nwar,GAME", "line 3.*already under WAR"), ("cold war,WAR", "give one word")],
)
def test_a_bad_row_is_named(tmp_path, rows, cause):
    (tmp_path / "mine.csv").write_text(f"word,source\n{rows}\n")
    with pytest.raises(MetaphorError, match=cause):
        Overrides.from_table(tmp_path / "mine.csv", "en")


def test_format_1_keeps_its_own_lists(stored, flag, explainer):
    marked = "He *attacked my calculation."
    found = add_explainer(model=str(stored))(flag(marked))[1]._
    assert (found.metaphor_source, found.metaphor_target) == ("WAR", "CALCULATION")
    assert found.metaphor_novelty == explainer(flag(marked))[1]._.metaphor_novelty


def test_a_pipeline_saved_with_format_1_opens_and_saves(stored, flag, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor_explain")
    nlp.to_disk(tmp_path / "old")
    shutil.rmtree(tmp_path / "old" / "metaphor_explain")
    shutil.copytree(stored, tmp_path / "old" / "metaphor_explain")
    config = tmp_path / "old" / "config.cfg"
    config.write_text(config.read_text().replace("overrides = null\n", ""))
    spacy.load(tmp_path / "old").to_disk(tmp_path / "new")
    doc = spacy.load(tmp_path / "new")(flag("He *attacked my calculation."))
    assert doc[1]._.metaphor_target == "CALCULATION"


def format_1(lang, sources, targets):
    columns = (sources, sources.values(), targets, targets.values())
    arrays = map(from_strings, map(list, columns))
    lists = pack_arrays(dict(zip(("words", "sources", "topics", "targets"), arrays, strict=True)))
    return ModelFolder.create({"explain_format": 1, "lang": lang}, {"domains.npz": lists})


def test_only_what_the_user_changed_is_kept_and_under_the_shared_names():
    as_shipped = {"v ründama": "SÕDA"}, {"n väide": "VAIDLUS"}
    assert OVERRIDES_FILE not in migration.migrate(format_1("et", *as_shipped), "et").files
    changed = format_1("et", {**as_shipped[0], "v õgima": "TULI"}, {"n väide": "MAJANDUS"})
    kept = Overrides.from_bytes(migration.migrate(changed, "et").files[OVERRIDES_FILE])
    assert kept == Overrides({"VERB õgima": "FIRE"}, {"väide": "ECONOMY"})


@pytest.mark.parametrize(
    ("change", "cause"), [({"explain_format": 2}, "Upgrade"), ({"lang": "et"}, "same language")]
)
def test_another_format_or_language_is_refused(stored, tmp_path, change, cause):
    meta = shutil.copytree(stored, tmp_path / "own") / "meta.json"
    meta.write_text(json.dumps(json.loads(meta.read_text()) | change))
    with pytest.raises(MetaphorError, match=cause):
        add_explainer(model=str(meta.parent))
