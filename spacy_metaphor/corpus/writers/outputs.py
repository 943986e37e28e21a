"""Writing annotated documents in the format that a file's extension names."""

import json
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...errors import MetaphorError
from ...storage.files import refuse_to_overwrite
from ...storage.spreadsheets import write_table
from ..annotation import Annotated
from .concordance import concordance_header, concordance_rows
from .conllu import as_conllu
from .doc_bin import write_doc_bin
from .highlighting import as_page

Results = Iterable[Annotated]

# JSON allows these unescaped, but `str.splitlines` and some editors end a line at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


class Columns(NamedTuple):
    meta: Sequence[str]
    details: Sequence[str]


def _write_concordance(path: Path, results: Results, columns: Columns) -> None:
    rows = (row for result in results for row in concordance_rows(result.record, *columns))
    write_table(path, concordance_header(*columns), rows)


def _write_json_lines(path: Path, results: Results, columns: Columns) -> None:
    lines = (json.dumps(result.record, ensure_ascii=False) for result in results)
    _write_text(
        path,
        (_LINE_BREAKS.sub(lambda mark: json.dumps(mark[0])[1:-1], line) + "\n" for line in lines),
    )


def _write_page(path: Path, results: Results, columns: Columns) -> None:
    _write_text(path, as_page(result.record for result in results))


def _write_conllu(path: Path, results: Results, columns: Columns) -> None:
    _write_text(path, chain.from_iterable(map(as_conllu, results)))


def _write_doc_bin(path: Path, results: Results, columns: Columns) -> None:
    write_doc_bin(path, results)


def _write_text(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


_WRITERS: dict[str, Callable[[Path, Results, Columns], None]] = {
    ".csv": _write_concordance,
    ".xlsx": _write_concordance,
    ".jsonl": _write_json_lines,
    ".html": _write_page,
    ".conllu": _write_conllu,
    ".spacy": _write_doc_bin,
}


class Output:
    """A file to be written, and the hidden folder beside it that holds the unfinished work."""

    def __init__(self, path: Path, inputs: Sequence[Path]) -> None:
        self._type = path.suffix.lower()
        if self._type not in _WRITERS or path.is_dir():
            raise MetaphorError(f"--output must be a file that ends in {', '.join(_WRITERS)}.")
        refuse_to_overwrite(inputs, path)
        self.path = path
        self.work_folder = path.with_name(f".{path.name}.unfinished")
        self.needs_docs = self._type in (".conllu", ".spacy")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other runs from this output. The system frees the lock of a run that is killed."""
        from filelock import FileLock, Timeout

        self.work_folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.work_folder / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout as error:
            raise MetaphorError(
                f"Another run is writing {self.path}. Let it end, or choose another output."
            ) from error
        try:
            yield
            shutil.rmtree(self.work_folder, ignore_errors=True)
        finally:
            with suppress(OSError):  # Windows removes the file itself, on release.
                Path(lock.lock_file).unlink()
            lock.release()
            with suppress(OSError):  # It stays if it holds finished batches.
                self.work_folder.rmdir()

    def write(self, results: Results, columns: Columns) -> None:
        # In the work folder, a killed run's draft is cleared away by the next run.
        draft = self.work_folder / f"draft{self._type}"
        try:
            _WRITERS[self._type](draft, results, columns)
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)
