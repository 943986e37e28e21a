import csv
import gzip
import lzma
import subprocess
import sys
from pathlib import Path

import pytest
import srsly
from made_up_results import MODEL, record, run, write_results

from spacy_metaphor import __version__
from spacy_metaphor.analysis import make_report
from spacy_metaphor.analysis.methods import CITATION
from spacy_metaphor.corpus.records import make_record
from spacy_metaphor.errors import MetaphorError

SPEECHES = [
    record("Prices *soared and *Soared again.", "1", speaker="Ann", year="1990"),
    record("We *fight a well-known *plague.", "2", speaker=" Ann ", year="1991"),
    record("Nothing here is figurative, 100%.", "3", speaker="Ann", year="1991"),
    record("Hope *soared.", "4", speaker="=Bo()", year="1991"),
    record("It *fell.", "5", speaker="", year="1991"),
    record("...", "6", speaker="Silent", year="1991"),
]


@pytest.fixture
def results(tmp_path):
    return write_results(tmp_path / "results.jsonl", SPEECHES)


def test_rates_by_group(results):
    nobody, bo, ann = make_report(results, by="Speaker").rates
    assert ann[:6] == ("Ann", 3, 14, 10, 4, 285.714)
    assert ann.low < ann.per_1000_words < ann.high
    assert bo[:8] == ("=Bo()", 1, 2, 2, 1, 500, None, None)
    assert nobody.group == "(none)"


@pytest.mark.parametrize(
    ("by", "groups"),
    [
        ((), ["All"]),
        ("doc_id", list("12345")),
        (["year", "speaker"], ["1990 / Ann", "1991 / (none)", "1991 / =Bo()", "1991 / Ann"]),
    ],
)
def test_ways_to_group(results, by, groups):
    assert [rate.group for rate in make_report(results, by=by).rates] == groups


def test_an_unknown_column_names_the_known_ones(results):
    with pytest.raises(MetaphorError, match=r"'party'.*speaker, year, doc_id"):
        make_report(results, by="party")


def test_lemmas_are_counted_only_if_every_document_has_them(tmp_path):
    tagged = record("It *fell and *falls", lemmas={"fell": "fall", "falls": "fall"})
    path = tmp_path / "results.jsonl"
    assert make_report(write_results(path, [tagged])).commonest[0][:3] == ("fall", 2, 1)
    both = write_results(path, [tagged, record("It *Fell", "other")])
    assert make_report(both).commonest[0][:3] == ("fell", 2, 2)


@pytest.mark.parametrize(
    "change",
    [{"lang": "pl"}, {"model": MODEL | {"threshold": 0.7}}, {"model": MODEL | {"name": "b"}}],
)
def test_different_settings_are_mixed_only_on_request(tmp_path, change):
    path = write_results(tmp_path / "results.jsonl", [*SPEECHES, record("It *fell", "7", **change)])
    page = tmp_path / "report.html"
    with pytest.raises(MetaphorError, match=r"cannot be compared.*--mixed"):
        run("report", path, "--output", page)
    assert list(tmp_path.iterdir()) == [path]
    run("report", path, "--output", page, "--mixed")
    assert "These results mix" in page.read_text("utf-8")


def test_a_document_is_not_counted_twice(results):
    with pytest.raises(MetaphorError, match="twice"):
        make_report(results, results)


def test_results_without_words_or_metaphors(tmp_path):
    path = tmp_path / "results.jsonl"
    with pytest.raises(MetaphorError, match="no words"):
        make_report(write_results(path, []))
    run("report", write_results(path, [record("Plain words")]), "--output", tmp_path / "a.html")
    assert "0 metaphors in 2 words" in (tmp_path / "a.html").read_text("utf-8")


def test_the_command_writes_the_same_page_and_safe_tables_each_time(results, tmp_path):
    for name in ("a", "b"):
        run("report", results, "--by", "speaker", "--output", tmp_path / f"{name}.html")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
    with (tmp_path / "a-tables" / "rates.csv").open(encoding="utf-8-sig", newline="") as file:
        rates = {row["group"]: row["per_1000_words"] for row in csv.DictReader(file)}
    assert rates == {"(none)": "500.0", "'=Bo()": "500.0", "Ann": "285.714"}


@pytest.mark.parametrize("name", ["results.jsonl", "results.html"])
def test_an_input_is_never_overwritten(tmp_path, name):
    path = write_results(tmp_path / name, SPEECHES)
    before = path.read_bytes()
    with pytest.raises(MetaphorError, match=name):
        run("report", path, "--output", path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.gz", b"Not compressed"),
        ("a.jsonl.gz", gzip.compress(b"\n" * 999)[:10] + b"\xff" * 30),
        ("a.jsonl.xz", b"Not compressed, nor even meant to be"),
        ("a.jsonl.xz", lzma.compress(b"\n" * 999)[:-20]),
        ("a.jsonl", b"[" * 100_000),
    ],
    ids=range(5),
)
def test_a_broken_file_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(MetaphorError, match=name):
        make_report(tmp_path / name)


def test_the_methods_name_every_version_and_setting(tmp_path):
    versions = {"package": "9.1", "explainer": "meanings 2.2", "parser": "en_parser 3.3"}
    model = MODEL | versions | {"details": ["source", "target"], "sentences": "lines"}
    path = write_results(tmp_path / "a.jsonl", [record("Prices *soared high", model=model)])
    make_report(path, about="price", ignore="have", tables=tmp_path)
    methods = (tmp_path / "methods.txt").read_text("utf-8")
    settings = "toy 1", "threshold 0.5", "sentences lines", "“have”", "prices 1", "judged 3 words"
    assert [fact for fact in (*versions.values(), *settings) if fact not in methods] == []
    other = record("It *fell", "2", model=model | {"explainer": "meanings 3"})
    with pytest.raises(MetaphorError, match=r"meanings 2\.2.*meanings 3.*--mixed"):
        make_report(path, write_results(tmp_path / "b.jsonl", [other]))


def test_the_citation_file_is_of_this_version():
    citation = srsly.read_yaml(Path(__file__).parents[2] / "CITATION.cff")
    assert citation["version"] == __version__ and citation["title"] in CITATION


def test_data_frames(results):
    frames = make_report(results, by="speaker").data_frames()
    assert frames["rates"].set_index("group").metaphors["Ann"] == 4
    assert frames["commonest"].iloc[0].tolist() == ["soared", 3, 2, 166.667]
    assert list(frames["concordance"].query("speaker == '=Bo()'").left) == ["Hope"]
    assert "keyness" in frames["distinctive"]


def test_only_data_frames_need_pandas(results, tmp_path):
    script = (
        "import sys; sys.modules['pandas'] = sys.modules['scipy'] = None\n"
        "from spacy_metaphor.analysis import make_report\n"
        "report = make_report('results.jsonl', output='report.html')\n"
        "report.data_frames()"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (tmp_path / "report.html").exists()
    assert b'pip install ".[tables]"' in done.stderr


def test_the_report_counts_what_the_model_flags(nlp, tmp_path):
    doc = nlp("Inflation devoured our savings.")
    path = write_results(tmp_path / "results.jsonl", [make_record(doc, "1", {}, MODEL)])
    report = make_report(path)
    assert report.total.words == 4
    assert "devour" in [row.metaphor for row in report.commonest]
