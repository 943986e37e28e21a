"""What the shipped models say."""

import pytest
import spacy

from spacy_metaphor.explain.paraphrase import first_to_fit
from spacy_metaphor.languages import profile


@pytest.fixture
def explain(explainer, flag):
    def run(marked):
        return next(token._ for token in explainer(flag(marked)) if token._.is_metaphor)

    return run


@pytest.mark.parametrize(
    ("marked", "good"),
    [
        ("Inflation *devoured our savings.", {"consumed", "destroyed"}),
        ("She *grasps the idea.", {"understands", "comprehends"}),
        ("There are many *forms of crime.", {"types", "kinds"}),
        ("*Huge losses followed.", {"Enormous", "Massive", "Large", "Vast", "Immense", "Big"}),
    ],
)
def test_a_paraphrase_takes_the_words_form(explain, marked, good):
    assert explain(marked).metaphor_paraphrase in good


@pytest.mark.parametrize(
    ("marked", "lemmas", "form"),
    [
        ("It is an *approach.", ["method", "idea"], "idea"),
        ("It is a *pillar.", ["element", "honour", "unit"], "unit"),
        ("They SLASHED it and *ATTACKED us.", ["criticize"], "CRITICIZED"),
        ("Prices are *higher.", ["high", "expensive", "great"], "greater"),
    ],
)
def test_a_candidate_must_fit_in_the_words_place(explainer, flag, marked, lemmas, form):
    token = next(token for token in flag(marked) if token._.is_metaphor)
    assert first_to_fit(lemmas, token, profile("en"))[1] == form


@pytest.mark.parametrize(
    ("marked", "source", "target"),
    [
        ("He *attacked my argument.", "WAR", "ARGUMENT"),
        ("My lawyer is a *shark.", "ANIMAL", "LAWYER"),
        ("We will win the *battle against inflation.", "WAR", "ECONOMY"),
        ("It was an economic *war.", "WAR", "ECONOMY"),
        ("She *fanned the flames of anger.", "FIRE", "ANGER"),
        ("That is a *bright idea.", "LIGHT", "IDEA"),
        ("It was *brightly said.", "LIGHT", None),
        ("He *attacked it.", "WAR", None),
    ],
)
def test_domains(explain, marked, source, target):
    found = explain(marked)
    assert (found.metaphor_source, found.metaphor_target) == (source, target)


def test_a_word_that_no_list_has_takes_the_source_of_its_likes(explain, assets):
    assert "leopard" not in (assets / "words-en.tsv").read_text("utf-8")
    assert explain("My lawyer is a *leopard.").metaphor_source == "ANIMAL"


def test_worn_words_are_near_0_and_fresh_ones_above_a_half(explain):
    assert explain("We pay *high prices.").metaphor_novelty < 0.2
    assert explain("I *see what you mean.").metaphor_novelty < 0.2
    assert explain("Grief *marinated her thoughts.").metaphor_novelty > 0.5


def test_there_is_no_answer_for_an_unknown_word_or_a_function_word(explainer, flag, explanations):
    found = explanations(explainer(flag("He is *in a *blorptangle.")))
    assert list(found) == ["blorptangle"]
    assert found["blorptangle"][:3] == (None, None, None)


def test_a_word_that_the_wordnet_lists_twice_in_a_synset_is_paraphrased(explain):
    assert explain("We must save the *earth.").metaphor_paraphrase in {"world", "planet", "ground"}


def test_a_hyphenated_word_is_explained_as_one(explainer, flag, explanations):
    found = explanations(explainer(flag("It is a *fire-*breathing economy.")))
    assert list(found) == ["fire", "breathing"]
    assert found["fire"] == found["breathing"] and found["fire"][0] is None


def test_estonian_has_paraphrase_and_domains(parsed):
    nlp = spacy.blank("et")
    explainer = nlp.add_pipe("metaphor_explain")
    doc = parsed(
        nlp.vocab,
        "Ta/tema/PRON/2/nsubj ründas/ründama/VERB/0/ROOT väidet/väide/NOUN/2/obj "
        "tohutu/tohutu/ADJ/5/amod/Case=Gen|Number=Sing vihaga/viha/NOUN/2/obl",
    )
    doc[1]._.is_metaphor = doc[3]._.is_metaphor = True
    explainer(doc)
    assert (doc[1]._.metaphor_source, doc[1]._.metaphor_target) == ("SÕDA", "VAIDLUS")
    assert doc[3]._.metaphor_paraphrase in {"suure", "hiiglasliku", "meeletu", "määratu"}
    assert doc[1]._.metaphor_novelty is None
