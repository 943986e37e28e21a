"""Drawing a sample by group, or from a selection."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...errors import MetaphorError
from ..index.columns import rank
from ..selection import Selection
from .sample import Sample, Stratum, draw_sample


def draw_from(selection: Selection, by: Sequence[str], size: int, seed: int) -> Sample:
    """From the sentences that hold a selected line, or a word that could have been one."""
    index, lines = selection.study.index, selection.study.lines
    documents = index.documents
    by = [documents.column(name, "group by") for name in by]
    groups = documents.groups(by)
    anchors = np.sort(np.concatenate([lines.flags.start[selection.matches], selection.unflagged]))
    if not len(anchors):
        raise MetaphorError("The filters leave no word to check.")

    def strata() -> Iterator[Stratum]:
        for code, start, end in zip(groups.codes, documents.starts, documents.ends, strict=True):
            own = anchors[rank(anchors, start) : rank(anchors, end)]
            yield Stratum(groups.names[code], (own - start).tolist())

    sample = draw_sample(index.records(), size, seed, strata())
    assert sample.design
    filters, description = selection.filters.given(), selection.describe()
    return replace(
        sample, design=replace(sample.design, by=by, filters=filters, selection=description)
    )
