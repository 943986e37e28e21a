"""The shipped defaults, as components."""

import pickle
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.languages import shipped_model

TEXTS = [
    "Inflation devoured our savings.",
    "The wolf devoured a lamb.",
    "",
    " \n",
    "She has a bright future, and a bright lamp. \U0001f600 Wow\u200b!",
    "Prices rose - and laid-back owners swallowed the losses.",
]


@pytest.fixture(scope="module", params=["wordnet", "visual"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def pipeline(method):
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("metaphor", config={"method": method})
    return nlp


def test_the_noun_decides(pipeline):
    figurative, literal = pipeline.pipe(["He swallowed his pride.", "He swallowed his pills."])
    assert [token.text for token in figurative if token._.is_metaphor] == ["swallowed"]
    assert figurative[1]._.metaphor_argument == "pride"
    assert not literal._.metaphors
    assert [token._.metaphoricity is None for token in literal] == [True, False, True, True, True]


def test_estonian(method, parsed):
    nlp = spacy.blank("et")
    nlp.add_pipe("metaphor", config={"method": method})
    figurative, literal = (
        nlp(
            parsed(nlp.vocab, f"{subject}/NOUN/2/nsubj neelas/neelama/VERB/0/root {obj}/NOUN/2/obj")
        )[1]
        for subject, obj in (("Hinnatõus/hinna_tõus", "kasumi/kasum"), ("Laps/laps", "toitu/toit"))
    )
    assert figurative._.is_metaphor and figurative._.metaphor_argument in ("hinnatõus", "kasum")
    assert literal._.metaphoricity < figurative._.metaphoricity - 0.2


def test_bare_pairs(pipeline):
    score_pairs = pipeline.get_pipe("metaphor").score_pairs
    scores = score_pairs([("bitter", "memories"), ("bitter", "coffee"), ("zzyzx", "coffee")])
    assert scores[0] >= 0.5 > scores[1] and scores[2] is None
    assert score_pairs([("fly", "time", "subject")]) == score_pairs([("fly", "time")], "subject")
    assert score_pairs([("fly", "time", "subject")]) != score_pairs([("fly", "time", "object")])
    assert score_pairs([]) == []
    for bad, message in ((["pour coffee"], "not a pair"), ([("a", "b", "obj")], "no relation")):
        with pytest.raises(MetaphorError, match=message):
            score_pairs(bad)


def test_company_and_processes_change_nothing(pipeline):
    alone = [pipeline(text).user_data for text in TEXTS]
    assert [doc.user_data for doc in pipeline.pipe(TEXTS * 40)] == alone * 40
    assert [doc.user_data for doc in pipeline.pipe(TEXTS, n_process=2, batch_size=2)] == alone
    copy = pickle.loads(pickle.dumps(pipeline.get_pipe("metaphor")))
    assert copy(pipeline(TEXTS[0], disable=["metaphor"])).user_data == alone[0]


def test_saving(pipeline, tmp_path):
    pipeline.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXTS[0])
    assert doc.user_data == pipeline(TEXTS[0]).user_data
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    assert next(DocBin().from_bytes(stored).get_docs(doc.vocab))[1]._.metaphor_argument


def test_a_pipeline_stored_by_an_earlier_release_gives_the_same_scores(parsed):
    nlp = spacy.load(Path(__file__).parents[1] / "stored/pairs-1")
    tokens = "He/he/PRON/2/nsubj swallowed/swallow/VERB/0/ROOT his/his/PRON/4/poss "
    verb = nlp(parsed(nlp.vocab, tokens + "pill/pill/NOUN/2/dobj"))[1]
    scores = verb._.wordnet_metaphoricity, verb._.visual_metaphoricity
    assert scores == pytest.approx((0.003993, 0.001072), abs=2e-6)


def test_a_later_detector_leaves_nothing_stale(pipeline, nlp):
    doc = pipeline(TEXTS[0])
    assert doc[1]._.metaphor_argument
    assert nlp(doc)[1]._.metaphor_argument is None


@pytest.mark.parametrize(
    ("lang", "config", "message"),
    [
        ("en", {}, "Add a parser"),
        ("pl", {}, "ships for the language 'pl'"),
        ("en", {"scope": "all"}, "no function words"),
        ("en", {"variant": "glove"}, "Use one of default"),
        ("en", {"model": str(shipped_model("en"))}, "is for the method 'transformer'"),
        ("en", {"model": str(shipped_model("et", "wordnet"))}, "is for et, but"),
    ],
)
def test_errors_name_the_fix(method, lang, config, message):
    nlp = spacy.blank(lang)
    with pytest.raises(MetaphorError, match=message):
        nlp.add_pipe("metaphor", config={"method": method, **config})
        nlp("Prices rose.")


def test_shipped_files_are_small():
    files = [path for lang in ("en", "et") for path in shipped_model(lang, "wordnet").iterdir()]
    assert sum(path.stat().st_size for path in files) < 20e6
