"""Parsing, and HGFC's counting, on a cluster that loses a worker in each."""

from spacy_metaphor.corpus import annotation, parsed, parsing
from spacy_metaphor.corpus.parsed import ParsedCorpus
from spacy_metaphor.hgfc.counts import Counts
from spacy_metaphor.training.pair_models import hgfc_jobs

ROWS = 300


def test_parsing_and_counting_survive_a_lost_worker(cluster, run_cli, tmp_path, monkeypatch):
    monkeypatch.setattr(annotation, "BATCH_CHARACTERS", 600)
    rows = "".join(f"The fire destroyed {number + 2} houses.\n" for number in range(ROWS))
    (tmp_path / "corpus.csv").write_text(f"text\n{rows}")

    def parse(name, *options):
        inputs = [tmp_path / "corpus.csv", "--pipeline", "en_core_web_sm"]
        run_cli("parse", *inputs, "-o", tmp_path / name, *options)
        return [doc.to_json() for doc in ParsedCorpus.open(tmp_path / name)]

    def count(name, *options):
        run_cli("hgfc", "count", tmp_path / name, "-o", tmp_path / "counts.npz", *options)
        counts = Counts.from_bytes((tmp_path / "counts.npz").read_bytes(), name)
        return counts.nouns, counts.words, counts.table.toarray().tolist()

    docs, counts = parse("here", "--processes", 1), count("here", "--processes", 1)
    assert counts == (["fire", "house"], ["destroy"], [[ROWS, 0, 0, 0], [0, ROWS, 0, 0]])

    # From here on, nothing may be parsed or counted in this process.
    monkeypatch.setattr(parsing, "threadpool_limits", None)
    monkeypatch.setattr(hgfc_jobs, "read_shard", None)
    monkeypatch.setattr(
        parsed, "written_whole", cluster.killing_at_third_call(parsed.written_whole)
    )
    assert parse("there", "--scheduler", cluster.address) == docs
    assert cluster.workers_left() == 1

    cluster.replace_worker()
    add_up, pass_on = hgfc_jobs.add_up, cluster.killing_at_third_call(lambda part: part)
    monkeypatch.setattr(hgfc_jobs, "add_up", lambda parts, lang: add_up(map(pass_on, parts), lang))
    assert count("there", "--scheduler", cluster.address) == counts
    assert cluster.workers_left() == 1
