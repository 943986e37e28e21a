"""A study's folder. Every path that the app reads comes from here, and lies inside it."""

import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from werkzeug.security import safe_join

from ..analysis.corrections.format import FILE_NAME
from ..corpus.records import read_records
from ..errors import MetaphorError
from ..storage.files import written_whole

TABLE_TYPES = (".csv", ".tsv", ".xlsx")


class StudyFolder:
    def __init__(self, root: Path) -> None:
        if root.exists() and not root.is_dir():
            raise MetaphorError(
                f"{root} is a file. Give a folder for the study, and drop the file into the app."
            )
        root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()

    def path(self, *parts: str | int | Path) -> Path:
        path = self.root.joinpath(*map(str, parts))
        if not path.resolve().is_relative_to(self.root):
            raise MetaphorError(f"{path} leads outside the study. Put a copy in its place.")
        return path

    def files(self, *parts: str | int) -> list[Path]:
        """All below a folder."""
        found = (self.path(path) for path in sorted(self.path(*parts).rglob("*")))
        return [path for path in found if path.is_file()]

    def numbers(self, name: str) -> list[int]:
        """Of the numbered things in a folder."""
        stems = (path.stem for path in self.path(name).glob("*"))
        return sorted({int(stem) for stem in stems if stem.isdecimal()})

    @property
    def corrections(self) -> Path:
        return self.path(FILE_NAME)

    @property
    def domain_table(self) -> Path | None:
        paths = (self.path(f"domains{suffix}") for suffix in TABLE_TYPES)
        return next(filter(Path.is_file, paths), None)

    def results(self) -> list[Path]:
        """Those of the imports, and any that `annotate` wrote into the study."""
        loose = filter(holds_results, (self.path(path.name) for path in self.root.glob("*.jsonl")))
        imported = (
            self.path("results", path.name) for path in self.path("results").glob("*.jsonl")
        )
        return [*sorted(loose), *sorted(imported, key=lambda path: (len(path.name), path.name))]

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for the length of a request."""
        with TemporaryDirectory(prefix=".scratch-", dir=self.root) as name:
            yield Path(name)

    def shorten(self, message: str) -> str:
        """With files under the names that the user gave them."""
        own = rf"{re.escape(str(self.root))}[/\\]((\.scratch-\w+|texts[/\\]\d+)[/\\])?"
        return re.sub(own, "", message)


def holds_results(path: Path) -> bool:
    with suppress(MetaphorError), closing(read_records([path])) as records:  # type: ignore[type-var]
        return next(records, None) is not None
    return False


def receive(stream: IO[bytes], folder: Path, name: str) -> Path:
    """Save an uploaded file under its own name, which may have folders in it."""
    joined = safe_join(str(folder), name) if "\0" not in name else None
    if joined is None or Path(joined).is_dir():
        raise MetaphorError(f"A file cannot be named {name!r}. Rename it.")
    with written_whole(Path(joined)) as draft, draft.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return Path(joined)
