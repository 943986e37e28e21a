import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.hgfc import tables
from spacy_metaphor.hgfc.domain_lists import read_domains, shipped_list
from spacy_metaphor.hgfc.lexicon import Lexicon, Mapping, Noun, Source, Verb
from spacy_metaphor.hgfc.tables import Example, read_examples, read_lexicon
from spacy_metaphor.storage.model_folder import ModelFolder

LEMMAS = st.from_regex(r'[a-cõšж][a-c"õ-]{0,4}( [a-c]{1,2})?', fullmatch=True)
NAMES = LEMMAS.map(str.upper)
SHARES = st.floats(0, 1)
NUMBERS = st.floats(-100, 100)


def lists(elements):
    return st.lists(elements, max_size=3, unique=True).map(tuple)


@st.composite
def lexicons(draw):
    source = st.builds(Source, lists(LEMMAS), st.dictionaries(LEMMAS, SHARES, max_size=3))
    sources = draw(st.dictionaries(NAMES, source, min_size=1, max_size=3))
    nouns = draw(st.dictionaries(LEMMAS, st.builds(Noun, NAMES, SHARES), min_size=1, max_size=4))
    cluster = st.sampled_from([noun.cluster for noun in nouns.values()])
    some = lists(LEMMAS).filter(bool)
    mapping = st.builds(Mapping, st.sampled_from(list(sources)), cluster, NUMBERS, some)
    mappings = draw(st.lists(mapping, max_size=3, unique_by=lambda mapping: mapping[:2]))
    verb = st.builds(Verb, NUMBERS, lists(cluster))
    verbs = {lemma: draw(verb) for source in sources.values() for lemma in source.verbs}
    return Lexicon("en", sources, nouns, mappings, verbs)


def folder_of(files):
    return ModelFolder.create({"name": "mine", "lang": "en"}, files)


def edit(folder, table, old, new):
    path = folder / f"default-{table}.tsv"
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    return ModelFolder.from_disk(folder)


def test_format_1_still_opens(stored):
    folder = ModelFolder.from_disk(stored)
    lexicon = read_lexicon(folder)
    assert lexicon.targets["FEELING"] == ["feeling", "anger", "naïveté"]
    assert lexicon.verb_sources["burn"] == {"FIRE": 0.5, "FRAGILE OBJECT": 0.1}
    assert lexicon.judge("kindle", "anger", "object") == (pytest.approx(1.55), "FIRE", "FEELING")
    assert lexicon.judge("burn", "wood", "subject").measure == pytest.approx(-1.19)
    assert lexicon.judge("burn", "hope", "indirect") == (pytest.approx(-0.78), "FIRE", "HOPE")
    assert read_examples(folder)[0].before == 'The word "never" '


@given(lexicons())
def test_what_is_written_is_read(lexicon):
    assert read_lexicon(folder_of(tables.write_lexicon(lexicon))) == lexicon


@given(st.lists(st.text().filter(str.isprintable), min_size=3, max_size=3))
def test_any_printable_sentence_is_read_back(parts):
    examples = [Example("FIRE", "HOPE", *parts)]
    assert read_examples(folder_of(tables.write_examples(examples))) == examples


@given(lexicons(), st.data())
def test_any_damage_is_read_or_named_by_line(lexicon, data):
    files = tables.write_lexicon(lexicon)
    name = data.draw(st.sampled_from(sorted(files)))
    at = data.draw(st.integers(0, len(files[name])))
    noise = data.draw(st.binary(max_size=3) | st.sampled_from([b"\t", b'"', b"\n", b"nan"]))
    files[name] = files[name][:at] + noise + files[name][at + 1 :]
    try:
        assert read_lexicon(folder_of(files)).sources
    except MetaphorError as error:
        assert ".tsv, line " in str(error)


def test_tables_as_a_spreadsheet_saves_them_read_the_same(stored):
    expected = read_lexicon(ModelFolder.from_disk(stored))
    for path in stored.glob("*.tsv"):
        if "examples" in path.name:
            continue
        rows = [line.split("\t")[::-1] for line in path.read_text("utf-8").upper().splitlines()]
        lines = ["\t".join([*(f'"{cell}"' for cell in row), "note", ""]) for row in rows]
        text = "\r\n".join(["My lexicon\t\t", *lines, "\t\t", ""]).replace(".", ",")
        path.write_bytes(codecs.BOM_UTF8 + text.encode())
    assert read_lexicon(ModelFolder.from_disk(stored)) == expected


