"""Reading times, cutting them into periods, and the tables of a trend."""

import pytest
from made_up_results import SPEECHES, read_rows, record, run, write_results

from spacy_metaphor.analysis import make_report
from spacy_metaphor.errors import MetaphorError


@pytest.fixture
def over(tmp_path):
    def report(values, **options):
        records = [record("It *fell", str(n), when=str(value)) for n, value in enumerate(values)]
        return make_report(write_results(tmp_path / "a.jsonl", records), over="When", **options)

    return report


def periods(report):
    return {rate.group: rate.documents for rate in report.trend.overall.rates}


def test_dates_are_read_as_people_write_them(over):
    spellings = [
        *("2023-05-02", "2023-05-02T10:00:00Z", "2023/5/2", "20230502", "2.5.2023", "02.05.23"),
        *("May 2, 2023", "Tuesday, 2nd May 2023", "2-May-23", "2. mai 2023. a", "2 maja 2023 r."),
        *("2 V 2023", "2023.05.02", "02.05.2023 10:15"),
    ]
    assert periods(over(spellings, step="day")) == {"2023-05-02": len(spellings)}
    months = ["May 2023", "2023-05", "05.2023", "5/2023", "märts 2023", "październik 2023"]
    assert periods(over(months, step="month")) == {"2023-03": 1, "2023-05": 4, "2023-10": 1}


def test_years_are_read_as_people_write_them(over):
    years = ["1990", "1990.0", "1990s", "c. 1990", "1990 r.", "1990/91", "1,990"]
    assert periods(over(years)) == {"1990": 7}
    assert periods(over(["1945", "April 16, 1945", "4/16/45", "1946"])) == {"1945": 3, "1946": 1}


def test_the_column_tells_whether_the_day_comes_first_or_else_it_is_not_guessed(over):
    assert list(periods(over(["01/02/2024", "13/02/2024"], step="month"))) == ["2024-02"]
    assert list(periods(over(["02/01/2024", "02/13/2024"], step="month"))) == ["2024-02"]
    with pytest.raises(MetaphorError, match=r"'01/02/2024' may have the day or the month first"):
        over(["01/02/2024", "03/04/2024"], step="month")
    assert periods(over(["01/02/2024", "03/04/2024"], step=1)) == {"2024": 2}


@pytest.mark.parametrize(
    ("values", "step", "first", "count"),
    [
        (range(1945, 2007), None, "1945–1949", 13),
        (range(1945, 2007), 10, "1945–1949", 7),
        ([*range(2000, 2006)] * 3, None, "2000", 6),
        ([f"2023-{m:02}-{d:02}" for m in range(1, 13) for d in (1, 9, 20)], None, "2023-01", 12),
        (["2023-01-05", "2023-03-30", "2024-04-01"], "quarter", "2023-01–2023-03", 2),
        (["2023-01-05", "2023-12-30", "2024-04-01"], 1, "2023", 2),
        (["0,1", "0.3", "0.35"], 0.1, "0.1–0.2", 2),
    ],
)
def test_periods(over, values, step, first, count):
    report = over(values, step=step)
    assert (next(iter(periods(report))), len(periods(report))) == (first, count)
    # Choosing a period selects just its documents.
    for (start, end), rate in zip(
        report.trend.periods.bounds[:2], report.trend.overall.rates, strict=False
    ):
        assert over(values, where=f"when={start}..{end}").total.documents == rate.documents


@pytest.mark.parametrize("step", [0, -1, "month", "soon"])
def test_a_step_must_suit_the_column(over, step):
    with pytest.raises(MetaphorError, match="a number above 0"):
        over([1990, 1991], step=step)


def test_documents_without_a_time_are_named_and_stay_in_the_other_figures(over):
    report = over([1990, 1991, 1992, "", "unknown"])
    assert (sum(periods(report).values()), report.total.documents) == (3, 5)
    assert "such as 'unknown': 2" in report.notices[0]


def test_a_rise_is_found_and_even_single_years_have_intervals(tmp_path, capsys):
    records = [
        record("It *fell. " * round(10 * 1.1**n) + "So it is. " * 200, str(n), year=str(1990 + n))
        for n in range(12)
    ]
    results = write_results(tmp_path / "a.jsonl", records)
    run("report", results, "--over", "year", "--step", "1", "-o", tmp_path / "a.html")
    assert "The rate rises by 9.5% every year (p = 0.001" in capsys.readouterr().out
    rows = read_rows(tmp_path / "a-tables" / "trend.csv")
    assert [rows[0][name] for name in ("period", "documents", "metaphors")] == ["1990", "1", "10"]
    assert all(float(r["low"]) < float(r["per_1000_words"]) < float(r["high"]) for r in rows)
    run("report", results, "-o", tmp_path / "a.html")
    assert not list((tmp_path / "a-tables").glob("trend*"))


def test_trends_by_group_and_by_source_add_up(tmp_path):
    report = make_report(
        write_results(tmp_path / "a.jsonl", SPEECHES), by="speaker", over="year", step=10
    )
    frames = report.data_frames()
    totals = {frames[name].metaphors.sum() for name in ("trend", "trend_sources")}
    assert totals == {report.total.metaphors}
    assert list(frames["trend"].query("group == 'Ann'").metaphors) == [8, 1]
    assert list(frames["trend_sources"].query("source == 'WAR'").metaphors) == [4, 0, 0, 0]
