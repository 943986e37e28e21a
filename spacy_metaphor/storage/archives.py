"""Reading a .zip or .tar archive as a folder."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import MetaphorError


@contextmanager
def opened_folder(source: Path) -> Iterator[Path]:
    """A folder as it is, or an archive unpacked for as long as the block lasts."""
    if not source.exists():
        raise MetaphorError(f"There is no folder or archive {source}.")
    if source.is_dir():
        yield source
        return
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, source.name)  # So that messages name the archive.
        folder.mkdir()
        try:
            if source.suffix.lower() == ".zip":
                with zipfile.ZipFile(source) as zipped:
                    zipped.extractall(folder)
            else:
                with tarfile.open(source) as tarred:
                    tarred.extractall(folder, filter="data")
        except (
            tarfile.TarError,
            zipfile.BadZipFile,
            zlib.error,
            lzma.LZMAError,
            EOFError,
            RuntimeError,
        ) as error:
            raise MetaphorError(
                f"{source} is not a folder, nor a whole .zip or .tar archive without a password. "
                "Unpack it yourself, and name the folder."
            ) from error
        inside = visible_entries(folder)
        yield inside[0] if len(inside) == 1 and inside[0].is_dir() else folder


def visible_entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))
