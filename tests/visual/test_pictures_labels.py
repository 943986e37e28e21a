"""Reading labelled folders, and choosing among the open sets' pictures."""

import json
import shutil
import struct
import unicodedata
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.picture_sets import (
    Drawing,
    EnglishWords,
    choose_pictures,
    read_openclipart,
    read_openmoji,
)
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.storage.archives import opened_folder
from spacy_metaphor.training.datasets.wordnets import open_princeton
from spacy_metaphor.visual.picture_folders import find_pictures, label_key


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def keys(folder, **options):
    return {picture.path.name: picture.key for picture in find_pictures(folder, **options)}


@pytest.mark.parametrize(
    ("label", "key"),
    [
        ("Apple_2", "apple"),
        ("03-apple - Copy (2)", "apple"),
        ("apple2", "apple"),
        ("baker_1b", "baker"),
        ("bat (animal)", "bat"),
        ("hat_-_ladies", "hat"),
        ("eat_1_,_to", "to eat"),
        ("eat_,_to_2", "to eat"),
        ("run (verb)", "to run"),
        ("To  set the table", "to set table"),
        ("toilet , go to the", "toilet"),
        ("go to bed", "go to bed"),
        ("t-shirt", "t-shirt"),
        ("vitamin A", "vitamin a"),
        ("3d printer", "3d printer"),
        ("mp3", "mp3"),
        ("to copy", "to copy"),
        ("to_copy_2", "to copy"),
        ("0017", ""),
    ],
)
def test_labels_are_cleaned(label, key):
    assert label_key(label) == key


WORDS = st.text("bcdeglmnrsuõäż", min_size=3, max_size=8).filter(lambda word: word != "verb")


