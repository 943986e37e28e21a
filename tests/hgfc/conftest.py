import shutil
from pathlib import Path

import pytest
from planted_corpus import DOMAINS, planted_docs, write_corpus


@pytest.fixture(scope="session")
def planted(tmp_path_factory, run_cli):
    """A folder with the planted corpus, `counts.npz`, `domains.tsv` and the built `model`."""
    folder = tmp_path_factory.mktemp("planted")
    corpus = write_corpus(folder / "corpus", planted_docs())
    (folder / "domains.tsv").write_text(DOMAINS)
    run_cli("hgfc", "count", corpus, "-o", folder / "counts.npz", "--processes", 1)
    options = ["-o", folder / "model", "--domains", folder / "domains.tsv"]
    for recipe in ([], ["--variant", "jensen-shannon", "--level", 1]):
        run_cli("hgfc", "build", folder / "counts.npz", *options, *recipe)
    run_cli("hgfc", "examples", corpus, "--model", folder / "model", "--processes", 1)
    return folder


@pytest.fixture
def stored(tmp_path):
    """A copy of the stored example of format 1, for a test to edit."""
    return shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "lexicon")
