"""The package beside the rest of spaCy: licences, `Matcher` and other people's attributes."""

import json
import subprocess
import sys

import pytest
import spacy
from spacy.matcher import Matcher

from spacy_metaphor.languages import LANGUAGES, shipped_model
from spacy_metaphor.storage.model_folder import ModelFolder


def test_every_shipped_model_states_its_licence_and_credit():
    for lang, language in LANGUAGES.items():
        for method in language.models:
            assert all(ModelFolder.from_disk(shipped_model(lang, method)).licence)


def test_a_saved_pipeline_carries_the_licence(tmp_path):
    nlp = spacy.blank("en", meta={"license": "MIT"})
    nlp.add_pipe("metaphor")
    nlp.add_pipe("metaphor_explain")
    nlp.to_disk(tmp_path)
    stated = json.loads((tmp_path / "meta.json").read_text())["license"]
    assert stated == "MIT; CC BY-NC-SA 4.0 (the metaphor model)"
    notice = (tmp_path / "metaphor" / "LICENSE.md").read_text("utf-8")
    assert "CC BY-NC-SA 4.0" in notice and "Steen" in notice


def test_a_fine_tuned_model_inherits_the_licence(run_cli, tmp_path):
    pytest.importorskip("torch")
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor_tagger")
    nlp.initialize()
    nlp.to_disk(tmp_path / "tuned")
    run_cli("export", tmp_path / "tuned", tmp_path / "model")
    assert "CC BY-NC-SA" in nlp.meta["license"]
    inherited = ModelFolder.from_disk(tmp_path / "model").licence
    assert inherited == ModelFolder.from_disk(shipped_model("en")).licence


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ({"metaphor_match_source": "BIRD"}, "hawk"),
        ({"metaphor_match_source_family": "ANIMAL"}, "hawk shark"),
        ({"metaphor_match_target": {"IN": ["WAR"]}}, "hawk"),
        ({"metaphor_match_score": {">=": 0.8}}, "shark"),
        ({"metaphor_match_novelty": {">=": 0, "<": 0.3}}, "hawk"),
    ],
)
def test_matching_by_domain_score_and_novelty(pattern, found):
    doc = spacy.blank("en")("a hawk and a shark")
    hawk, shark = doc[1]._, doc[4]._
    hawk.metaphor_source, hawk.metaphor_target, hawk.metaphor_novelty = "BIRD", "WAR", 0.0
    hawk.metaphoricity, shark.metaphoricity, shark.metaphor_source = 0.6, 0.9, "ANIMAL"
    matcher = Matcher(doc.vocab)
    matcher.add("found", [[{"_": pattern}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == found.split()


def test_inflecting_leaves_the_users_attributes_alone():
    program = """
from spacy.tokens import Token
from spacy_metaphor.languages.english_forms import inflected
Token.set_extension("lemma", default="mine")
assert inflected("take", "VBN") == "taken" and inflected("blorp", "VBD") == "blorped"
assert Token.get_extension("lemma")[0] == "mine" and not Token.has_extension("inflect")
Token.remove_extension("lemma")
import lemminflect
assert Token.has_extension("inflect")
"""
    subprocess.run([sys.executable, "-c", program], check=True)