@given(
    words=st.lists(WORDS, min_size=1, max_size=3),
    gap=st.sampled_from([" ", "_", "  ", "\u00a0"]),
    start=st.sampled_from(["", " ", "01_", "7. "]),
    variant=st.sampled_from(["", "2", "_12", "-3", "_1b", " (4)", " copy 2", "@2x", "_640x480"]),
    verb=st.sampled_from(["{}", "to_{}", "{}_,_to", "{} (verb)"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    form=st.sampled_from(["NFC", "NFD"]),
)
def test_every_spelling_gives_one_key(words, gap, start, variant, verb, case, form):
    label = unicodedata.normalize(form, case(start + verb.format(gap.join(words) + variant)))
    key = " ".join(words if verb == "{}" else ["to", *words])
    assert label_key(label) == label_key(key) == key


@given(st.text(max_size=30))
def test_any_label_gives_a_tidy_key(label):
    key = label_key(label)
    assert key == " ".join(key.lower().split())
    assert "_" not in key


def test_subfolders_and_file_names(tmp_path):
    make(tmp_path, "pear_2.JPG", "fruit/Red apple/IMG_1.png", "to run/x.svg", "notes.txt")
    make(tmp_path, "._pear_2.JPG", ".cache/a.png", "__MACOSX/b.png")
    (tmp_path / "to run/again").symlink_to(tmp_path)
    assert keys(tmp_path) == {"pear_2.JPG": "pear", "IMG_1.png": "red apple", "x.svg": "to run"}


def test_a_picture_without_a_label_is_named(tmp_path):
    make(tmp_path, "IMG_0042.jpg", "7.png", "cat.png")
    errors = []
    assert keys(tmp_path, on_error=errors.append) == {"cat.png": "cat"}
    assert ["7.png has no label" in str(errors[0]), "IMG_0042" in str(errors[1])] == [True, True]


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    make(tmp_path, "img/1.png", "img/2.png", "img/3.png")
    rows = ["File;POS;Label", "img\\1.png;VERB;Eat", "img/2.png;;Café", "img/3.png;;", "4.png;;cat"]
    (tmp_path / "Labels.csv").write_bytes("\r\n".join(rows).encode("cp1252"))
    errors = []
    assert keys(tmp_path, on_error=errors.append) == {"1.png": "to eat", "2.png": "café"}
    assert "line 4: 'img/3.png' has no word" in str(errors[0])
    assert "line 5: there is no file '4.png'" in str(errors[1])


def test_folders_that_cannot_be_read(tmp_path):
    with pytest.raises(MetaphorError, match="holds no pictures"):
        find_pictures(tmp_path)
    (tmp_path / "labels.tsv").write_text("file\tname\na.png\tcat\n")
    with pytest.raises(MetaphorError, match="Name that column 'label'"):
        find_pictures(tmp_path)
    make(tmp_path, "labels.csv")
    with pytest.raises(MetaphorError, match="Remove one"):
        find_pictures(tmp_path)


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_archives(tmp_path, kind):
    make(tmp_path, "mine/cat_1.png", "mine/dog/1.png")
    archive = tmp_path / shutil.make_archive(tmp_path / "all", kind, tmp_path, "mine")
    with opened_folder(archive) as folder:
        assert keys(folder) == {"cat_1.png": "cat", "1.png": "dog"}
    assert not folder.exists()
    archive.write_bytes(archive.read_bytes()[:60])
    with pytest.raises(MetaphorError, match="nor a whole"), opened_folder(archive):
        pass


def test_mulberry_marks_its_verbs(data):
    with opened_folder(data / "pictures/mulberry.tar.gz") as folder:
        found = [picture.key for picture in find_pictures(folder)]
    assert len(found) == 3436
    assert {"to eat", "to set table", "apple"} <= set(found)


def test_openmoji_without_variants_and_flags(tmp_path):
    plain = {"group": "food", "subgroups": "fruit", "skintone": "", "openmoji_tags": "Tasty"}
    plain |= {"annotation": "red apple", "hexcode": "1F34E", "tags": "fruit, 1"}
    others = [{"skintone": 1}, {"group": "flags"}, {"annotation": "no smoking"}]
    make(tmp_path, "data/openmoji.json")
    (tmp_path / "data/openmoji.json").write_text(json.dumps([plain, *(plain | o for o in others)]))
    assert list(read_openmoji(tmp_path)) == [
        Drawing(tmp_path / "color/svg/1F34E.svg", "red apple", ["fruit", "tasty"])
    ]


@pytest.fixture(scope="module")
def lexicon(data):
    return EnglishWords(open_princeton(data / "en/nltk_data"))


def test_openclipart_names_end_where_the_author_starts(tmp_path, lexicon):
    sides = dict.fromkeys(
        ["red_flower_nicu_01", "pear_bw", "cane_architetto_01", "kvim", "flags/chad"], 300
    )
    for name, side in (sides | {"lemon": 20_000}).items():
        make(tmp_path, f"{name}.png")
        (tmp_path / f"{name}.png").write_bytes(struct.pack(">16x2I", side, side))
    assert [drawing.label for drawing in read_openclipart(tmp_path, lexicon)] == [
        "pear",
        "red flower",
    ]


def test_keys_take_their_best_pictures_from_each_set_in_turn(lexicon):
    first = [Drawing(f"dog{number}", "dog") for number in range(12)]
    second = [
        Drawing("bone", "bone", ["dog", "chew"]),
        Drawing("puppy", "dog"),
        Drawing("runner", "person running"),
        Drawing("brush", "to brush teeth"),
        Drawing("bear", "bear", ["bear"]),
        Drawing("sharpener", "pencil sharpener"),
        Drawing("apples", "green apples"),
    ]
    chosen = defaultdict(list)
    for picture in choose_pictures([first, second], lexicon):
        chosen[picture.key].append(picture.path)
    assert chosen.pop("dog") == ["dog0", "puppy", *(f"dog{number}" for number in range(1, 9))]
    assert chosen == {
        **{key: ["bone"] for key in ["bone", "chew", "to chew"]},
        **{key: ["brush"] for key in ["to brush", "to brush tooth"]},
        **{key: ["apples"] for key in ["green", "apple", "green apple"]},
        "to run": ["runner"],
        "bear": ["bear"],
        "sharpener": ["sharpener"],
    }
