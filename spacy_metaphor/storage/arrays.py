"""Named arrays in a versioned `.npz` file that holds no pickles."""

import io
import zlib
from collections.abc import Mapping, Sequence
from itertools import chain
from zipfile import BadZipFile

import numpy as np

from ..errors import MetaphorError, refuse_newer_format

FORMAT_VERSION = 1


def pack_arrays(arrays: Mapping[str, np.ndarray]) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, format=np.array(FORMAT_VERSION), **arrays)
    return file.getvalue()


def unpack_arrays(data: bytes, names: Sequence[str], source: str) -> list[np.ndarray]:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as file:
            refuse_newer_format(source, int(file["format"]), FORMAT_VERSION)
            return [file[name] for name in names]
    except MetaphorError:
        raise
    except (BadZipFile, KeyError, ValueError, zlib.error) as error:
        raise MetaphorError(f"{source} is damaged or of another kind ({error}).") from error


def from_strings(strings: Sequence[str]) -> np.ndarray:
    """NumPy's own strings all take the room of the longest."""
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), dtype=np.uint8)


def to_strings(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split("\n")[:-1]


class Ragged:
    """Lists of whole numbers, end to end."""

    def __init__(self, values: np.ndarray, lengths: np.ndarray) -> None:
        self.values = values
        self.lengths = lengths
        self._bounds = np.concatenate([[0], np.cumsum(lengths)])

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int]]) -> "Ragged":
        values = np.fromiter(chain.from_iterable(lists), dtype=np.int32)
        return cls(values, np.array(list(map(len, lists)), dtype=np.int32))

    def __getitem__(self, row: int) -> list[int]:
        return self.values[self._bounds[row] : self._bounds[row + 1]].tolist()
