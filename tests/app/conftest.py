import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "analysis"))

from browser import chromium, page
from made_up_results import SPEECHES, write_results

__all__ = ["chromium", "page"]


@pytest.fixture
def study(tmp_path):
    """A study's folder, with results in it."""
    (tmp_path / "study" / "results").mkdir(parents=True)
    write_results(tmp_path / "study" / "results" / "1.jsonl", SPEECHES)
    return tmp_path / "study"
