"""The server: whom it answers, what it reads, and what it keeps."""

import io
import json
import lzma
import re
import shutil
import subprocess
import sys
import time
import zipfile
from functools import partial
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from made_up_results import MEANINGS, SPEECHES, read_rows, speech, write_results

from spacy_metaphor.analysis import make_report
from spacy_metaphor.app import imports
from spacy_metaphor.app.folder import StudyFolder
from spacy_metaphor.app.server import Address, make_app, serve
from spacy_metaphor.corpus import annotation

ADDRESS = Address(8000, "secret")
ENEMY = {"document": 1, "start": 17, "end": 22, "word": "enemy"}
STORED_IMPORT = Path(__file__).parent / "format_1" / "import.json"


class Client:
    def __init__(self, study):
        self.raw = make_app(StudyFolder(study), ADDRESS).test_client()

    def __call__(self, path, method="GET", status=200, **options):
        response = self.raw.open(f"{ADDRESS}{path}", method=method, **options)
        assert response.status_code == status, response.text
        return response.json if response.is_json else response.data

    def words(self, query=""):
        return " ".join(line["word"] for line in self(f"lines?count=50&{query}")["lines"])

    def settled(self):
        for _ in range(3000):
            entry = self("imports")["imports"][-1]
            if entry["state"] != "running" and not entry["is_working"]:
                return entry
            time.sleep(0.02)
        raise AssertionError("The import did not end")


@pytest.fixture
def ask(study):
    return Client(study)


@pytest.mark.parametrize(
    ("path", "host"),
    [
        ("/view", "127.0.0.1:8000"),
        ("/secre/view", "127.0.0.1:8000"),
        ("/sécret/view", "127.0.0.1:8000"),
        ("/secret/view", "other.example:8000"),
        ("/secret/view", "127.0.0.1:8001"),
    ],
)
def test_a_request_needs_the_token_and_the_host_name(ask, path, host):
    assert ask.raw.get("/secret/view", headers={"Host": "localhost:8000"}).status_code == 200
    response = ask.raw.get(path, headers={"Host": host})
    assert response.status_code == 403 and "secret" not in response.text


def test_nothing_outside_the_study_is_read_or_written(ask, study):
    ask("imports", "POST")
    error = ask("imports/2/files/..%2F..%2F..%2Fa.txt", "PUT", 400, data="Text")["error"]
    assert "cannot be named" in error and not (study.parent / "a.txt").exists()
    choices = {"lang": "en", "metadata": "../../results/1.jsonl"}
    assert "not among the files" in ask("imports/2/start", "POST", 400, json=choices)["error"]
    outside = write_results(study.parent / "outside.jsonl", [speech("A *cure", "private")])
    (study / "results" / "3.jsonl").symlink_to(outside)
    assert "leads outside the study" in ask("view", status=400)["error"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("source=war&order=left", "fight enemy battle attack"),
        ("source=war&order=-right", "attack fight enemy battle"),
        ("source=war&order=-novelty", "enemy battle fight attack"),
        ("source=war&order=word", "attack battle enemy fight"),
        ("search=ha&match=start&where=year=1950", "have hard have"),
    ],
)
def test_lines_are_searched_and_sorted(ask, query, expected):
    assert ask.words(query) == expected


@pytest.mark.parametrize("query", ["window=x", "min_novelty=nan", "order=x", "by=x", "show=x"])
def test_a_wrong_address_gets_a_message(ask, query):
    assert ask(f"lines?{query}", status=400)["error"]


def test_the_saved_page_and_tables_are_those_of_report(ask, study, tmp_path):
    ask("correction", "POST", json=ENEMY | {"metaphor": False})
    make_report(
        study / "results",
        about="inflation",
        by="speaker",
        over="year",
        corrections=study / "corrections.json",
        output=tmp_path / "a.html",
        tables=tmp_path,
    )
    query = "about=inflation&by=speaker&over=year"
    assert ask(f"report.html?{query}") == (tmp_path / "a.html").read_bytes()
    tables = zipfile.ZipFile(io.BytesIO(ask(f"tables.zip?{query}")))
    assert tables.read("trend.csv") == (tmp_path / "trend.csv").read_bytes()


