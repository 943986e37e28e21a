"""Fitting a model, on the stored example's few words."""

import pytest
import spacy

from spacy_metaphor.fitting import explain_words
from spacy_metaphor.fitting.explain_model import ExplainFitter
from spacy_metaphor.hgfc.lexicon import Lexicon, Noun, Source
from spacy_metaphor.storage.model_folder import ModelFolder
from spacy_metaphor.training.datasets.munch import Item
from spacy_metaphor.training.datasets.vua_novelty import Sentence

TEXT = "He attacked my argument and grasped the idea."
ATTACKED, GRASPED = TEXT.index("attacked"), TEXT.index("grasped")


@pytest.fixture(scope="module")
def folds(english_parser):
    scores = {ATTACKED: -0.6, GRASPED: 0.6}
    sentences = [Sentence(f"d{n}", "1", "train", TEXT, list(scores), scores) for n in range(20)]
    items = [
        Item(sentence.name, TEXT, start, word, frozenset({substitute}), scores[start])
        for sentence in sentences
        for start, word, substitute in (
            (ATTACKED, "attacked", "criticized"),
            (GRASPED, "grasped", "understood"),
        )
    ]
    return explain_words.make_folds(sentences, items, {TEXT: english_parser(TEXT)})


def test_a_fold_never_sees_its_own_labels(folds):
    assert explain_words.count_usage(folds).substitutes["v attack"] == {"criticize": 20}
    for usage in explain_words.held_out_usages(folds):
        assert usage.substitutes["v attack"] == {"criticize": 18}


def test_a_fitted_model_gives_back_what_it_was_taught(folds, stored, flag, explanations, tmp_path):
    sources = {
        "WAR": Source(("attack",), {"attack": 1.0}),
        "OBJECT": Source(("object",), {"hold": 1.0}),
    }
    nouns = {"argument": Noun("CLAIM", 1.0), "idea": Noun("IDEA", 1.0)}
    labelled = {f"v {verb}": "WAR" for verb in ("attack", "fight", "assail", "struggle", "assault")}
    labelled |= {f"v {verb}": "OBJECT" for verb in ("hold", "grasp", "get")}
    labelled |= {f"n {noun}": "NONE" for noun in ("thought", "opinion", "debate", "theme", "view")}
    labelled |= {f"n {noun}": "NONE" for noun in ("plan", "content", "statement", "purpose", "aim")}
    labelled |= {f"v {verb}": "NONE" for verb in ("understand", "comprehend", "begin", "start")}
    fitter = ExplainFitter(ModelFolder.from_disk(stored), "0.1.0", least_confidence=0)
    fitter.fit_folds(folds)
    fitter.fit_domains(Lexicon("en", sources, nouns, []), labelled, {"DEBATE": ["argument"]}, 0)
    fitter.folder.to_disk(tmp_path)
    explainer = spacy.blank("en").add_pipe("metaphor_explain", config={"model": str(tmp_path)})
    found = explanations(explainer(flag("He *attacked my argument and *grasped the idea.")))
    assert found["attacked"][:3] == ("criticized", "WAR", "DEBATE")
    assert found["grasped"][:3] == ("understood", "OBJECT", "IDEA")
    assert found["attacked"][3] < found["grasped"][3]
    assert "v criticize" in explainer.learned.domains.sources
