"""Domains, the freshest metaphors, and filtered results in a report."""

import pytest
from made_up_results import explained, record, run, write_results

from spacy_metaphor.analysis import make_report
from spacy_metaphor.corpus.novelty import keep_fresh
from spacy_metaphor.errors import MetaphorError

ANSWERS = {
    "fight": ("oppose", "WAR", "ECONOMY", 0.1),
    "Fight": ("oppose", "WAR", "ECONOMY", 0.3),
    "besieged": ("=troubled", "WAR", "ECONOMY", 0.7),
    "attacks": (None, "WAR", "ARGUMENT", 0.2),
    "soared": ("rose", "MOTION", None, 0.0),
}
PLAIN = [
    record("We *fight debt. *Fight it! Prices *soared, a *big rise.", "1", speaker="Ann"),
    record("She *attacks me, and they *fight inflation with us all.", "2", speaker="Ann"),
    record("Banks are *besieged now.", "3", speaker="Bo"),
    record("Hope *soared.", "4", speaker="Cy"),
]
SPEECHES = [explained(entry, ANSWERS) for entry in PLAIN]


@pytest.fixture
def results(tmp_path):
    return write_results(tmp_path / "results.jsonl", SPEECHES)


def filtered(entry, min_novelty):
    entry = dict(entry)
    keep_fresh(entry, min_novelty)
    return entry


def test_domains_and_the_freshest_as_data_frames(results):
    frames = make_report(results, by="speaker").data_frames()
    assert frames["domains"].iloc[:, :6].to_numpy().tolist() == [
        ["Ann", "WAR", "ECONOMY", 3, 2, 150],
        ["Ann", "MOTION", "(none)", 1, 1, 50],
        ["Ann", "WAR", "ARGUMENT", 1, 1, 50],
        ["Bo", "WAR", "ECONOMY", 1, 1, 250],
        ["Cy", "MOTION", "(none)", 1, 1, 500],
    ]
    assert list(frames["freshest"].word) == ["besieged", "Fight", "attacks", "soared", "soared"]
    assert frames["freshest"].iloc[0][["group", "left", "novelty"]].tolist() == [
        "Bo",
        "Banks are",
        0.7,
    ]
    assert list(frames["concordance"].query("doc_id == '2'").target) == ["ARGUMENT", "ECONOMY"]


def test_who_talks_of_the_economy_as_a_war(results, tmp_path, capsys):
    options = "--by", "speaker", "--source", "war", "--target", "Economy"
    run("report", results, *options, "--output", tmp_path / "a.html")
    assert [line.split() for line in capsys.readouterr().out.splitlines()[2:5]] == [
        ["250.00", "1", "Bo"],
        ["150.00", "3", "Ann"],
        ["Groups", "with", "none:", "1."],
    ]
    assert "source WAR and target ECONOMY" in (tmp_path / "a.html").read_text("utf-8")
    assert ",'=troubled," in (tmp_path / "a-tables" / "freshest.csv").read_text("utf-8")
    assert make_report(results, source=["war", "motion"]).total.metaphors == 7


def test_an_unknown_domain_gets_the_near_ones(results):
    with pytest.raises(MetaphorError, match=r"target 'economic'. Near it: ECONOMY\."):
        make_report(results, target="economic")
    with pytest.raises(MetaphorError, match=r"'zzz'. The commonest: WAR, MOTION\."):
        make_report(results, source="zzz")


def test_plain_results_have_neither_table_even_after_an_explained_report(results, tmp_path):
    page, tables = tmp_path / "a.html", tmp_path / "a-tables"
    run("report", results, "--output", page)
    (tables / "freshest.csv").write_text("The user's own")
    run("report", write_results(results, PLAIN), "--output", page)
    assert not (tables / "domains.csv").exists() and (tables / "freshest.csv").exists()
    frames = make_report(results).data_frames()
    assert list(frames) == ["rates", "commonest", "distinctive", "concordance"]


def test_domains_without_novelty_give_only_their_table(tmp_path):
    entry = explained(PLAIN[2], {"besieged": ("WAR", "ECONOMY")}, ("source", "target"))
    report = make_report(write_results(tmp_path / "a.jsonl", [entry]))
    assert (len(report.domains), report.freshest) == (1, None)


def test_unexplained_documents_do_not_dilute_the_domains(tmp_path):
    path = write_results(tmp_path / "a.jsonl", [SPEECHES[2], PLAIN[3]])
    assert make_report(path).domains[0].per_1000_words == 250
    run("report", path, "--output", tmp_path / "a.html")
    assert "without --explain: 1" in (tmp_path / "a.html").read_text("utf-8")
    with pytest.raises(MetaphorError, match=r"result for 4 has no domains.*--explain"):
        make_report(path, source="war")


def test_a_filter_is_stated_and_never_mixed_in_silence(tmp_path, capsys):
    fresh = [filtered(entry, 0.25) for entry in SPEECHES]
    path, page = tmp_path / "a.jsonl", tmp_path / "a.html"
    run("report", write_results(path, fresh), "--output", page)
    assert "a novelty of 0.25 or more.\n2 metaphors in 26 words" in capsys.readouterr().out
    assert "a novelty of 0.25 or more" in page.read_text("utf-8")
    for other in (SPEECHES[3], filtered(SPEECHES[3], 0.5)):
        with pytest.raises(MetaphorError, match=r"novelty 0.25.*--mixed"):
            make_report(write_results(path, [*fresh[:3], other]))
    run("report", path, "--output", page, "--mixed")
    assert "These results mix" in page.read_text("utf-8")