def test_a_correction_can_be_changed_and_taken_back_and_outlasts_the_results(ask, study):
    def enemy():
        line = ask("passage?document=1&start=17&end=22")["lines"][0]
        return line["word"], line["status"], line["source"], line["target"]

    ask("correction", "POST", json=ENEMY | {"metaphor": True, "domains": {"source": "ANIMAL"}})
    ask("correction", "POST", json=ENEMY | {"metaphor": True, "domains": {"target": "(none)"}})
    assert enemy() == ("enemy", "checked", "ANIMAL", None)
    newer = speech(SPEECHES[1]["text"].replace("battle", "*battle"), "speech-2", MEANINGS)
    write_results(study / "results" / "1.jsonl", [SPEECHES[0], newer])
    assert enemy() == ("enemy", "added", "ANIMAL", None)
    ask("correction", "POST", json=ENEMY | {"metaphor": None})
    assert enemy()[0] == "battle"
    stale = ENEMY | {"word": "other", "metaphor": False}
    assert "Reload" in ask("correction", "POST", 400, json=stale)["error"]


def test_the_user_s_own_tables_are_loaded_and_a_bad_one_changes_nothing(ask, tmp_path):
    (tmp_path / "lines.csv").write_bytes(ask("lines.csv?word=enemy"))
    assert len(read_rows(tmp_path / "lines.csv")) == 1
    edited = (tmp_path / "lines.csv").read_bytes().replace(b",,ENEMY", b",no,ENEMY")
    assert ask("corrections/lines.csv", "PUT", data=edited) == {"count": 1}
    ask("domains/mine.csv", "PUT", data="domain,family\nDISEASE,WAR\n")
    error = ask("domains/bad.csv", "PUT", 400, data="domain,includes\nA,nothing\n")["error"]
    assert error.startswith("bad.csv, line 2")
    assert ask.words("source=war&show=unchecked") == "fight attack battle cure cure"
    ask("domains", "DELETE")
    assert ask.words("source=war&show=unchecked") == "fight attack battle"


def test_an_interrupted_import_goes_on_when_the_app_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(annotation, "BATCH_CHARACTERS", 20)
    monkeypatch.setattr(imports, "PipelineChoice", partial(imports.PipelineChoice, threads=1))
    study, annotate = tmp_path / "study", imports.annotate_files
    (study / "texts" / "1").mkdir(parents=True)
    (study / "texts" / "1" / "a.csv").write_text(
        "speech\n" + "Inflation devoured our savings.\n" * 3
    )
    (study / "imports").mkdir()
    shutil.copy(STORED_IMPORT, study / "imports" / "1.json")

    def break_off(*arguments, on_progress, **options):
        def progress(done, total):
            if done:
                raise OSError("The power went.")

        return annotate(*arguments, on_progress=progress, **options)

    with monkeypatch.context() as patch:
        patch.setattr(imports, "annotate_files", break_off)
        assert Client(study).settled()["outcome"] == "The power went."
    # As a killed server leaves it.
    shutil.copy(STORED_IMPORT, study / "imports" / "1.json")
    ask = Client(study)
    entry = ask.settled()
    assert entry["state"] == "done" and "Batches reused: 1." in entry["notices"][-1]
    assert ask.words("word=devour") == "devoured devoured devoured"
    ask("imports/1/remove", "POST")
    assert [path for path in study.rglob("*") if path.is_file()] == []


def test_the_sample_corpus_is_whole_and_small():
    assert imports.SAMPLE_CORPUS.stat().st_size < 1e6
    text = lzma.decompress(imports.SAMPLE_CORPUS.read_bytes()).decode()
    assert len(re.findall(r'^\w+,\d{4},"', text, re.M)) == 65


def test_killing_the_server_loses_nothing_and_it_keeps_its_address(study):
    command = [sys.executable, "-m", "spacy_metaphor", "app", study, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
            second = []
            serve(study, None, lambda address, is_served: second.append((str(address), is_served)))
            assert second == [(url, False)]
            urlopen(Request(f"{url}correction", json.dumps(ENEMY | {"metaphor": False}).encode()))
        finally:
            server.kill()
    assert Client(study).words("show=struck") == "enemy"

    def stop(address, is_served):
        raise SystemExit(str(address))

    with pytest.raises(SystemExit, match=url):
        serve(study, None, stop)
