import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.languages import profile
from spacy_metaphor.pairs.finding import _ROLES, bare_pair, find_pairs

ENGLISH, ESTONIAN = spacy.blank("en").vocab, spacy.blank("et").vocab


def triples(doc):
    return {f"{pair.word} {pair.relation} {pair.noun}" for pair in find_pairs(doc)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Our savings were devoured by inflation and debt.",
            "devour object saving, devour subject inflation, devour subject debt",
        ),
        (
            "He bought and sold shares.",
            "buy subject he, sell subject he, buy object share, sell object share",
        ),
        (
            "The book he devoured was dull and heavy.",
            "devour subject he, devour object book, dull adjective book, heavy adjective book",
        ),
        (
            "We fear ideas that spark riots.",
            "fear subject we, fear object idea, spark subject idea, spark object riot",
        ),
        ("She gave up hope.", "give up subject she, give up object hope"),
        (
            "She gave him a warm smile.",
            "give subject she, give indirect he, give object smile, warm adjective smile",
        ),
        ("Prices began to soar.", "begin subject price, soar subject price"),
        ("The firm sank into debt.", "sink subject firm, sink indirect debt"),
        ("The town where he lives died.", "live subject he, die subject town"),
        ("He was attacked and wounded.", "attack object he, wound object he"),
    ],
)
def test_spacy_english_labels(english_parser, text, expected):
    assert triples(english_parser(text)) == set(expected.split(", "))


@pytest.mark.parametrize(
    ("vocab", "tokens", "expected"),
    [
        (
            ENGLISH,
            "Hopes/hope/NOUN/3/nsubj:pass were/be/AUX/3/aux:pass crushed/crush/VERB/0/root "
            "by/by/ADP/5/case news/news/NOUN/3/obl:agent today/today/NOUN/3/obl:tmod",
            "crush object hope, crush subject news",
        ),
        (
            ENGLISH,
            "plans/plan/NOUN/0/root which/which/PRON/3/obj/PronType=Rel "
            "hatch/hatch/VERB/1/acl:relcl",
            "hatch object plan",
        ),
        (
            ENGLISH,
            "buy/buy/VERB/0/root and/and/CCONJ/3/cc sell/sell/VERB/1/conj time/time/NOUN/1/obj",
            "buy object time, sell object time",
        ),
        (
            ESTONIAN,
            "Hinnatõus/hinna_tõus/NOUN/2/nsubj sõi/sööma/VERB/0/root säästud/sääst/NOUN/2/obj "
            "ära/ära/ADV/2/compound:prt kuuga/kuu/NOUN/2/obl",
            "ära sööma subject hinnatõus, ära sööma object sääst, ära sööma indirect kuu",
        ),
        (
            ESTONIAN,
            "Kibe/kibe/ADJ/2/amod tõde/tõde/NOUN/4/nsubj:cop on/olema/AUX/4/cop "
            "raske/raske/ADJ/0/root",
            "kibe adjective tõde, raske adjective tõde",
        ),
    ],
)
def test_universal_labels(parsed, vocab, tokens, expected):
    assert triples(parsed(vocab, tokens)) == set(expected.split(", "))


@given(
    st.lists(
        st.tuples(
            st.integers(0, 1000),
            st.sampled_from(["VERB", "ADJ", "NOUN", "PRON", "PUNCT"]),
            st.sampled_from([*_ROLES, "dep"]),
            st.sampled_from(["run", "_", "-", "Hinna_tõus"]),
        ),
        min_size=1,
        max_size=30,
    )
)
def test_any_tree_gives_whole_pairs_in_order(tokens):
    heads, tags, labels, lemmas = map(list, zip(*tokens, strict=True))
    heads = [head % max(index, 1) for index, head in enumerate(heads)]
    doc = Doc(ENGLISH, ["w"] * len(heads), heads=heads, pos=tags, deps=labels, lemmas=lemmas)
    pairs = find_pairs(doc)
    places = [(pair.word_index, pair.noun_index) for pair in pairs]
    assert len(set(places)) == len(places)
    assert [word for word, _ in places] == sorted(word for word, _ in places)
    for pair in pairs:
        assert pair.word[0].isalpha() and pair.noun
        assert (tags[pair.word_index] == "ADJ") == (pair.relation == "adjective")
        assert tags[pair.noun_index] in ("NOUN", "PRON")


def test_long_lists_give_few_pairs():
    size = 2000
    tags = ["VERB"] * size + ["NOUN"] * size
    heads = [0, *range(size - 1), 0, *range(size, 2 * size - 1)]
    labels = ["ROOT", *["conj"] * (size - 1), "nsubj", *["conj"] * (size - 1)]
    words = ["word"] * len(tags)
    assert (
        0
        < len(find_pairs(Doc(ENGLISH, words, lemmas=words, pos=tags, heads=heads, deps=labels)))
        < 100
    )


def test_what_the_pipeline_lacks_is_named(english_parser):
    with pytest.raises(MetaphorError, match="a parser and a tagger"):
        find_pairs(Doc(ENGLISH, ["Prices", "rose"]))
    with pytest.raises(MetaphorError, match="Add a lemmatizer before"):
        find_pairs(english_parser("Prices rose", disable=["lemmatizer"]))
    assert find_pairs(Doc(ENGLISH)) == find_pairs(Doc(ENGLISH, [" ", "!"])) == []


@pytest.mark.parametrize(
    ("vocab", "given_pair", "expected"),
    [
        (ENGLISH, ("Devoured", "books"), ("devour", "book", "object")),
        (ENGLISH, ("bright", "ideas"), ("bright", "idea", "adjective")),
        (ENGLISH, ("burning", "desire"), ("burn", "desire", "subject")),
        (ENGLISH, ("clean", "room", "object"), ("clean", "room", "object")),
        (ENGLISH, ("gave up", "hope"), ("give up", "hope", "object")),
        (ESTONIAN, ("kütma", "kirg"), ("kütma", "kirg", "object")),
        (ESTONIAN, ("kibe", "hinna_tõus"), ("kibe", "hinnatõus", "adjective")),
    ],
)
def test_bare_phrases(vocab, given_pair, expected):
    pair = bare_pair(vocab, *given_pair)
    assert pair[:3] == expected
    assert pair.parse.context(pair.word_index, 5) == [pair.noun]


@pytest.mark.parametrize(
    ("text", "lemma", "form"),
    [
        ("It devoured", "take in", "took in"),
        ("It was devoured", "eat", "eaten"),
        ("Two fires", "crisis", "crises"),
    ],
)
def test_english_forms(english_parser, text, lemma, form):
    assert profile("en").inflect(lemma, english_parser(text)[-1]) == form


@pytest.mark.parametrize(
    ("token", "lemma", "form"),
    [
        ("neelavad/neelama/VERB/0/root", "absorbeeruma", "absorbeeruvad"),
        ("neelas/neelama/VERB/0/root", "ära sööma", "ära sõi"),
        ("pandi/panema/VERB/0/root", "seadma", "seati"),
        ("kibeda/kibe/ADJ/0/root/Case=Gen|Number=Sing", "valus", "valusa"),
    ],
)
def test_estonian_forms(parsed, token, lemma, form):
    assert profile("et").inflect(lemma, parsed(ESTONIAN, token)[0]) == form
