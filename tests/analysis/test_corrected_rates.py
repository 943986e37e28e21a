"""Samples by group or from a selection, and the rates that their answers correct."""

import json
from pathlib import Path

import numpy as np
import pytest
from made_up_results import read_rows, record, run, write_results, write_rows

from spacy_metaphor.analysis import make_report, open_study
from spacy_metaphor.analysis.report import Report
from spacy_metaphor.analysis.review.answers import Answers
from spacy_metaphor.analysis.review.drawing import draw_from
from spacy_metaphor.analysis.review.findings import gather_findings
from spacy_metaphor.analysis.selection import Filters, Selection
from spacy_metaphor.analysis.study import Study
from spacy_metaphor.errors import MetaphorError

STORED = Path(__file__).parent / "format_2"
# The true metaphors are "soar" and "melt". The model is right on Ann, and errs both ways on Bo.
ANN = "Prices *soar high. " * 10
BO = "Debts *soar high. Debts *stay high. Debts *stay flat. Debts *stay same. Hopes melt away. " * 2
RECORDS = [
    record(text, f"{speaker}{number}", speaker=speaker)
    for speaker, text, documents in (("Ann", ANN, 9), ("Bo", BO, 3))
    for number in range(documents)
]


@pytest.fixture
def results(tmp_path):
    return write_results(tmp_path / "results.jsonl", RECORDS)


def reviewed(results, *options):
    folder = results.parent
    run("review", "export", results, "--output", folder / "sample", *options)
    rows = read_rows(folder / "sample" / "review.csv")
    answers = [row | {"metaphor": row["word"] in ("soar", "melt")} for row in rows]
    sheet = write_rows(folder / "anna.csv", answers)
    run("review", "import", folder / "sample", sheet, "--output", folder / "gold")
    return folder / "gold"


def test_a_sample_by_group_corrects_each_group_and_weighs_them_for_the_whole(results, capsys):
    gold = reviewed(results, "--by", "speaker", "--sentences", 60)
    assert "60 sentences" in capsys.readouterr().out
    report = make_report(results, by="speaker", review=gold)
    # 90 true metaphors in 270 words, 12 in 90, and so 102 in 360.
    found = [rate.corrected_per_1000_words for rate in (*report.rates, report.total)]
    assert found == pytest.approx([333.333, 133.333, 283.333])
    bo = report.rates[1]
    assert bo.corrected_low < 133 < bo.corrected_high
    assert bo.corrected_high / bo.corrected_low > bo.high / bo.low
    scores = json.loads((gold / "agreement.json").read_text())["majority"]
    assert (scores["precision"], scores["recall"]) == pytest.approx((96 / 114, 96 / 102))
    assert "60 sentences, drawn at random, equally by speaker" in report.methods


def test_a_sample_from_a_selection_corrects_only_that_selection(results):
    gold = reviewed(results, "--about", "debt")
    total = make_report(results, about="Debt", review=gold).total
    assert (total.per_100_mentions, total.corrected_per_100_mentions) == (100, 25)
    whole = make_report(results, review=gold)
    assert whole.total.corrected_per_1000_words is None
    assert "drawn only from the metaphors about “debt”" in whole.notices[0]


def test_missed_words_are_not_added_under_a_filter_that_they_cannot_answer(results):
    report = make_report(
        results, word=["soar", "stay"], review=reviewed(results, "--sentences", 120)
    )
    assert report.total.corrected_per_1000_words == pytest.approx(1000 * 96 / 360, abs=0.001)
    assert "do not add the metaphors that the model missed" in report.methods


def test_lines_that_were_checked_are_not_corrected_twice(results, tmp_path):
    gold = reviewed(results, "--sentences", 120)
    lines = make_report(results).data_frames()["concordance"].to_dict("records")
    wrong = [line | {"metaphor": "no"} for line in lines if line["word"] == "stay"]
    total = make_report(
        results, review=gold, corrections=write_rows(tmp_path / "a.csv", wrong)
    ).total
    assert (total.metaphors, total.corrected_per_1000_words) == (96, 283.333)


def test_a_small_sample_corrects_nothing(results):
    report = make_report(results, review=reviewed(results, "--sentences", 3))
    assert "10 are needed" in report.notices[0]
    assert "corrected_low" not in report.data_frames()["rates"]


def test_more_groups_than_sentences_are_refused(results, tmp_path):
    with pytest.raises(MetaphorError, match="more groups"):
        reviewed(results, "--by", "doc_id", "--sentences", 5)


def test_corrected_intervals_cover_the_true_rate(tmp_path):
    generator = np.random.default_rng(0)
    kinds = ["*soar", "*stay", "melt", "same"]
    texts = [generator.choice(kinds, (25, 4), p=[0.2, 0.1, 0.05, 0.65]) for _ in range(16)]
    records = [
        record(" ".join(f"So {' '.join(words)}." for words in text), str(number))
        for number, text in enumerate(texts)
    ]
    study = open_study(write_results(tmp_path / "a.jsonl", records))
    truth = 1000 * np.isin(texts, ["*soar", "melt"]).sum() / 2000
    everything = draw_from(Selection(study, Filters()), [], 400, seed=0)
    covered, widths = 0, []
    for _ in range(60):
        answers = Answers()
        for name in generator.choice(list(everything.sentences), 40):
            sentence = everything.sentences[name]
            for place in range(len(sentence.words)):
                answers.add(sentence, place, sentence.spelling(place) in ("soar", "melt"))
        findings = gather_findings(everything, {"anna": answers})
        total = Report(Study(study.index, reviews=[findings]), Filters()).total
        covered += total.corrected_low <= truth <= total.corrected_high
        widths.append(total.corrected_high - total.corrected_low)
    assert covered >= 55 and np.mean(widths) < 0.6 * truth


def test_a_stored_sample_by_group_and_its_findings_still_open(results, tmp_path):
    run("review", "import", STORED, STORED / "anna.csv", "--output", tmp_path / "gold")
    for review in (tmp_path / "gold", STORED.with_name("format_1")):
        total = make_report(results, where="speaker=Bo", review=review).total
        assert total.corrected_per_1000_words < total.per_1000_words
