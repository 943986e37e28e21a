"""Tables 15 to 18 of Kittask (2021), measured on our data and set beside her figures."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..methods import method_class
from ..pairs.finding import Pair
from ..pairs.method import DEFAULT
from ..storage.model_folder import ModelFolder
from ..storage.spreadsheets import read_table
from .pair_scores import COLUMNS, Scores, all_metaphor, markdown_table, measure_pairs

_TITLES = {
    "15": "The thesis's best visual recipes",
    "16": "WordNet best fit",
    "17": "Visual fusion with BERT",
    "18": "Visual fusion with skip-gram",
}
_HERS = {"precision": "Thesis P", "recall": "Thesis R", "f1": "Thesis F1"}


def thesis_tables(
    folder: ModelFolder, pairs: Sequence[Pair], labels: Sequence[bool], figures: Path
) -> str:
    lang = folder.meta["lang"]
    measured: dict[tuple[str, str], Scores] = {}
    in_use: list[object] = []  # Keeps the encoder loaded from one BERT variant to the next.

    def ours(method: str, variant: str) -> Scores:
        if (method, variant) not in measured:
            scorer = method_class(method)(folder, lang=lang, variant=variant)
            if "bert" in variant:
                in_use[:] = [scorer]
            measured[method, variant] = measure_pairs(scorer.score_pairs(pairs), labels)
        return measured[method, variant]

    tables: dict[str, dict[str, Scores]] = defaultdict(dict)
    for row in read_table(figures, ["table", "method", "variant"]):
        rows, method, variant = (
            tables[row.cells["table"]],
            row.cells["method"],
            row.cells["variant"],
        )
        rows.setdefault("All metaphor", all_metaphor(labels))
        rows.setdefault(f"`{DEFAULT}`", ours(method, DEFAULT))
        hers = {
            _HERS[key]: float(cell) for key in _HERS if (cell := row.cells.get(f"{lang}_{key}"))
        }
        rows[f"`{variant}`"] = ours(method, variant) | hers
    columns = COLUMNS | {name: name for name in _HERS.values()}
    return "\n".join(
        f"### Table {number}. {_TITLES[number]} ({lang}, {len(pairs):,} pairs)\n\n"
        + markdown_table(rows, columns)
        for number, rows in tables.items()
    )
