"""A study folder's contents in memory, read again whenever its files change."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import IO, Any, TypeVar

import numpy as np

from ..analysis.concordance import line_columns
from ..analysis.corrections.format import Correction, correction_at, read_file, write_file
from ..analysis.corrections.sheets import read_corrections
from ..analysis.index.reading import ROLES, Index, read_index
from ..analysis.lines import overlapping
from ..analysis.report import Report
from ..analysis.selection import Filters
from ..analysis.study import Study
from ..errors import MetaphorError
from .folder import TABLE_TYPES, StudyFolder, receive
from .imports import Importer
from .samples import Samples

Made = TypeVar("Made")


class Workspace:
    def __init__(self, folder: StudyFolder) -> None:
        self.folder = folder
        self.importer = Importer(folder)
        self.samples = Samples(folder)
        # One request at a time counts or corrects, which also bounds the memory.
        self.lock = RLock()
        self._kept: dict[str, tuple[Hashable, Any]] = {}

    def index(self) -> Index:
        if not (paths := self.folder.results()):
            raise MetaphorError("The study has no texts yet. Add some under Files.")
        return self._keep("index", _stamp(paths), lambda: read_index(paths, mixed=True))

    def study(self) -> Study:
        index, folder = self.index(), self.folder
        own = [folder.corrections, folder.domain_table, *folder.files("samples")]
        return self._keep(
            "study",
            _stamp(own),
            lambda: Study(index, self._stored(), folder.domain_table, self.samples.findings()),
        )

    def report(self, filters: Filters, by: tuple[str, ...], over: str, step: str) -> Report:
        study, options = self.study(), (filters, by, over, step)
        return self._keep("report", options, lambda: Report(study, *options))

    def correct(
        self,
        document: int,
        start: int,
        end: int,
        word: str,
        metaphor: bool | None,
        domains: dict[str, str],
    ) -> None:
        """None takes the word's correction back. A domain that is not given stays as it is."""
        study = self.study()
        if not 0 <= document < len(study.index.documents):
            raise MetaphorError("There is no such document. Reload the page.")
        new = correction_at(study.index, document, start, end, bool(metaphor))
        if new.word != word:
            raise MetaphorError("The results have changed. Reload the page.")
        first = int(study.index.documents.starts[document]) + start
        rows = overlapping(study.lines.flags, first, first + end - start)
        line = line_columns(study, np.arange(rows.start, rows.stop))
        seen = {name: line[name][0] for name in ("lemma", "pos", *ROLES) if any(line[name][:1])}
        new, kept = replace(new, seen=seen), list(study.unplaced)
        for at, earlier in study.corrections.items():
            if at < first + end - start and first < at + len(earlier.word):
                new = replace(new, source=earlier.source, target=earlier.target, seen=earlier.seen)
            else:
                kept.append(earlier)
        self._store([*kept, *([] if metaphor is None else [replace(new, **domains)])])  # type: ignore[arg-type]

    def load_corrections(self, name: str, stream: IO[bytes]) -> int:
        """From an edited concordance. Gives how many it had."""
        study = self.study()
        with self.folder.scratch() as scratch:
            new = read_corrections(receive(stream, scratch, name), study.index)
        self._store(Study(study.index, [*study.all_corrections, *new]).all_corrections)
        return len(new)

    def load_domains(self, name: str, stream: IO[bytes]) -> None:
        """A table that cannot be read leaves the earlier one in force."""
        suffix = Path(name).suffix.lower()
        if suffix not in TABLE_TYPES:
            raise MetaphorError(f"{name} is not a table. Save it as {', '.join(TABLE_TYPES)}.")
        with self.folder.scratch() as scratch:
            table = receive(stream, scratch, name)
            Study(self.index(), domain_table=table)
            self.drop_domains()
            table.replace(self.folder.path(f"domains{suffix}"))

    def drop_domains(self) -> None:
        while table := self.folder.domain_table:
            table.replace(table.with_stem("domains-earlier"))

    def _stored(self) -> list[Correction]:
        return read_file(self.folder.corrections) if self.folder.corrections.exists() else []

    def _store(self, corrections: Iterable[Correction]) -> None:
        write_file(self.folder.corrections, corrections)
        self._forget("study")

    def _keep(self, name: str, key: Hashable, make: Callable[[], Made]) -> Made:
        if name not in self._kept or self._kept[name][0] != key:
            self._forget(name)
            self._kept[name] = key, make()
        made: Made = self._kept[name][1]
        return made

    def _forget(self, name: str) -> None:
        """And all that was made from it."""
        stages = ["index", "study", "report"]
        for stage in stages[stages.index(name) :]:
            self._kept.pop(stage, None)


def _stamp(paths: Iterable[Path | None]) -> Hashable:
    stats = ((path, path.stat()) for path in paths if path and path.exists())
    return tuple((path, stat.st_mtime_ns, stat.st_size) for path, stat in stats)
