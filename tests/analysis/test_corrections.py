"""Corrections from an edited concordance: counted, kept, found again, and trained on."""

import json
from pathlib import Path

import pytest
import spacy
from made_up_results import MEANINGS, SPEECHES, read_rows, run, speech, write_results, write_rows

from spacy_metaphor.analysis import make_report
from spacy_metaphor.corpus.writers.concordance import concordance_header, concordance_rows
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.gold.doc_files import read_docs
from spacy_metaphor.storage.spreadsheets import write_table

STORED = Path(__file__).parent / "format_1" / "corrections.json"
EDITS = {"enemy": {"metaphor": " No"}, "attack": {"metaphor": "yes"}, "fight": {"source": "race"}}
MISSED = {"doc_id": "speech-3", "word": "burn", "metaphor": "yes", "source": "Fire"}


@pytest.fixture
def results(tmp_path):
    return write_results(tmp_path / "results.jsonl", SPEECHES)


@pytest.fixture
def rows(results, tmp_path):
    make_report(results, tables=tmp_path / "first")
    return read_rows(tmp_path / "first" / "concordance.csv")


@pytest.fixture
def sheet(rows, tmp_path):
    edited = [row | EDITS.get(row["word"], {}) for row in reversed(rows)]
    return write_rows(tmp_path / "edited.csv", [*edited, MISSED], delimiter=";")


def checked(report):
    lines = report.data_frames()["concordance"].query("metaphor == 'yes'")
    return dict(zip(lines.word, lines.source, strict=True))


def test_every_figure_follows_the_corrections(results, sheet):
    before = results.read_bytes()
    report = make_report(results, corrections=sheet, about="inflation", over="year", step=10)
    assert checked(report) == {"fight": "RACE", "burn": "FIRE"}
    assert (report.total.metaphors, report.total.checked) == (6, 2)
    assert [rate.metaphors for rate in report.trend.overall.rates] == [4, 1, 1, 0]
    assert {row.source: row.checked for row in report.domains if row.checked} == {
        "RACE": 1,
        "FIRE": 1,
    }
    assert "enemy" not in [row.metaphor for row in [*report.commonest, *report.freshest]]
    assert "kept 2, struck out 1, added 1, and changed the domains of 1" in report.methods
    assert make_report(results, corrections=sheet, source="war").total.metaphors == 2
    assert results.read_bytes() == before


@pytest.mark.parametrize("kind", ["sheet", "written", "stored"])
def test_corrections_outlast_the_model(results, sheet, tmp_path, kind):
    make_report(results, corrections=sheet, tables=tmp_path / "kept")
    path = {"sheet": sheet, "written": tmp_path / "kept" / "corrections.json", "stored": STORED}
    # The newer model misses "attack", finds "burn", and names other domains.
    meanings = dict.fromkeys([*MEANINGS, "burn"], (None, "GAME", "LAW", 0.3, "NOUN"))
    newer = [
        speech(
            "We *have a long and hard *fight against inflation. We have hope.", "speech-1", meanings
        ),
        speech(
            "Inflation is our *enemy. So we attack it, and win the *battle.", "speech-2", meanings
        ),
        speech(
            "Inflation will *burn us. The tides of human freedom. Inflation fell.",
            "speech-3",
            meanings,
        ),
    ]
    report = make_report(write_results(results, newer), corrections=path[kind])
    assert checked(report) == {"fight": "RACE", "attack": "WAR", "burn": "FIRE"}
    assert (report.total.metaphors, report.notices) == (5, [])


def test_stored_corrections_follow_renamed_and_edited_texts_and_tell_of_lost_ones(results):
    moved = [
        SPEECHES[0] | {"doc_id": "renamed"},
        speech(
            "A new title\n\nInflation is our *enemy. So we *attack it, and win the battles.",
            "speech-2",
        ),
    ]
    report = make_report(write_results(results, moved), corrections=STORED)
    assert checked(report) == {"fight": "RACE", "attack": "WAR"}
    assert report.total.metaphors == 6
    assert "not in these texts: 1, such as 'burn' in speech-3" in report.notices[0]


