"""MUNCH (Tong et al. 2024): VUA's metaphors, with the literal words that people put for them."""

from pathlib import Path
from typing import NamedTuple

from ...storage.spreadsheets import read_table


class Item(NamedTuple):
    sentence: str  # Its name in VUA, such as "a1e-fragment01-3".
    text: str
    start: int
    word: str
    substitutes: frozenset[str]  # In lower case, inflected.
    novelty: float

    @property
    def document(self) -> str:
        return self.sentence.rpartition("-")[0]


def read_munch(data: Path) -> list[Item]:
    """`data` is the folder that holds munch/."""
    items = []
    for row in read_table(data / "munch/for_generation.csv", ["s0", "sid", "human_ans", "novelty"]):
        before, _, rest = row.cells["s0"].partition("<b>")
        word, _, after = rest.partition("</b>")
        substitutes = frozenset(row.cells["human_ans"].lower().split())
        text, novelty = before + word + after, float(row.cells["novelty"])
        items.append(Item(row.cells["sid"], text, len(before), word, substitutes, novelty))
    return items
