"""What the shipped models say."""

import pytest
import spacy

from spacy_metaphor.explain.paraphrase import choose_paraphrase
from spacy_metaphor.languages import et
from spacy_metaphor.text.words import find_words


@pytest.fixture(scope="module")
def explain(explainer, flag):
    explainers = {lang: spacy.blank(lang).add_pipe("metaphor_explain") for lang in ("et", "pl")}

    def run(marked, lang="en"):
        doc = explainers.get(lang, explainer)(flag(marked, lang=lang))
        return next(token._ for token in doc if token._.is_metaphor)

    return run


@pytest.mark.parametrize(
    ("marked", "good"),
    [
        ("Prices *rose in May.", {"increased"}),
        ("She *grasps the idea.", {"understands", "comprehends"}),
        ("There are many *forms of crime.", {"types", "kinds"}),
    ],
)
def test_a_paraphrase_takes_the_words_form(explain, marked, good):
    assert explain(marked).metaphor_paraphrase in good


@pytest.mark.parametrize(
    ("marked", "word_class", "wordings", "form"),
    [
        ("It is an *approach.", "NOUN", ["method", "idea"], "idea"),
        ("It is a *pillar.", "NOUN", ["element", "honour", "unit"], "unit"),
        ("They *ATTACKED us.", "VERB", ["criticize"], "CRITICIZED"),
        ("Prices are *higher.", "ADJ", ["high", "great"], "greater"),
        ("It *devoured them.", "VERB", ["take away"], "took away"),
        ("Wages *fell.", "VERB", ["decrease"], "decreased"),
        ("It was *devoured.", "PARTICIPLE", ["take away"], "taken away"),
        ("*Floods of mail came.", "NOUN", ["overwhelm", "large number"], "Large numbers"),
        ("We fear *soaring prices.", "ADJ", ["increase", "multiply"], "increasing"),
    ],
)
def test_a_candidate_must_fit_in_the_words_place(flag, marked, word_class, wordings, form):
    doc = flag(marked)
    place = next(token.i for token in doc if token._.is_metaphor)
    ranked = [(wording, 1.0) for wording in wordings]
    assert choose_paraphrase(ranked, find_words(doc), place, word_class, "en") == form


def test_estonian_is_inflected_only_with_its_extra(flag, monkeypatch):
    words = find_words(flag("Ta *ründas väidet.", lang="et"))
    arguments = [("kritiseerima", 1.0)], words, 1, "VERB", "et"
    if et._has_vabamorf():
        assert choose_paraphrase(*arguments) == "kritiseeris"
    monkeypatch.setattr(et, "_has_vabamorf", lambda: False)
    assert choose_paraphrase(*arguments) == "kritiseerima"


@pytest.mark.parametrize(
    ("lang", "marked", "source", "target"),
    [
        ("en", "He *attacked my argument.", "WAR", "ARGUMENT"),
        ("en", "Immigrants are *cockroaches.", "ANIMAL", "MIGRATION"),
        ("en", "We will win the *battle against inflation.", "WAR", "ECONOMY"),
        ("en", "We will win the *battle against cancer.", "WAR", "HEALTH"),
        ("en", "She fanned the *flames of anger.", "FIRE", "ANGER"),
        ("et", "Pagulaste *laine jõudis piirini.", "RIVER", "MIGRATION"),
        ("pl", "*Fala uchodźców dotarła do granicy.", "RIVER", "MIGRATION"),
    ],
)
def test_domains(explain, lang, marked, source, target):
    found = explain(marked, lang)
    assert (found.metaphor_source, found.metaphor_target) == (source, target)


def test_novelty_follows_vividness_and_not_rarity(explain):
    assert explain("We *had an idea.").metaphor_novelty < 0.15
    assert explain("Ta *tegi otsuse.", "et").metaphor_novelty < 0.12
    assert 0.15 < explain("Prices *rose in May.").metaphor_novelty < 0.45
    assert explain("Her grief was a locked *attic full of moths.").metaphor_novelty > 0.6


def test_a_dead_end_is_not_deceased(explain):
    assert explain("The talks reached a *dead end.").metaphor_paraphrase != "deceased"


def test_a_function_word_has_no_answer_and_an_unknown_word_no_paraphrase(
    explainer, flag, explanations
):
    found = explanations(explainer(flag("He is *in a *blorptangle.")))
    assert list(found) == ["blorptangle"]
    assert found["blorptangle"][0] is None and None not in found["blorptangle"][1:]


def test_a_hyphenated_word_is_explained_as_one(explainer, flag, explanations):
    found = explanations(explainer(flag("It is a *fire-*breathing economy.")))
    assert list(found) == ["fire", "breathing"]
    assert found["fire"] == found["breathing"]