@pytest.mark.parametrize(
    ("table", "old", "new", "message"),
    [
        ("nouns", b"0.9\n", b"high\n", "line 3: the abstractness is 'high'. Give a number from 0"),
        ("nouns", b"0.9\n", b"9\n", "line 3: the abstractness is '9'"),
        ("nouns", b"anger", b"feeling", "line 3: feeling has a line above too"),
        ("nouns", b"anger", b" ", "line 3: the noun is empty"),
        ("nouns", "ï".encode(), b"\xef", "line 4 is not UTF-8"),
        ("nouns", b"anger", b'"anger', "line 3 cannot be read"),
        ("nouns", b"anger", b"\tanger", "line 3 has more cells than the header"),
        ("nouns", b"cluster\t", b"cluster,", "line 1: there is no header"),
        ("mappings", b"HOPE", b"HOP", "line 3: HOP is not in default-nouns.tsv"),
        ("mappings", b"0.25", b"nan", "line 2: the strength is 'nan'"),
        ("mappings", b"shatter", b"", "line 3: there are no verbs"),
        ("vocabulary", b"FIRE", b"FYRE", "line 2: FYRE is not in default-sources.tsv"),
        ("verbs", b"WOOD", b"WOOD, COAL", "line 2: COAL is not in default-nouns.tsv"),
        ("verbs", b"kindle", b"kindel", "line 3: kindel is not in default-vocabulary.tsv"),
    ],
)
def test_a_bad_edit_is_named_by_its_line(stored, table, old, new, message):
    with pytest.raises(MetaphorError) as error:
        read_lexicon(edit(stored, table, old, new))
    assert f"default-{table}.tsv, {message}" in str(error.value)


def test_a_linguist_can_add_a_mapping_and_rule_one_out(stored):
    added = b"FIRE\tWOOD\t9\tsmother\nFIRE\tFEELING\t-9"
    lexicon = read_lexicon(edit(stored, "mappings", b"FIRE\tFEELING\t0.25", added))
    assert lexicon.judge("smother", "glass", "object") == (9, "FIRE", "WOOD")
    assert lexicon.judge("kindle", "anger", "object").measure < 0


def test_a_newer_format_and_a_missing_variant_are_told(stored):
    with pytest.raises(MetaphorError, match="hgfc build --variant bert"):
        read_lexicon(ModelFolder.from_disk(stored), "bert")
    meta = json.loads((stored / "meta.json").read_text())
    (stored / "meta.json").write_text(json.dumps(meta | {"lexicon_format": 2}))
    with pytest.raises(MetaphorError, match="has format 2"):
        read_lexicon(ModelFolder.from_disk(stored))


@pytest.mark.parametrize("lang", ["en", "et"])
def test_the_thesiss_49_domains_ship(lang):
    assert len(read_domains(shipped_list("thesis", lang), lang)) == 49


@pytest.mark.parametrize(
    "text",
    [
        "domain\tnouns\nTULI\ttuli, säde\nsõda\t\n",
        'My list\n\nNouns;Domain\n"Tuli; säde";tuli\n;Sõda\n',
        "domain,nouns\nTULI,tuli\nSÕDA,sõda\nTULI,säde\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1257"])
def test_a_list_of_domains_in_ordinary_forms(tmp_path, text, encoding):
    (tmp_path / "own.csv").write_text(text, encoding)
    assert read_domains(tmp_path / "own.csv", "et") == {"TULI": ("tuli", "säde"), "SÕDA": ("sõda",)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fire\nwar\n", "no header row that names 'domain'"),
        ("domain\n", "lists no domain"),
        ("domain,nouns\n,flame\n", "line 2: '' is not a domain's name"),
        ("domain\nfire, war\n", "line 2: 'fire, war' is not a domain's name"),
        ("domain,words\nfire,flame\n", "Name the one that lists"),
    ],
)
def test_a_bad_list_of_domains_is_refused(tmp_path, text, message):
    (tmp_path / "own.csv").write_text(text)
    with pytest.raises(MetaphorError, match=message):
        read_domains(tmp_path / "own.csv", "en")
