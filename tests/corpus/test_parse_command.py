import pytest

from spacy_metaphor.corpus.parsed import ParsedCorpus
from spacy_metaphor.errors import MetaphorError


@pytest.fixture
def parse(run_cli, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("spacy_metaphor.corpus.annotation.BATCH_CHARACTERS", 1)

    def run(*texts, pipeline="en_core_web_sm"):
        (tmp_path / "texts.csv").write_text("\n".join(["text", *(f'"{text}"' for text in texts)]))
        options = ["--pipeline", pipeline, "--output", tmp_path / "parsed", "--processes", 1]
        run_cli("parse", tmp_path / "texts.csv", *options)
        docs = ParsedCorpus.open(tmp_path / "parsed")
        return [[token.lemma_ for token in doc] for doc in docs], capsys.readouterr().err

    return run


def test_only_what_is_new_is_parsed(parse, tmp_path):
    assert parse("Prices\nrose", "Hopes sank")[0] == [["price", "rise"], ["hope", "sink"]]
    (tmp_path / "parsed/mine.spacy").write_text("not a shard")
    lemmas, message = parse("Hopes sank", "The dogs barked")
    assert lemmas == [["hope", "sink"], ["the", "dog", "bark"]]
    assert "newly parsed: 3." in message
    assert len(list(tmp_path.glob("parsed/shard-*"))) == 2
    assert (tmp_path / "parsed/mine.spacy").exists()


def test_a_pipeline_without_a_parser_is_refused(parse, tmp_path):
    with pytest.raises(SystemExit, match="does not give lemmas"):
        parse("Prices rose", pipeline="blank:en")
    with pytest.raises(MetaphorError, match="spacy-metaphor parse"):
        ParsedCorpus.open(tmp_path / "parsed")
