import json

import numpy as np
import pytest
import spacy
from hypothesis import assume, given
from hypothesis import strategies as st

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.pairs.calibration import best_decision_point

METAPHORS = ["devour book", "kill idea", "swallow pride", "attack argument", "absorb cost"]
LITERALS = ["devour meat", "kill rat", "swallow pill", "attack village", "absorb water"]


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=2))
def test_no_other_cut_is_more_accurate(seeds):
    measures, labels = map(np.array, zip(*seeds, strict=True))
    assume(len(set(measures)) > 1 and len(set(labels)) > 1)
    scores = best_decision_point(measures.astype(float), labels).scores(measures)
    best = max(((measures > cut) == labels).sum() for cut in range(min(measures), max(measures)))
    assert ((scores >= 0.5) == labels).sum() == best


def calibrate(run_cli, tmp_path, metaphors, literals, *options):
    rows = [f"{phrase},M" for phrase in metaphors] + [f"{phrase},L" for phrase in literals]
    (tmp_path / "seeds.csv").write_text("\n".join(rows))
    arguments = ["--pipeline", "en_core_web_sm", "--output", tmp_path / "model", *options]
    run_cli("calibrate", tmp_path / "seeds.csv", *arguments)


def flags(phrases, **config):
    detector = spacy.blank("en").add_pipe("metaphor", config=config)
    return [score >= 0.5 for score in detector.score_pairs(phrase.split() for phrase in phrases)]


@pytest.mark.parametrize("method", ["wordnet", "visual"])
def test_seeds_move_the_threshold(run_cli, tmp_path, method):
    shipped = spacy.blank("en").add_pipe("metaphor", config={"method": method})
    ranked = sorted(METAPHORS + LITERALS, key=lambda text: shipped.score_pairs([text.split()]))
    calibrate(run_cli, tmp_path, ranked[-1:], ranked[:-1], "--method", method)
    assert sum(flags(ranked, method=method)) > 1
    assert flags(ranked, method=method, model=str(tmp_path / "model")) == [False] * 9 + [True]


def test_another_encoder_needs_its_own_thresholds(run_cli, tmp_path, tiny_encoder):
    calibrate(
        run_cli, tmp_path, METAPHORS, LITERALS, "--variant", "bert", "--encoder", tiny_encoder
    )
    model = str(tmp_path / "model")
    assert json.loads((tmp_path / "model/meta.json").read_text())["encoder"] == str(tiny_encoder)
    assert len(set(flags(METAPHORS + LITERALS, method="wordnet", variant="bert", model=model))) == 2
    with pytest.raises(MetaphorError, match="spacy-metaphor calibrate"):
        flags([], method="visual", variant="bert-late-wordcos", model=model)


def test_useless_seeds_and_a_used_folder_are_refused(run_cli, tmp_path):
    with pytest.raises(SystemExit, match="5 metaphorical and 0 literal"):
        calibrate(run_cli, tmp_path, METAPHORS, ["zzyzx qqq"])
    (tmp_path / "model").mkdir()
    (tmp_path / "model/thesis.txt").write_text("mine")
    with pytest.raises(SystemExit, match="holds other files"):
        calibrate(run_cli, tmp_path, METAPHORS, LITERALS)
