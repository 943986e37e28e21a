"""The experiment's tables and plot, beside the figures that the paper prints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..storage.files import written_whole
from ..storage.markdown import markdown_rows
from .measures import Outcomes, score_labels

# Wawer, Marciniak and Mykowiecka, tables 3 (final data) and 5: precision, recall and F1.
_PAPER = {"M": (0.78, 0.61, 0.68), "L": (0.94, 0.92, 0.93), "macro": (0.86, 0.77, 0.81)}
_PAPER_BY_CLASS: dict[str, dict[str, tuple[float, ...]]] = {
    "adjective": {"M": (0.727, 0.759, 0.743), "L": (0.998, 0.900, 0.946)},
    "participle": {"M": (0.833, 0.357, 0.500), "L": (0.841, 0.925, 0.881)},
    "noun": {"M": (0.692, 0.643, 0.667), "L": (0.955, 0.930, 0.942)},
    "gerund": {"L": (0.828, 0.923, 0.873)},
}
_PAPER_NAME = "Paper, on its own data"


@dataclass
class Run:
    """One training: its dev macro F1 by epoch and at its best, and its best model's test counts."""

    eta: float
    history: dict[int, float]
    dev_f1: float
    outcomes: Outcomes


def write_report(runs: Sequence[Run], transformer: Outcomes, note: str, folder: Path) -> str:
    chosen = max(runs, key=lambda run: run.dev_f1)
    systems = {f"BiLSTM-CRF, η = {chosen.eta:g}": chosen.outcomes, "Transformer": transformer}
    parts = [
        f"The paper's figures come from other data, so they compare only loosely. {note}".strip(),
        "### By η\n\n![Dev macro F1 by epoch](bilstm-crf.png)",
        _by_eta(runs),
        "### By label, on test\n\nThe epoch and η are those that did best on dev.",
        _by_label(systems),
        "### By part of speech, on test\n\nEach cell holds precision / recall / F1.",
        _by_word_class(systems),
        "### The BiLSTM-CRF's counts, on test",
        _counts(chosen.outcomes),
    ]
    report = "\n\n".join(parts) + "\n"
    with written_whole(folder / "report.md") as draft:
        draft.write_text(report, "utf-8")
    with written_whole(folder / "bilstm-crf.png") as draft:
        _plot(runs).savefig(draft, format="png", dpi=110)
    return report


def _by_eta(runs: Sequence[Run]) -> str:
    rows = []
    for run in runs:
        scores = score_labels(run.outcomes)
        shares = run.dev_f1, scores["macro"]["f1"], scores["M"]["f1"]
        epoch = max(run.history, key=run.history.__getitem__)
        rows.append([f"{run.eta:g}", epoch, *(f"{share:.3f}" for share in shares)])
    return markdown_rows(
        ["η", "Best epoch", "Dev macro F1", "Test macro F1", "Test F1 of M"], rows
    ).rstrip()


def _by_label(systems: Mapping[str, Outcomes]) -> str:
    rows = [
        [system, label, *(f"{share:.3f}" for share in shares.values())]
        for system, outcomes in systems.items()
        for label, shares in score_labels(outcomes).items()
    ]
    rows += [[_PAPER_NAME, label, *map(str, shares)] for label, shares in _PAPER.items()]
    return markdown_rows(["System", "Label", "Precision", "Recall", "F1"], rows).rstrip()


def _by_word_class(systems: Mapping[str, Outcomes]) -> str:
    counted = next(iter(systems.values()))
    rows = []
    for kind in _word_classes(counted):
        for label in "ML":
            words = sum(counted[kind, label, guess] for guess in "MLO")
            ours = [score_labels(outcomes, kind)[label].values() for outcomes in systems.values()]
            paper = _PAPER_BY_CLASS.get(kind, {}).get(label, ())
            cells = [" / ".join(f"{share:.2f}" for share in shares) for shares in (*ours, paper)]
            rows.append([kind, label, words, *(cell or "-" for cell in cells)])
    return markdown_rows(["Part of speech", "Label", "Words", *systems, _PAPER_NAME], rows).rstrip()


def _counts(outcomes: Outcomes) -> str:
    kinds = _word_classes(outcomes)
    rows = []
    for truth in "ML":
        for guess in "MLO":
            counts = [outcomes[kind, truth, guess] for kind in kinds]
            rows.append([truth, guess, *counts, sum(counts)])
    return markdown_rows(["Gold", "Predicted", *kinds, "all"], rows).rstrip()


def _word_classes(outcomes: Outcomes) -> list[str]:
    found = {kind for kind, _, _ in outcomes}
    return [kind for kind in (*_PAPER_BY_CLASS, "other") if kind in found]


def _plot(runs: Sequence[Run]) -> Figure:
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for run in runs:
        # The untrained model's score would flatten the rest.
        trained = {epoch: score for epoch, score in run.history.items() if epoch}
        axes.plot(list(trained), list(trained.values()), marker=".", label=f"η = {run.eta:g}")
    axes.set(xlabel="Epoch", ylabel="Macro F1 over M and L, dev")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    return figure
