"""One level of the hierarchy, as named clusters of nouns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from tqdm import tqdm

from ..errors import MetaphorError
from .factorization import SHRINKING, hierarchy
from .usage import Usage

FIRST_CLUSTERS = 800
GRAPH_NOUNS = 2_000
_NEIGHBOURS_OF_RARE_NOUNS = 5


class Level(NamedTuple):
    """The level with this number, from 1, or else the one whose clusters are nearest this size."""

    number: int | None
    size: int


@dataclass(frozen=True)
class Clusters:
    names: list[str]
    members: list[list[int]]  # Each cluster's nouns, the most central first.
    memberships: np.ndarray  # p(cluster | noun), for the nouns of the graph.

    @classmethod
    def of(cls, graph: np.ndarray, usage: Usage, level: Level, seed: int) -> Self:
        memberships = _memberships(graph, level, seed)
        labels = memberships.argmax(axis=1)
        # Of nouns that are about as central, the commoner makes the plainer name.
        ties = (graph * (labels[:, None] == labels)).sum(axis=1)
        centrality = ties * usage.pairs.sum(axis=1)[: len(graph)] ** 0.5
        # Two letters are more often a split prefix, such as "re", than a noun.
        centrality *= [1 if len(noun) > 2 else 0.1 for noun in usage.nouns[: len(graph)]]
        members: list[list[int]] = [[] for _ in memberships.T]
        for noun in np.argsort(-centrality, kind="stable").tolist():
            members[labels[noun]].append(noun)
        return cls([usage.nouns[nouns[0]].upper() for nouns in members], members, memberships)

    def with_rare_nouns(self, vectors: np.ndarray) -> "Clusters":
        """Each noun beyond the graph joins the likeliest cluster of its neighbours in it."""
        members = [list(nouns) for nouns in self.members]
        size = len(self.memberships)
        for noun in range(size, len(vectors)):
            likeness = vectors[:size] @ vectors[noun]
            nearest = np.argpartition(-likeness, _NEIGHBOURS_OF_RARE_NOUNS)
            nearest = nearest[:_NEIGHBOURS_OF_RARE_NOUNS]
            members[(likeness[nearest] ** 3 @ self.memberships[nearest]).argmax()].append(noun)
        return Clusters(self.names, members, self.memberships)

    def by_name(self) -> list[tuple[str, list[int]]]:
        return sorted(zip(self.names, self.members, strict=True))

    def indicator(self, nouns: int) -> sparse.csr_array:
        """Clusters by nouns, with 1 for a member."""
        rows = np.repeat(range(len(self.members)), list(map(len, self.members)))
        cells = (np.ones(len(rows)), (rows, np.concatenate(self.members)))
        return sparse.csr_array(cells, shape=(len(self.members), nouns))

    def holding(self, nouns: Sequence[int]) -> list[int]:
        return [place for place, own in enumerate(self.members) if not set(nouns).isdisjoint(own)]


def _memberships(graph: np.ndarray, level: Level, seed: int) -> np.ndarray:
    first = FIRST_CLUSTERS * len(graph) // GRAPH_NOUNS
    wanted = len(graph) / level.size
    levels: list[np.ndarray] = []
    expected = level.number or 1 + round(np.log(wanted / first) / np.log(SHRINKING))
    options = {"desc": "Factorizing", "unit": "level", "leave": False, "disable": None}
    # Updates of nothing keep the bar's clock running within a level.
    with tqdm(total=expected, miniters=0, **options) as bar:
        for memberships in hierarchy(graph, first, seed=seed, on_step=lambda: bar.update(0)):
            levels.append(memberships)
            bar.update()
            if len(levels) == level.number:
                return memberships
            if level.number is None and memberships.shape[1] <= wanted:
                return min(levels, key=lambda own: abs(np.log(own.shape[1] / wanted)))
    raise MetaphorError(f"The hierarchy has only {len(levels)} levels. Give a lower --level.")
