import csv
import os
import subprocess
import sys

import openpyxl
import pytest
from spacy.tokens import DocBin

from spacy_metaphor.corpus import annotation
from spacy_metaphor.corpus.records import read_records

COMMAND = [sys.executable, "-m", "spacy_metaphor", "annotate", "--lang", "en"]


def test_piped_text_is_bracketed_and_cannot_drive_the_terminal():
    text = b"Inflation devoured our savings.\n\n\x1b[2J\x07\n"
    done = subprocess.run(COMMAND, input=text, capture_output=True, check=True)
    assert done.stdout.splitlines() == [b"Inflation [devoured] our savings.", b"", rb"\x1b[2J\x07"]
    assert done.stderr == b""


def test_a_terminal_gets_colour_and_a_progress_bar(run_cli, speeches, capsys, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    run_cli("annotate", speeches, "--lang", "en")
    assert "speeches.csv:1 <==\n😀 Inflation \x1b[30;43mdevoured\x1b[0m" in capsys.readouterr().out
    for is_terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        run_cli("annotate", speeches, "--lang", "en", "-o", speeches.with_suffix(".html"))
        assert ("left" in capsys.readouterr().err) == is_terminal


def test_records_hold_every_document_and_the_settings(annotate, speeches):
    records = annotate(speeches, "--scope", "all", "--threshold", "0", "--threads", "1")
    assert [record["meta"]["speaker"] for record in records] == ["Ann", "=1+1", "Cy", "Di"]
    assert len(records[3]["metaphors"]) == records[3]["words"] == 6
    assert records[3]["model"].items() >= {"scope": "all", "threshold": 0}.items()


def test_records_can_be_annotated_again(annotate, speeches, tmp_path):
    records = annotate(speeches)
    assert annotate((tmp_path / "records.jsonl").rename(tmp_path / "earlier.jsonl")) == records


def test_concordances_match_the_records(run_cli, annotate, speeches, tmp_path):
    expected = [
        [record["doc_id"], str(found["start"]), found["word"], record["meta"]["year"]]
        for record in annotate(speeches)
        for found in record["metaphors"]
    ]
    for name in ("a.csv", "a.xlsx"):
        run_cli("annotate", speeches, "--lang", "en", "-o", tmp_path / name)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        tables = [list(csv.reader(file)), openpyxl.load_workbook(tmp_path / "a.xlsx").active.values]
    for header, *rows in tables:
        columns = [header.index(name) for name in ("doc_id", "start", "word", "year")]
        assert [[str(row[column]) for column in columns] for row in rows] == expected != []


def test_the_page_shows_markup_as_text(run_cli, speeches, tmp_path):
    run_cli("annotate", speeches, "--lang", "en", "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert ">devoured</mark>" in page and "&lt;script&gt;" in page and "<script" not in page


def test_docs_are_joined_from_their_parts(run_cli, nlp, speeches, tmp_path, monkeypatch):
    monkeypatch.setattr(annotation, "PART_CHARACTERS", 40)
    run_cli("annotate", speeches, "--lang", "en", "-o", tmp_path / "a.spacy")
    doc = next(DocBin().from_disk(tmp_path / "a.spacy").get_docs(nlp.vocab))
    assert doc.text.endswith("argument.") and doc.user_data["meta"]["speaker"] == "Ann"
    assert [(t.text, t._.metaphoricity, t._.is_metaphor) for t in doc] == [
        (t.text, t._.metaphoricity, t._.is_metaphor) for t in nlp(doc.text)
    ]


@pytest.mark.parametrize("lang, text", [("et", "Aeg lendab."), ("pl", "Czas ucieka.")])
def test_the_other_languages_run(run_cli, tmp_path, lang, text):
    (tmp_path / "a.txt").write_text(text)
    run_cli("annotate", tmp_path / "a.txt", "--lang", lang, "-o", tmp_path / "a.jsonl")
    [record] = read_records([tmp_path / "a.jsonl"])
    assert (record["lang"], len(record["judged"])) == (lang, 2)


def test_a_saved_pipeline_brings_its_language_and_prefix(run_cli, nlp, speeches, tmp_path, capsys):
    own = type(nlp)()
    own.add_pipe("metaphor", config={"prefix": "own_"})
    own.to_disk(tmp_path / "own")
    run_cli("annotate", speeches, "--pipeline", tmp_path / "own")
    assert "[devoured]" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="is for 'en'"):
        run_cli("annotate", speeches, "--pipeline", tmp_path / "own", "--lang", "pl")


def test_a_bad_file_shows_in_the_exit_status(annotate, speeches, tmp_path, capsys):
    with pytest.raises(SystemExit, match="left out: 1"):
        annotate(speeches, tmp_path / "absent.txt")
    assert "absent.txt" in capsys.readouterr().err
    assert len(list(read_records([tmp_path / "records.jsonl"]))) == 4


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--lang en -o speeches.csv", "one of the inputs"),
        ("--lang en -o link.csv", "one of the inputs"),
        (". --lang en -o earlier.csv", "one of the inputs"),
        ("--lang en -o a.pdf", "ends in"),
        ("-o earlier.csv", "--lang"),
        ("--lang de -o earlier.csv", "No metaphor model"),
        ("--lang en --threshold 2 -o earlier.csv", "out of range"),
        ("--lang en --scope verbs -o earlier.csv", "no scope"),
        ("--lang en --model absent -o earlier.csv", "no model folder"),
        ("--lang en --encoding klingon -o earlier.csv", "no encoding"),
        ("--lang en --text-column speech -o earlier.csv", "nothing was written"),
    ],
)
def test_a_refusal_changes_no_file(run_cli, speeches, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    os.link(speeches, "link.csv")
    (tmp_path / "earlier.csv").write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SystemExit, match=cause):
        run_cli("annotate", speeches, *options.split())
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_vocabulary_does_not_grow_without_end(annotate, tmp_path, monkeypatch):
    annotation._reloader.forget()
    monkeypatch.setattr("spacy_metaphor.corpus.reloading._MOST_NEW_STRINGS", 50)
    monkeypatch.setattr(annotation, "BATCH_CHARACTERS", 500)
    (tmp_path / "a.csv").write_text("text\n" + "".join(f"word{n}\n" for n in range(150)))
    assert len(annotate(tmp_path / "a.csv")) == 150
    strings = annotation._reloader._held[1].nlp.vocab.strings
    assert "word149" in strings and "word1" not in strings
