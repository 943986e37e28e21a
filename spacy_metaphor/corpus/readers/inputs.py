"""Finding the files that a user's paths stand for, in folders and archives."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...errors import MetaphorError
from ...storage.archives import opened_folder
from ...storage.decoding import STANDARD_INPUT, Notify, file_type
from ...storage.files import find_files
from .documents import Reading
from .formats import ARCHIVE, READERS
from .metadata import is_folder_sheet, sheets_beside

SURROGATE = re.compile("[\ud800-\udfff]")
_NAMED_SKIPS = 3


class Source(NamedTuple):
    path: Path
    shown: Path  # As the user knows it: a file from an archive is inside that.

    def reading(self, reading: Reading) -> Reading:
        """One whose messages name the file as the user knows it."""
        if self.path == self.shown:
            return reading
        real, shown = str(self.path), str(self.shown)
        return replace(
            reading,
            on_error=lambda error: reading.on_error(MetaphorError(str(error).replace(real, shown))),
            notify=lambda notice: reading.notify(notice.replace(real, shown)),
        )


def find_inputs(paths: Sequence[Path], notify: Notify) -> list[Path]:
    """The files named, and the readable files in the folders named, each once."""
    files: list[Path] = []
    for path in paths:
        is_folder = path != STANDARD_INPUT and path.is_dir()
        files += _readable_files(path, path, notify) if is_folder else [path]
    return list({file.resolve(): file for file in files}.values())


def _readable_files(folder: Path, shown: Path, notify: Notify) -> list[Path]:
    files: list[Path] = []
    others: list[Path] = []
    for file in find_files([folder], "*") if any(folder.iterdir()) or folder == shown else []:
        # Office keeps a lock file named "~$..." beside an open one.
        is_hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        if is_hidden or file.is_dir():
            continue
        if not _is_archive(file):
            (files if file_type(file) in READERS else others).append(file)
        elif file.with_suffix("").is_dir():
            notify(f"{file.name} in {shown} is passed over, as it is there unpacked too.")
        else:
            files.append(file)
    if others:
        notify(
            f"Files of other types passed over in {shown}: {len(others)}, "
            f"such as {', '.join(file.name for file in others[:_NAMED_SKIPS])}."
        )
    return files


def _is_archive(path: Path) -> bool:
    return path.suffix.lower() == ARCHIVE


def unpack(files: Sequence[Path], reading: Reading, stack: ExitStack) -> list[Source]:
    """Each archive gives way to its files, which last as long as the stack."""
    sources = []
    for file in files:
        if not _is_archive(file):
            sources.append(Source(file, file))
            continue
        try:
            folder = stack.enter_context(opened_folder(file, reading.lang))
        except MetaphorError as error:
            reading.on_error(error)
            continue
        for path in _readable_files(folder, file, reading.notify):
            shown = file / path.relative_to(folder)
            if _is_archive(path):
                reading.on_error(MetaphorError(f"{shown} is an archive in an archive. Unpack it."))
            else:
                sources.append(Source(path, shown))
    return sources


def part_sheets(
    sources: Sequence[Source], given: Path | None
) -> tuple[list[Source], list[tuple[Source, list[int]]]]:
    """The texts, and each sheet with the numbers of the texts that it is about."""
    beside = [sheets_beside(source.path) for source in sources]
    taken = {sheet.resolve() for sheets in (*beside, [given] if given else []) for sheet in sheets}
    texts: list[Source] = []
    sheets, in_folders = [], []
    for source, own in zip(sources, beside, strict=True):
        if is_folder_sheet(source.path) and len(sources) > 1:
            in_folders.append(source)
        elif source.path.resolve() not in taken:
            if own:
                sheet = Source(own[0], source.shown.with_name(own[0].name))
                sheets.append((sheet, [len(texts)]))
            texts.append(source)
    if given:
        return texts, [*sheets, (Source(given, given), list(range(len(texts))))]
    # A deeper sheet comes later, and so has the last word.
    for sheet in sorted(in_folders, key=lambda sheet: len(sheet.shown.parts)):
        folder = sheet.shown.absolute().parent
        about = [at for at, text in enumerate(texts) if folder in text.shown.absolute().parents]
        sheets.append((sheet, about or list(range(len(texts)))))
    return texts, sheets


def short_names(sources: Sequence[Source]) -> list[str]:
    """Each file's path from the deepest folder that holds them all."""
    files = [source.shown for source in sources]
    top = os.path.commonpath([os.path.normpath(file.absolute().parent) for file in files] or [""])
    names = (
        "stdin" if file == STANDARD_INPUT else Path(os.path.relpath(file, top)).as_posix()
        for file in files
    )
    # Old archives hold file names that are not UTF-8.
    return [SURROGATE.sub("\ufffd", name) for name in names]
