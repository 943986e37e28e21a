import importlib
import pickle
import re
import shutil
import sys
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest
import spacy
import spacy_stanza
import torch
from spacy.tokens import DocBin
from stanza import DownloadMethod
from tiny_stanza import ROWS, train_stanza

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.factories import make_stanza_tokenizer
from spacy_metaphor.pairs.finding import find_pairs
from spacy_metaphor.stanza_host import TOKENIZER, load_stanza

TEXT = "Hinnatõus sõi säästud ära. Külm tuul puhus."
PAIRS = {
    ("ära sööma", "hinnatõus", "subject"),
    ("ära sööma", "sääst", "object"),
    ("külm", "tuul", "adjective"),
    ("puhuma", "tuul", "subject"),
}
VECTORS = "et/pretrain/tiny.pt"

pytestmark = pytest.mark.filterwarnings("ignore:Detected pickle protocol")


class Trap:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # A model this small only waits for the other threads.
    yield train_stanza(tmp_path_factory.mktemp("stanza"))
    torch.set_num_threads(threads)


@pytest.fixture
def copied_models(models, tmp_path):
    return shutil.copytree(models, tmp_path / "stanza")


@pytest.fixture(scope="module")
def host(models):
    nlp = load(models)
    nlp.add_pipe("metaphor")
    return nlp


def load(folder):
    return load_stanza("et", dir=folder, download_method=DownloadMethod.NONE)


def pairs(doc):
    return {pair[:3] for pair in find_pairs(doc, "et")}


def scores(doc):
    return [token._.metaphoricity for token in doc]


def test_neither_spacy_stanza_alone_nor_an_allow_list_loads_the_vectors(models):
    """Once this fails, the module is no longer needed."""
    options = {"dir": str(models), "download_method": "none"}
    with pytest.raises(pickle.UnpicklingError, match="Unsupported global"):
        spacy_stanza.load_pipeline("et", **options)
    allowed = [np.zeros(1).__reduce__()[0], np.ndarray, np.dtype, np.dtypes.Float32DType]
    with (
        torch.serialization.safe_globals(allowed),
        pytest.raises(pickle.UnpicklingError, match="Unsupported operand"),
    ):
        spacy_stanza.load_pipeline("et", **options)


def test_docs_have_lemmas_tags_and_a_ud_parse(host):
    doc = host(TEXT)
    assert [[t.text, t.lemma_, t.pos_, t.tag_, str(t.morph) or "_", t.dep_] for t in doc] == [
        [*row[:5], row[6]] for row in ROWS[0] + ROWS[2]
    ]
    assert [len(sentence) for sentence in doc.sents] == [5, 4]
    assert pairs(doc) == PAIRS


def test_pairs_are_found_across_line_breaks(host):
    assert pairs(host("\nHinnatõus sõi\nsäästud  ära.\n\nKülm tuul puhus.\n")) == PAIRS
    assert [pairs(doc) for doc in host.pipe(["", " \n"])] == [set(), set()]


def test_metaphor_scores_as_it_does_without_stanza(host):
    blank = spacy.blank("et")
    blank.add_pipe("metaphor")
    assert scores(host(TEXT)) == scores(blank(TEXT))
    assert host(TEXT)[1]._.is_metaphor


@pytest.mark.parametrize("layout", ["protocol 2", "protocol 3", "numpy 1", "by column"])
def test_vectors_are_read_exactly(host, copied_models, layout):
    pretrain = host.tokenizer.svecs
    vectors = np.random.default_rng(1).normal(size=pretrain.emb.shape).astype("float32")
    stored = np.asfortranarray(vectors) if layout == "by column" else vectors
    path = copied_models / VECTORS
    torch.save(
        {"vocab": pretrain.vocab.state_dict(), "emb": stored},
        path,
        pickle_protocol=2 if layout == "protocol 2" else 3,
        _use_new_zipfile_serialization=False,
    )
    if layout == "numpy 1":  # As the published files have it.
        path.write_bytes(path.read_bytes().replace(b"numpy._core.", b"numpy.core."))
    nlp = load(copied_models)
    assert np.array_equal(nlp.tokenizer.svecs.emb, vectors)
    assert np.array_equal(nlp("tuul")[0].vector, vectors[pretrain.vocab.unit2id("tuul")])


def test_safe_loading_stays_on(models, tmp_path):
    before = (torch.load, set(torch.serialization.get_safe_globals()))
    load(models)
    assert (torch.load, set(torch.serialization.get_safe_globals())) == before
    for refused in (Trap(tmp_path / "sprung"), np.zeros(1)):
        torch.save(refused, tmp_path / "other.pt")
        with pytest.raises(pickle.UnpicklingError):
            torch.load(tmp_path / "other.pt")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("file", [VECTORS, "et/pos/tiny.pt"])
def test_a_model_file_that_would_run_code_is_refused(copied_models, tmp_path, file, is_zipped):
    content = {"emb": Trap(tmp_path / "sprung")}
    torch.save(content, copied_models / file, _use_new_zipfile_serialization=is_zipped)
    with pytest.raises(MetaphorError, match=r"could run code.*stanza.download\('et'\)"):
        load(copied_models)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("length", [0, -100])
def test_vectors_that_were_cut_short_give_the_fix(copied_models, length):
    path = copied_models / VECTORS
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(MetaphorError, match="damaged"):
        load(copied_models)


def test_a_saved_pipeline_loads_and_parses_a_corpus(host, run_cli, tmp_path):
    host.to_disk(tmp_path / "saved")
    doc = spacy.load(tmp_path / "saved")(TEXT)
    assert (pairs(doc), scores(doc)) == (PAIRS, scores(host(TEXT)))

    (tmp_path / "text.txt").write_text(TEXT, "utf-8")
    options = ["--pipeline", tmp_path / "saved", "--processes", 1, "-o", tmp_path / "parsed"]
    run_cli("parse", tmp_path / "text.txt", *options)
    (shard,) = (tmp_path / "parsed").rglob("*.spacy")
    assert [pairs(doc) for doc in DocBin().from_disk(shard).get_docs(host.vocab)] == [PAIRS]


def test_spacy_finds_the_tokenizer_without_an_import():
    assert entry_points(group="spacy_tokenizers")[TOKENIZER].load() is make_stanza_tokenizer


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy_stanza.tokenizer", None)
    monkeypatch.delitem(sys.modules, "spacy_metaphor.stanza_host")
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[stanza\]"'):
        importlib.import_module("spacy_metaphor.stanza_host")


def test_the_manuals_example_runs(models, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/hosts.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(from spacy_metaphor.stanza_host .*?)```", page, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_metaphor.stanza_host.load_stanza", lambda lang: load(models))
    names = {}
    exec(example, names)
    assert pairs(names["doc"]) >= {("ära sööma", "hinnatõus", "subject")}
