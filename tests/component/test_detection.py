import copy
import json

import pytest
import spacy
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin

import spacy_metaphor
from spacy_metaphor.errors import MetaphorError

TEXT = "Inflation devoured our savings. The dog devoured its dinner in the kitchen."


def flagged(doc, prefix=""):
    return [token.text for token in doc if token._.get(prefix + "is_metaphor")]


def scores(doc):
    return [token._.metaphoricity for token in doc]


def pipeline(lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("metaphor", config=config)
    return nlp


@pytest.mark.parametrize(
    ("lang", "figurative", "literal", "word"),
    [
        ("en", "Inflation devoured our savings.", "The wolf devoured a lamb.", "devoured"),
        ("en", "My lawyer is a shark.", "That fish is a shark.", "shark"),
        ("et", "Inflatsioon sõi meie säästud.", "Laps sõi oma supi.", "sõi"),
        ("pl", "Inflacja pożarła oszczędności.", "Wilczyca pożarła owcę.", "pożarła"),
    ],
)
def test_context_decides(lang, figurative, literal, word):
    nlp = pipeline(lang)
    assert flagged(nlp(figurative)) == [word]
    assert flagged(nlp(literal)) == []


def test_default_scope_is_content_words(nlp):
    doc = nlp("In 1990 Mary was quickly losing her big red hat.")
    judged = [token.text for token in doc if token._.metaphoricity is not None]
    assert judged == ["quickly", "losing", "big", "red", "hat"]


def test_scope_all_adds_function_words_but_no_punctuation(nlp):
    text = "She was in trouble."
    assert "in" not in flagged(nlp(text))
    doc = pipeline(scope="all")(text)
    assert "in" in flagged(doc)
    assert [score is None for score in scores(doc)] == [False, False, False, False, True]


def test_same_scores_inside_a_full_pipeline(nlp):
    host = spacy.load("en_core_web_sm")
    host.add_pipe("metaphor")
    assert scores(host(TEXT)) == scores(nlp(TEXT))


def test_same_scores_on_tokenized_text(nlp):
    written = nlp("We can't swallow the party's story, “sadly”.")
    spaced = nlp(Doc(nlp.vocab, words=[token.text for token in written]))
    assert scores(spaced) == scores(written)


@pytest.mark.parametrize(
    ("lang", "text", "word"),
    [
        ("en", "He has a laid-back approach.", "laid-back"),
        ("et", "Tal on must-valge maailmapilt.", "must-valge"),
        ("pl", "Ma czarno-biały obraz świata.", "czarno-biały"),
    ],
)
def test_a_hyphenated_word_counts_once(lang, text, word):
    doc = pipeline(lang, threshold=0.0)(text)
    parts = doc.char_span(text.index(word), text.index(word) + len(word))
    assert [token._.is_metaphor for token in parts] == [True] + [False] * (len(parts) - 1)
    assert f"{word}\n" in spacy_metaphor.render(doc, jupyter=False)


def test_views_follow_the_tokens(nlp):
    doc = nlp.make_doc("a b c d")
    for index, score in ((0, 0.9), (1, 0.6), (3, 0.7)):
        doc[index]._.is_metaphor, doc[index]._.metaphoricity = True, score
    assert [span.text for span in doc._.metaphors] == ["a b", "d"]
    assert (doc[1:]._.is_metaphor, doc[1:]._.metaphoricity) == (True, 0.7)
    assert (doc[2:3]._.is_metaphor, doc[2:3]._.metaphoricity) == (False, 0.0)


def test_two_instances_share_nothing(nlp):
    both = pipeline()
    config = {"prefix": "eager_", "threshold": 0.0, "spans_key": "eager"}
    both.add_pipe("metaphor", name="eager", config=config)
    doc = both(TEXT)
    assert flagged(doc) == flagged(nlp(TEXT)) == ["devoured"]
    assert "dog" in flagged(doc, "eager_")
    assert [span.text for span in doc.spans["eager"]] == [s.text for s in doc._.eager_metaphors]
    assert not nlp(TEXT).spans


def test_three_languages_in_one_process():
    texts = {"en": TEXT, "et": "Hinnad tõusid.", "pl": "Chciałbym, żeby ceny „spadły”."}
    alone = {lang: scores(pipeline(lang)(text)) for lang, text in texts.items()}
    pipelines = {lang: pipeline(lang) for lang in texts}
    for lang in [*texts, *reversed(texts)]:
        assert scores(pipelines[lang](texts[lang])) == alone[lang]


def test_no_stale_flag_survives(nlp):
    doc = pipeline(scope="all", threshold=0.0)(TEXT)
    assert nlp(doc).user_data == nlp(TEXT).user_data


def test_predict_changes_nothing(nlp):
    doc = nlp.make_doc(TEXT)
    assert nlp.get_pipe("metaphor").predict([doc])[0][1] > 0.5
    assert doc.user_data == {}


@pytest.mark.parametrize("text", [TEXT, "The dog sleeps."])
def test_stored_values_are_plain_and_survive(nlp, text):
    doc = nlp(text)
    assert {type(value) for value in doc.user_data.values()} == {bool, float}
    from_bin = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes())
    as_json = json.dumps(doc.to_json(underscore=["is_metaphor", "metaphoricity"]))
    for again in (
        next(from_bin.get_docs(nlp.vocab)),
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        Doc(nlp.vocab).from_json(json.loads(as_json)),
        copy.deepcopy(doc),
    ):
        assert (scores(again), flagged(again)) == (scores(doc), flagged(doc))


def test_matcher(nlp):
    matcher = Matcher(nlp.vocab)
    matcher.add("m", [[{"_": {"is_metaphor": True}}, {"_": {"is_metaphor": False}}]])
    assert [span.text for span in matcher(nlp(TEXT), as_spans=True)] == ["devoured our"]


@pytest.mark.parametrize("when", ["before", "after"])
def test_merging_leaves_other_words_alone(nlp, when):
    text = "The New York papers attacked his argument."
    plain = nlp(text)
    doc = nlp.make_doc(text) if when == "before" else nlp(text)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:4])
    doc = nlp(doc) if when == "before" else doc
    assert "attacked" in flagged(doc)
    assert scores(doc)[1:] == scores(plain)[4:]


def test_render_keeps_text_as_text(nlp):
    html = spacy_metaphor.render(nlp("<script>x</script> Inflation devoured it."), jupyter=False)
    assert "<script>" not in html
    assert "<mark" in html


@pytest.mark.parametrize(
    ("lang", "config", "message"),
    [
        ("de", {}, "en, et, pl"),
        ("en", {"method": "magic"}, "transformer, wordnet"),
        ("en", {"variant": "big"}, "Leave `variant` out"),
        ("en", {"scope": "verbs"}, "'content'"),
        ("et", {"scope": "all"}, "scope='content'"),
        ("en", {"threshold": 50}, "from 0 to 1"),
        ("en", {"threads": 0}, "1 or more"),
        ("en", {"prefix": "my prefix"}, "underscores"),
    ],
)
def test_bad_options_name_the_fix(lang, config, message):
    with pytest.raises(MetaphorError, match=message):
        pipeline(lang, **config)
