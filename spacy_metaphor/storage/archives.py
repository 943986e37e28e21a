"""Reading a .zip or .tar archive as a folder."""

import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory, gettempdir

from ..errors import MetaphorError
from ..languages import profile
from .files import UNPACKING_ERRORS

MOST_FILES = 500_000
DEEPEST_FOLDER = 50
# Text shrinks to a third, and annotated XML to a thirtieth. Small archives may swell as they like.
MOST_SWELLING = 200
HARMLESS_BYTES = 50_000_000
LARGEST_UNPACKED = 50_000_000_000
# A password is a RuntimeError, as is an unknown method of compression.
ZIP_ERRORS = (zipfile.BadZipFile, RuntimeError, *UNPACKING_ERRORS)
# Windows writes a zip's names in the old DOS code page that goes with its own.
_DOS_CODE_PAGES = {"cp1250": "cp852", "cp1257": "cp775"}


@contextmanager
def opened_folder(source: Path, lang: str = "en") -> Iterator[Path]:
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
                _unzip(source, folder, lang)
            else:
                with tarfile.open(source) as tarred:
                    check_swelling(source, [member.size for member in tarred])
                    tarred.extractall(folder, filter="data")
        except (tarfile.TarError, *ZIP_ERRORS) as error:
            raise MetaphorError(
                f"{source} is not a folder, nor a whole .zip or .tar archive without a password. "
                "Unpack it yourself, and name the folder."
            ) from error
        except OSError as error:
            raise MetaphorError(
                f"{source} cannot be unpacked in {gettempdir()} ({error}). Unpack it yourself, "
                "or set TMPDIR to a folder with more room."
            ) from error
        inside = visible_entries(folder)
        yield inside[0] if len(inside) == 1 and inside[0].is_dir() else folder


def visible_entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))


def check_swelling(source: Path, sizes: Sequence[int]) -> None:
    """By the sizes that an archive states, which Python's readers hold it to."""
    limit = min(max(HARMLESS_BYTES, MOST_SWELLING * source.stat().st_size), LARGEST_UNPACKED)
    if sum(sizes) > limit or len(sizes) > MOST_FILES:
        raise MetaphorError(
            f"{source} would unpack to {sum(sizes):,} bytes in {len(sizes):,} files. The limits "
            f"for it are {limit:,} and {MOST_FILES:,}. If you trust it, unpack it yourself."
        )


def _unzip(source: Path, folder: Path, lang: str) -> None:
    try:
        zipped = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        code_page = _DOS_CODE_PAGES.get(profile(lang).code_page, "cp850")
        zipped = zipfile.ZipFile(source, metadata_encoding=code_page)
    with zipped:
        check_swelling(source, [member.file_size for member in zipped.filelist])
        for member in zipped.filelist:
            member.filename = member.filename.replace("\\", "/")
            name = PureWindowsPath(member.filename)
            if name.anchor or ".." in name.parts or len(name.parts) > DEEPEST_FOLDER:
                raise MetaphorError(
                    f"{source} holds {member.filename[:200]!r}, which leads outside it or over "
                    f"{DEEPEST_FOLDER} folders deep. Pack it again."
                )
            if (folder / member.filename).is_file():
                raise MetaphorError(f"{source} holds {member.filename!r} twice. Pack it again.")
            if name.parts:
                zipped.extract(member, folder)
