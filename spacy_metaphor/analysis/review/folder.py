"""The folder that goes out to annotators, and the files that come back from them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import MetaphorError
from ...storage.decoding import open_decoded
from ...storage.files import find_files, written_whole
from . import label_studio, spreadsheet, webanno
from .answers import ANSWER, Answers
from .sample import Sample

SAMPLE_FILE = "sample.json"
_CONFIG_FILE = "label-studio-config.xml"
_SUFFIXES = (".xlsx", ".csv", ".tsv", ".json")


def check_is_new(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise MetaphorError(
            f"{folder} is there already, and may hold corrections. Give a new name."
        )


def write_folder(sample: Sample, folder: Path, *, blind: bool) -> None:
    """Write the sample in every tool's format."""
    check_is_new(folder)
    for name in ("review.xlsx", "review.csv"):
        # The answers start empty, so that a row nobody read never agrees with the model.
        spreadsheet.write_sheet(sample, folder / name, {ANSWER: {}}, blind=blind)
    texts = {
        "label-studio-tasks.json": label_studio.format_tasks(sample, blind=blind),
        _CONFIG_FILE: label_studio.CONFIG.read_text("utf-8"),
        "inception.tsv": webanno.format_tsv(sample, blind=blind),
        SAMPLE_FILE: sample.to_json(),
    }
    for name, text in texts.items():
        with written_whole(folder / name) as draft:
            draft.write_text(text, "utf-8", newline="\n")


def read_sample(path: Path) -> Sample:
    return Sample.from_disk(path / SAMPLE_FILE if path.is_dir() else path)


def read_annotators(
    sample: Sample, paths: Iterable[Path], encoding: str | None = None
) -> dict[str, Answers]:
    """A file is one annotator, named after it; a Label Studio export has one for each user."""
    files = list({path.resolve(): path for path in _answer_files(paths)}.values())
    stems = Counter(path.stem for path in files)
    annotators: dict[str, Answers] = {}
    for path in files:
        name = path.stem if stems[path.stem] == 1 else str(path)
        if path.suffix.lower() == ".json":
            users = label_studio.read_export(sample, path)
            annotators |= {f"{name}: {user}": users[user] for user in users} or {name: Answers()}
        elif path.suffix.lower() == ".tsv" and webanno.is_tsv(
            text := _text(sample, path, encoding)
        ):
            annotators[name] = webanno.read_tsv(sample, text, path)
        else:
            annotators[name] = spreadsheet.read_sheet(sample, path, encoding)
    return annotators


def _text(sample: Sample, path: Path, encoding: str | None) -> str:
    with open_decoded(path, sample.lang, encoding) as file:
        return file.read()


def _answer_files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in find_files(paths, "*"):
        # Excel and LibreOffice leave lock files beside a sheet that is open.
        is_hidden = path.name.startswith((".", "~$"))
        if is_hidden or path.is_dir() or path.name in (SAMPLE_FILE, _CONFIG_FILE):
            continue
        if path.suffix.lower() not in _SUFFIXES:
            raise MetaphorError(
                f"{path} cannot be read as answers. Give {', '.join(_SUFFIXES)} files, unzipped."
            )
        yield path
