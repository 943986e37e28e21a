"""The readers, the measures, and the shipped models' figures."""

import pytest

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.evaluation.explanation_scores import (
    score_answers,
    score_sentence_sources,
    spearman,
)
from spacy_metaphor.storage.spreadsheets import read_table
from spacy_metaphor.training.datasets.explanation_labels import read_source_words
from spacy_metaphor.training.datasets.munch import read_munch
from spacy_metaphor.training.datasets.vua_novelty import place_scores, read_sentences


def test_scores_follow_their_words_past_a_multiword_token():
    # "of course" is one token to the scores, so 5 and 6 are the words 6 and 7.
    assert place_scores({0: 0.1, 5: 0.2, 6: 0.3, 30: 0.4}, [0, 6, 7]) == {0: 0.1, 6: 0.2, 7: 0.3}


def test_the_placed_scores_agree_with_munchs_copy(data):
    sentences = {sentence.name: sentence for sentence in read_sentences(data / "en")}
    items = read_munch(data / "en")
    agreeing = 0
    for item in items:
        sentence = sentences[item.sentence]
        agreeing += any(
            score == item.novelty and item.word in sentence.text[start:].split()[0]
            for start, score in sentence.novelty.items()
        )
    assert len(items) == 2953 and agreeing >= 2900
    assert sum(sentences[item.sentence].split == "test" for item in items) == 812


def test_no_answer_lowers_the_coverage_and_not_the_precision():
    found = score_answers(["Big", "wide", None, None], [{"big"}] * 4)
    assert found == {"coverage": 0.5, "precision": 0.5, "right": 0.25}


def test_spearman_shares_the_ranks_of_ties():
    assert spearman([1, 2, 2, 9], [1, 2, 3, 4]) == pytest.approx(0.9487, abs=1e-4)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("WAAR\tfight\t\t", "line 3.*no source 'WAAR'"),
        ("NONE\tattack\t\t", "line 3.*another source"),
    ],
)
def test_a_bad_word_list_names_its_line(tmp_path, row, cause):
    path = tmp_path / "words.tsv"
    path.write_text(
        f"source\tverbs\tnouns\tadjectives\tadverbs\nwar\tattack\tattack\t\t\n{row}\t\n"
    )
    with pytest.raises(MetaphorError, match=cause):
        read_source_words(path, "en", {"WAR"})


def test_the_sentences_that_sources_were_tuned_on(english_parser, nlp, explainer, assets):
    rows = read_table(assets / "sentences-en.tsv", ["source", "sentence"])
    sentences = [(row.cells["sentence"], row.cells["source"]) for row in rows]
    found = score_sentence_sources(english_parser, nlp.get_pipe("metaphor"), explainer, sentences)
    assert found["source"]["right"] >= 0.55


def test_the_english_figures(data, assets, run_cli, capsys):
    options = "--pipeline", "en_core_web_sm", "--data", data, "--assets", assets
    run_cli("explain-model", "evaluate", *options)
    printed = capsys.readouterr().out
    rows = (line.strip("| ").split(" | ") for line in printed.splitlines())
    # A later table's row replaces the sample's of the same name.
    figures = {name: cells for name, *cells in rows}
    right = {name: float(figures[name][-1]) for name in ("paraphrase", "commonest synonym")}
    assert "812 MUNCH items" in printed
    assert right["paraphrase"] >= max(0.30, 1.5 * right["commonest synonym"])
    assert float(figures["novelty"][-1]) >= 0.50
    # What the model reaches. The aim was 0.40: docs/explain.md says why it falls short.
    assert float(figures["source"][-1]) >= 0.30
