"""From results to a sample, and from answers to agreement and a fine-tuned model."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from made_up_results import MODEL, record, run, write_results
from openpyxl import load_workbook
from spacy.cli.train import train

from spacy_metaphor.analysis.review.agreement import cohen_kappa, fleiss_kappa
from spacy_metaphor.analysis.review.sample import draw_sample
from spacy_metaphor.corpus.records import make_record
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.gold.doc_files import read_docs

RECORDS = [
    record(f"Prices *soared as hope died {n}. A *well-oiled door {n}.", str(n)) for n in range(5)
]


@pytest.fixture
def folder(tmp_path):
    results = write_results(tmp_path / "results.jsonl", RECORDS)
    run("review", "export", results, "--output", tmp_path / "sample")
    return tmp_path / "sample"


def answer(folder, name, decide):
    with (folder / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"metaphor": decide(row)} for row in csv.DictReader(file)]
    path = folder.parent / f"{name}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in reversed(rows))])
    return path


def marking(*words):
    return lambda row: "yes" if row["word"] in words else "no"


def imported(folder, *arguments):
    run("review", "import", folder, *arguments, "--output", folder.parent / "gold")
    return json.loads((folder.parent / "gold" / "agreement.json").read_text("utf-8"))


def test_kappas():
    from sklearn.metrics import cohen_kappa_score

    generator = np.random.default_rng(0)
    votes = generator.random((200, 1)) + generator.random((200, 2)) > [1.2, 1.4]
    assert cohen_kappa(votes) == pytest.approx(cohen_kappa_score(*votes.T))
    # Observed agreement is (1 + 1/3 + 1 + 1) / 4, and 5 answers in 12 are yes.
    votes = np.array([[1, 1, 1], [1, 1, 0], [0, 0, 0], [0, 0, 0]], dtype=bool)
    assert fleiss_kappa(votes) == pytest.approx((5 / 6 - 74 / 144) / (1 - 74 / 144))
    assert cohen_kappa(votes[2:, :2]) is fleiss_kappa(votes[2:]) is None


def test_a_sample_follows_its_seed_and_can_grow():
    def ids(size, seed):
        return list(draw_sample(RECORDS, size, seed).sentences)

    assert ids(3, seed=1) == ids(6, seed=1)[:3] != ids(3, seed=2)


def test_sentences_without_flags_are_drawn_as_often():
    sample = draw_sample([record("Prices *soared. Prices rose. " * 500)], 200, seed=0)
    assert 80 < sum("rose" in sentence.text for sentence in sample.sentences.values()) < 120


def test_text_without_punctuation_is_cut_up():
    sample = draw_sample([record("word " * 250)], 10, seed=0)
    assert sorted(len(sentence.words) for sentence in sample.sentences.values()) == [50, 100, 100]


def test_a_sample_is_from_one_model():
    with pytest.raises(MetaphorError, match="Review them apart"):
        draw_sample([*RECORDS, record("Word", model=MODEL | {"threshold": 0.9})], 5, seed=0)


def test_text_in_the_workbook_is_never_a_formula(tmp_path):
    results = write_results(tmp_path / "results.jsonl", [record("=SUM(A1) *fell", "=1+1")])
    run("review", "export", results, "--output", tmp_path / "sample")
    row = load_workbook(tmp_path / "sample" / "review.xlsx").active[2]
    assert [cell.data_type for cell in row if str(cell.value).startswith("=")] == ["s", "s"]


def test_a_blind_sample_shows_no_flags(tmp_path):
    results = write_results(tmp_path / "results.jsonl", RECORDS)
    run("review", "export", results, "--output", tmp_path / "blind", "--blind")
    for name, sign in [("*.csv", "yes"), ("*tasks.json", "labels"), ("*.tsv", "metaphor")]:
        assert sign not in next((tmp_path / "blind").glob(name)).read_text("utf-8")


@pytest.mark.parametrize("name", ["review.xlsx", "label-studio-tasks.json", "inception.tsv", "."])
def test_files_that_nobody_reviewed_agree_with_nothing(folder, name):
    with pytest.raises(MetaphorError, match="Nothing has been reviewed"):
        imported(folder, folder / name)


def test_scores_against_each_annotator_and_the_majority(folder):
    summary = imported(
        folder,
        answer(folder, "a", marking("soared", "died")),
        answer(folder, "b", marking("soared", "died", "hope")),
        answer(folder, "c", marking("soared", "well-oiled")),
    )
    scores = [*summary["annotators"].values(), summary["majority"]]
    expected = [(0.5, 0.5), (0.5, pytest.approx(1 / 3)), (1, 1), (0.5, 0.5)]
    assert [(score["precision"], score["recall"]) for score in scores] == expected
    assert summary["cohen"][0] == {
        "annotators": ["a", "b"],
        "words": 30,
        "kappa": pytest.approx(2 / 3),
    }
    assert summary["fleiss"]["kappa"] == pytest.approx(23 / 77)


def test_checking_only_flagged_words_gives_no_recall(folder, capsys):
    path = answer(folder, "a", lambda row: "yes" if row["model"] == "yes" else "")
    scores = imported(folder, path)["annotators"]["a"]
    assert (scores["words"], scores["precision"], scores["recall"]) == (10, 1, None)
    assert "without an answer in sentences that were begun: 20" in capsys.readouterr().out


def test_gold_has_the_majority_and_leaves_ties_unlabelled(folder):
    first = answer(folder, "a", marking("died", "well-oiled"))
    second = answer(folder, "b", marking("died", "well-oiled", "hope"))
    assert imported(folder, first, second)["ties"] == 5
    train_docs, dev_docs = (
        list(read_docs(spacy.blank("en").vocab, [folder.parent / "gold" / f"{name}.spacy"]))
        for name in ("train", "dev")
    )
    assert (len(train_docs), len(dev_docs)) == (8, 2)
    labels = {(token.text, token._.metaphoricity) for doc in train_docs for token in doc}
    expected = {"Prices": 0, "soared": 0, "died": 1, "well": 1, "door": 0}
    assert {pair for pair in labels if pair[1] is not None} == set(expected.items())


def test_nothing_that_may_hold_corrections_is_overwritten(folder, tmp_path):
    path = answer(folder, "a", marking("died"))
    imported(folder, path, "--compare", tmp_path / "all.csv")
    assert "by a" in (tmp_path / "all.csv").read_text("utf-8")
    (folder / "train.spacy").write_text("Somebody's work")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    for arguments in (
        ["export", tmp_path / "results.jsonl", "--output", folder],
        ["import", folder, path, "--compare", path],
        ["import", folder, path, "--output", folder],
    ):
        with pytest.raises(MetaphorError, match="Give a new"):
            run("review", *arguments)
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.*")} == before


def test_an_edited_sample_is_noticed(folder):
    path = folder / "sample.json"
    path.write_text(path.read_text("utf-8").replace("Prices", "All prices"), "utf-8")
    with pytest.raises(MetaphorError, match="edited in the sample"):
        imported(folder, answer(folder, "a", marking("died")))


def test_a_later_format_asks_for_an_upgrade(folder):
    (folder / "sample.json").write_text('{"format": 3}')
    with pytest.raises(MetaphorError, match="Upgrade"):
        imported(folder, folder / "review.csv")


def test_fine_tuning_learns_a_correction_and_keeps_the_rest(nlp, tmp_path):
    texts = [
        f"The economy {verb} in {year}." for verb in ("grew", "fell") for year in range(1990, 1996)
    ]
    records = [make_record(doc, doc.text, {}, MODEL) for doc in nlp.pipe(texts)]
    folder = tmp_path / "sample"
    run("review", "export", write_results(tmp_path / "a.jsonl", records), "--output", folder)
    imported(folder, answer(folder, "a", marking("fell")))
    paths = {f"paths.{name}": str(tmp_path / "gold" / f"{name}.spacy") for name in ("train", "dev")}
    train(Path(__file__).parents[2] / "configs" / "finetune.cfg", tmp_path / "run", overrides=paths)
    run("export", tmp_path / "run" / "model-last", tmp_path / "model")
    tuned = spacy.blank("en")
    tuned.add_pipe("metaphor", config={"model": str(tmp_path / "model")})

    # The export must keep what training changed, however little that is.
    trained = spacy.load(tmp_path / "run" / "model-last")
    old, new, exported = (model(texts[0])[2]._.metaphoricity for model in (nlp, trained, tuned))
    assert max(new, exported) < old - 0.002
    other = "Inflation devoured our savings, and the children ate their soup in the kitchen."
    for before, after in zip(nlp(other), tuned(other), strict=True):
        assert after._.metaphoricity == pytest.approx(before._.metaphoricity, abs=0.2)
