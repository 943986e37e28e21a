import json

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.evaluate import evaluate
from spacy.training import Example

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.gold.doc_files import gold_doc, write_docs
from spacy_metaphor.gold.scoring import Judgements, measure


@pytest.fixture
def gold(nlp):
    """The model flags `devoured` and `fiery` here: one hit, one false alarm, two misses."""
    words = ["Inflation", "devoured", "savings", ".", "A", "fiery", "speech", "ended"]
    tags = ["NOUN", "VERB", "NOUN", "PUNCT", "DET", "ADJ", "NOUN", "VERB"]
    doc = gold_doc(nlp.vocab, words, [0, 1, 1, None, None, 0, 1, 0], tags=tags)
    doc.user_data["genre"] = "news"
    return doc


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0.0, 0.2, 0.5, 0.9]))))
def test_measures_agree_with_scikit_learn(rows):
    from sklearn import metrics

    labels, scores = map(np.array, zip(*rows, (True, 0.9), (False, 0.5), strict=True))
    flags = scores >= 0.5
    found = measure(Judgements(labels, flags, scores, labels, labels))
    assert found["precision"] == pytest.approx(metrics.precision_score(labels, flags))
    assert found["recall"] == pytest.approx(metrics.recall_score(labels, flags))
    assert found["f1"] == pytest.approx(metrics.f1_score(labels, flags))
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(labels, flags))
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert found["all_metaphor_f1"] == pytest.approx(metrics.f1_score(labels, labels | True))


def test_an_all_literal_model_scores_zero(gold):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor", config={"threshold": 1.0})
    assert nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])["metaphor_f"] == 0


def test_spacy_evaluate_prints_the_metaphor_class(nlp, gold, tmp_path, capsys):
    nlp.to_disk(tmp_path / "pipeline")
    write_docs([gold], tmp_path / "gold.spacy")
    scores = evaluate(str(tmp_path / "pipeline"), tmp_path / "gold.spacy", silent=False)
    assert [scores[f"metaphor_{key}"] for key in "prf"] == pytest.approx([1 / 2, 1 / 3, 0.4])
    assert "metaphor 50.00 33.33 40.00" in " ".join(capsys.readouterr().out.split())


def test_our_evaluate_breaks_scores_down(run_cli, gold, tmp_path):
    write_docs([gold], tmp_path / "gold.spacy")
    run_cli("evaluate", "en", tmp_path / "gold.spacy", "--output", tmp_path / "scores.json")
    (groups,) = json.loads((tmp_path / "scores.json").read_text()).values()
    assert {name: group["f1"] for name, group in groups.items()} == {
        "all": 0.4, "ADJ": 0, "NOUN": 0, "VERB": 1, "news": 0.4,
    }  # fmt: skip


def test_prefixed_scores_stand_in_only_for_missing_plain_ones(gold):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor", name="mine", config={"prefix": "my_"})
    examples = [Example(nlp.make_doc(gold.text), gold)]
    assert nlp.evaluate(examples)["metaphor_f"] == 0.4
    nlp.add_pipe("metaphor", first=True, config={"threshold": 1.0})
    scores = nlp.evaluate(examples)
    assert (scores["metaphor_f"], scores["my_metaphor_f"]) == (0, 0.4)


def test_scoring_without_labels_fails(nlp):
    with pytest.raises(MetaphorError, match="store_user_data=True"):
        nlp.evaluate([Example(nlp.make_doc("Prices rose."), nlp.make_doc("Prices rose."))])
