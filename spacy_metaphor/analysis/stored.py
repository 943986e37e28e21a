"""A linguist's own work as versioned JSON files, and saying where such a file is wrong."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ..errors import MetaphorError, refuse_newer_format
from ..storage.files import written_whole

Stored = TypeVar("Stored")


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Say where an error was found."""
    try:
        yield
    except MetaphorError as error:
        raise MetaphorError(f"{place}: {error}") from error


def write_stored(path: Path, version: int, content: dict[str, Any]) -> None:
    """The file is on the disk when this returns, and is never half-written."""
    with written_whole(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(json.dumps({"format": version, **content}, ensure_ascii=False, default=vars))
        file.flush()
        os.fsync(file.fileno())


def read_stored(path: Path, newest: int, kind: type[Stored], description: str) -> Stored:
    from pydantic import TypeAdapter

    try:
        stored = json.loads(path.read_bytes())
        refuse_newer_format(path, stored["format"], newest)
        return TypeAdapter(kind).validate_python(stored)
    except MetaphorError:
        raise
    except FileNotFoundError as error:
        raise MetaphorError(f"There is no file {path}. It should be {description}.") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise MetaphorError(f"{path} is not {description}.") from error