def test_annotate_s_own_concordance_can_be_edited_in_excel(results, tmp_path):
    details = SPEECHES[0]["model"]["details"]
    header = concordance_header([], details)
    lines = [row for entry in SPEECHES for row in concordance_rows(entry, [], details)]
    lines[3][header.index("source")] = "GAME"
    # From another model, as its score shows, so its domain is no correction.
    lines[4][header.index("source")], lines[4][header.index("score")] = "GAME", 0.6
    write_table(tmp_path / "a.xlsx", header, lines)
    assert checked(make_report(results, corrections=tmp_path / "a.xlsx")) == {"fight": "GAME"}


def test_a_missed_word_can_be_typed_into_a_copy_of_its_neighbour_s_row(results, rows, tmp_path):
    copied = next(row for row in rows if row["word"] == "cure") | {"word": "curse", "metaphor": "y"}
    report = make_report(results, corrections=write_rows(tmp_path / "a.csv", [copied]))
    assert list(checked(report)) == ["curse"]
    assert {"cure": 2, "curse": 1}.items() <= {r.metaphor: r.uses for r in report.commonest}.items()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"metaphor": "maybe"}, "line 2: 'maybe' is not an answer"),
        ({"metaphor": "no", "doc_id": "other"}, "line 2: .* no document 'other'"),
        ({"metaphor": "no", "word": "hope"}, "line 2: speech-1 has no word 'hope' at 3"),
        ({"metaphor": "yes", "word": "we", "start": "", "right": ""}, "2 times.*'left'"),
        ({}, "holds no corrections"),
    ],
)
def test_a_wrong_row_is_named(results, rows, tmp_path, change, message):
    sheet = write_rows(tmp_path / "a.csv", [rows[0] | {"left": ""} | change])
    with pytest.raises(MetaphorError, match=message):
        make_report(results, corrections=sheet)


def test_an_emptied_domain_goes_and_an_emptied_score_says_nothing(results, rows, tmp_path):
    sheet = write_rows(tmp_path / "a.csv", [rows[0] | {"target": ""}, rows[1] | {"score": ""}])
    checked_rows = [
        row[1:3] for row in make_report(results, corrections=sheet).domains if row.checked
    ]
    assert checked_rows == [("POSSESSION", "(none)")]


def test_a_mistyped_domain_is_pointed_out(results, rows, tmp_path):
    sheet = write_rows(tmp_path / "a.csv", [rows[0] | {"source": "wra"}])
    assert make_report(results, corrections=sheet).notices == [
        "The corrections add these source domains: WRA."
    ]


def test_a_concordance_that_was_edited_in_place_is_never_overwritten(results, rows, tmp_path):
    tables = tmp_path / "first"
    sheet = write_rows(tables / "concordance.csv", [rows[0] | {"metaphor": "no"}, *rows[1:]])
    edited = sheet.read_bytes()
    for corrections, lines in (((), len(rows)), (sheet, len(rows) - 1)):
        report = make_report(results, corrections=corrections, tables=tables)
        assert "concordance-new.csv" in report.notices[-1]
        assert len(read_rows(tables / "concordance-new.csv")) == lines
    assert sheet.read_bytes() == edited


def test_a_later_format_asks_for_an_upgrade(results, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(MetaphorError, match="Upgrade"):
        make_report(results, corrections=tmp_path / "a.json")


def test_corrections_become_gold_data_with_only_their_own_labels(results, sheet, tmp_path):
    run("review", "gold", results, "--corrections", sheet, "--output", tmp_path / "gold")
    docs = list(read_docs(spacy.blank("en").vocab, [tmp_path / "gold"]))
    labels = {
        t.text: t._.metaphoricity for doc in docs for t in doc if t._.metaphoricity is not None
    }
    assert (len(docs), labels) == (4, {"fight": 1, "enemy": 0, "attack": 1, "burn": 1})
