import re
from pathlib import Path

import pytest

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.training.datasets.translations import read_glossary, read_translations

GLOSSARY = Path(__file__).parents[2] / "assets/glossary/et-en.tsv"


def annotations(*emoji):
    rows = (
        f'<annotation cp="{at}">{keywords}</annotation>'
        f'<annotation cp="{at}" type="tts">{name}</annotation>'
        for at, (name, keywords) in enumerate(emoji)
    )
    return f"<ldml>{''.join(rows)}</ldml>"


FILES = {
    "glossary.tsv": "et\ten\nTamm\toak, dam\nüles  tõstma\tto lift\nhinna_tõus\trise\n",
    "wn-wikt-est.tab": (
        "# Wiktionary\n02958343-n\test:lemma\tauto\n03160309-n\test:lemma\ttamm\n"
        "01926311-v\test:lemma\tjooksma\n"
    ),
    "et-en.txt": "auto\tbus\nkauplused\tstores\nsööb\teats\nning\tand\nhadley\thadley\n",
    "annotations/et.xml": annotations(
        ("siil", "loom | okas"), ("hall hunt", "loom | mets"), ("auto", "sõiduk")
    ),
    "annotations/en.xml": annotations(
        ("hedgehog", "animal | spiny"), ("wolf", "animal | face"), ("taxi", "road")
    ),
}


@pytest.fixture
def read(tmp_path, data):
    def run(changed=(), cldr=tmp_path):
        (tmp_path / "annotations").mkdir(exist_ok=True)
        for name, text in (FILES | dict(changed)).items():
            (tmp_path / name).write_text(text, "utf-8")
        glossary = tmp_path / "glossary.tsv"
        return read_translations(tmp_path, glossary, cldr, nltk_data=data / "en/nltk_data")

    return run


def test_each_source_fills_the_gaps_of_those_before_it(read):
    found = read()
    cars = found.pop("auto")
    assert cars[0] == "car"
    assert not {"machine", "bus", "taxi"} & set(cars)
    assert found == {
        "tamm": ["oak", "dam"],
        "üles tõstma": ["to lift"],
        "hinnatõus": ["rise"],
        "jooksma": ["to run"],
        "kauplus": ["store"],
        "sööma": ["to eat"],
        "siil": ["hedgehog"],
        "loom": ["animal"],
    }
    assert found.keys() - read(cldr=None).keys() == {"siil", "loom"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("glossary.tsv", "et\ten\nkass\t\n", "line 2: a row needs a word"),
        ("wn-wikt-est.tab", "kass\tcat\n", "line 1: expected a synset"),
        ("et-en.txt", "kass cat\nkoer\n", "line 2: expected a word and"),
        ("annotations/et.xml", "<ldml>", "et.xml cannot be read"),
    ],
)
def test_a_broken_source_is_named(read, name, text, message):
    with pytest.raises(MetaphorError, match=message):
        read({name: text})


def test_the_glossary_is_in_the_form_of_the_keys():
    pairs = list(read_glossary(GLOSSARY))
    assert len(set(pairs)) == len(pairs) > 2000
    assert all(re.fullmatch("[a-z -]+", english) for _, english in pairs)
    assert all(word.endswith("ma") for word, english in pairs if english.startswith("to "))
    assert next(english for word, english in pairs if word == "tõstma") == "to lift"
