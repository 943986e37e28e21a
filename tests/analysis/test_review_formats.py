"""Each tool's format, out and back."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_results import record

from spacy_metaphor.analysis.review import label_studio, spreadsheet, webanno
from spacy_metaphor.analysis.review.folder import read_annotators, read_sample
from spacy_metaphor.analysis.review.sample import draw_sample
from spacy_metaphor.errors import MetaphorError

# Format 1, as its first release wrote it, with made-up answers. Later releases must open it.
STORED = Path(__file__).parent / "format_1"
STORED_FILES = ["sheet.csv", "sheet.xlsx", "label-studio.json", "inception.tsv"]
PIECES = [
    "*burns",
    "plain",
    "*laid-back",
    "żółć",
    "*õun",
    "of",
    "😀",
    "👩‍👩‍👧",
    "\\",
    "\\t",
    "_",
    "|",
]
PIECES += [
    "=",
    "[1]",
    "->",
    "#",
    "§",
    '"',
    ",",
    ".",
    "\r\n",
    "\n\n",
    "\t",
    "\x0c",
    "\u2028",
    "\xa0",
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map(lambda row: " ".join([*row, "*ends"]))


def model_labels(sample):
    return {
        (sentence.id, index): word.flagged
        for sentence in sample.sentences.values()
        for index, word in enumerate(sentence.words)
    }


def read_changed(tmp_path, name, old, new):
    text = (STORED / name).read_text("utf-8")
    assert old in text
    (tmp_path / name).write_text(text.replace(old, new), "utf-8")
    (answers,) = read_annotators(read_sample(STORED), [tmp_path / name]).values()
    return answers


@pytest.mark.parametrize("name", STORED_FILES)
def test_stored_answers(name):
    sample = read_sample(STORED)
    (answers,) = read_annotators(sample, [STORED / name]).values()
    said = {
        sample.sentences[key].spelling(index): yes for (key, index), yes in answers.labels.items()
    }
    assert said == {"Prices": False, "soared": True, "true": False, "hope": False, "died": True}


@given(texts)
def test_the_sample_has_every_judged_word_in_its_place(marked):
    result = record(marked)
    sample = draw_sample([result], 100, seed=0)
    found = sorted(
        ([sentence.start + word.start, sentence.start + word.end], sentence.spelling(index))
        for sentence in sample.sentences.values()
        for index, word in enumerate(sentence.words)
    )
    assert found == [
        ([start, end], result["text"][start:end]) for start, end, _ in result["judged"]
    ]


@given(texts)
def test_webanno_round_trip(marked):
    sample = draw_sample([record(marked)], 100, seed=0)
    text = webanno.format_tsv(sample, blind=False)
    assert not webanno.read_tsv(sample, text, Path()).labels
    answers = webanno.read_tsv(sample, text.replace("\tunreviewed", "\t_"), Path())
    assert answers.labels == model_labels(sample)

    # INCEpTION joins the sentences with line feeds, and reads tokens off that in UTF-16.
    lines = re.findall("^#Text=(.*)", text, re.MULTILINE)
    units = "\n".join(lines).replace("\\\\", "\\").encode("utf-16-le")
    for start, end, token in re.findall(r"^\d+-\d+\t(\d+)-(\d+)\t(.*?)\t", text, re.MULTILINE):
        assert units[2 * int(start) : 2 * int(end)].decode("utf-16-le") == token


@given(texts, st.booleans())
def test_label_studio_round_trip(tmp_path_factory, marked, counts_utf16):
    sample = draw_sample([record(marked)], 100, seed=0)
    tasks = json.loads(label_studio.format_tasks(sample, blind=False))
    for task in tasks:
        regions = task["predictions"][0]["result"]
        task["annotations"] = [{"completed_by": {"id": 1, "email": "a@b"}, "result": regions}]
        for value in (region["value"] for region in regions if counts_utf16):
            for side in ("start", "end"):
                value[side] = len(task["data"]["text"][: value[side]].encode("utf-16-le")) // 2
    path = tmp_path_factory.getbasetemp() / "export.json"
    path.write_text(json.dumps(tasks), "utf-8")
    assert label_studio.read_export(sample, path)["a@b"].labels == model_labels(sample)


@given(texts, st.sampled_from([".csv", ".xlsx"]))
def test_sheet_round_trip(tmp_path_factory, marked, suffix):
    sample = draw_sample([record(marked, "=1+1")], 100, seed=0)
    path = tmp_path_factory.getbasetemp() / f"review{suffix}"
    opposite = {key: not flagged for key, flagged in model_labels(sample).items()}
    spreadsheet.write_sheet(sample, path, {spreadsheet.ANSWER: opposite}, blind=False)
    assert spreadsheet.read_sheet(sample, path).labels == opposite


def test_predictions_use_the_names_in_the_labelling_config():
    config = ElementTree.parse(label_studio.CONFIG)
    task = json.loads(label_studio.format_tasks(read_sample(STORED), blind=False))[0]
    region = task["predictions"][0]["result"][0]
    assert config.find("Labels").attrib == {
        "name": region["from_name"],
        "toName": region["to_name"],
    }
    assert config.find("Text").get("name") == region["to_name"]
    assert config.find("Text").get("value").removeprefix("$") in task["data"]
    assert [config.find("Labels/Label").get("value")] == region["value"]["labels"]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("sheet.csv", ",yes,yes,", ",maybe,yes,", "line 3: 'maybe' is not an answer"),
        ("sheet.csv", ",yes,yes,", ",,no,", "line 3: The column 'model' was changed"),
        ("sheet.csv", ",soared,", ",sank,", "line 3: The sample has no word 'sank'"),
        ("sheet.csv", "v1-0", "v1-9", "line 2: The sample has no sentence"),
        ("label-studio.json", '"text": "died"', '"text": "dead"', "task 1: The mark 'dead'"),
        ("label-studio.json", "Prices", "Costs", "task 1: The text is"),
        ("label-studio.json", '"metaphor"', '"simile"', "simile"),
        ("label-studio.json", '"data"', '"other"', "not JSON-MIN"),
        ("label-studio.json", "]", "", "not JSON"),
        ("inception.tsv", "\t2-8\t", "\t3-9\t", "line 5: 'Prices' is not at 3-9"),
        ("inception.tsv", "\tmetaphor", "\tliteral", "has the label 'literal'"),
        ("inception.tsv", "custom.Span", "custom.Other", "Basic annotation"),
        ("inception.tsv", "#Text=§ Prices", "#Text=§ Costs", "The text is"),
    ],
)
def test_damage_is_named_with_its_place(tmp_path, name, old, new, message):
    with pytest.raises(MetaphorError, match=message):
        read_changed(tmp_path, name, old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (",true,", ",TRUE,"),
        (",yes,yes,", ", Jah ,yes,"),
        (",", ";"),
        (",no,no,", ",0.0,no,"),
        ("\n", "\r\n"),
    ],
)
def test_what_spreadsheets_and_typists_change_does_not_matter(tmp_path, old, new):
    clean = spreadsheet.read_sheet(read_sample(STORED), STORED / "sheet.csv")
    assert read_changed(tmp_path, "sheet.csv", old, new) == clean


def test_marks_that_a_second_user_changed_are_credited_to_nobody(tmp_path):
    sample = draw_sample([record("Prices [soared].")], 100, seed=0)
    (task,) = json.loads(label_studio.format_tasks(sample, blind=False))
    path = tmp_path / "export.json"

    def read(editor):
        task["annotations"] = [{"completed_by": {"id": 1}, "updated_by": editor, "result": []}]
        path.write_text(json.dumps([task]))
        return label_studio.read_export(sample, path)

    assert list(read(1)) == ["user 1"]
    with pytest.raises(MetaphorError, match=r"User 2 changed what user 1.*project of their own"):
        read(2)
