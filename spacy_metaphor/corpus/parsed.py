"""A parsed corpus: a folder of `.spacy` shards, from which vectors and HGFC both learn."""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import MetaphorError, refuse_newer_format
from ..storage.files import written_whole

FORMAT_VERSION = 1
INDEX_FILE = "corpus.json"
_SHARD_NAMES = "shard-" + "[0-9a-f]" * 24 + ".spacy"

Batch = Sequence[str | bytes]
# Takes batches, and gives each one's number of tokens and `DocBin`, in order.
Parse = Callable[[Iterable[Batch]], Iterable[tuple[int, bytes]]]


@dataclass(frozen=True)
class ParsedCorpus:
    lang: str
    shards: list[Path]

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            index = json.loads((folder / INDEX_FILE).read_bytes())
            version, lang, names = index["format"], index["lang"], index["shards"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise MetaphorError(
                f"{folder} is not a whole parsed corpus. Make or finish it with "
                "`spacy-metaphor parse`."
            ) from error
        refuse_newer_format(folder, version, FORMAT_VERSION)
        return cls(lang, [folder / Path(name).name for name in names])

    def __iter__(self) -> Iterator[Doc]:
        for shard in self.shards:
            yield from read_shard(shard.read_bytes())


def read_shard(data: bytes) -> Iterator[Doc]:
    """Each shard has a vocabulary of its own, so memory does not grow with the corpus."""
    return DocBin().from_bytes(data).get_docs(Vocab())


def write_parsed(
    folder: Path, lang: str, parser_id: str, batches: Iterable[Batch], parse: Parse
) -> int:
    """Parse the batches that the folder lacks, and give the number of tokens that they held."""
    shards: dict[Path, None] = {}
    awaited: deque[Path] = deque()

    def new_batches() -> Iterator[Batch]:
        for batch in batches:
            digest = hashlib.sha256(srsly.msgpack_dumps([parser_id, batch])).hexdigest()
            shard = folder / f"shard-{digest[:24]}.spacy"
            if shard not in shards and not shard.exists():
                awaited.append(shard)
                yield batch
            shards[shard] = None

    total = 0
    for tokens, data in parse(new_batches()):
        with written_whole(awaited.popleft()) as draft:
            draft.write_bytes(data)
        total += tokens
    index = {"format": FORMAT_VERSION, "lang": lang, "shards": [shard.name for shard in shards]}
    with written_whole(folder / INDEX_FILE) as draft:
        draft.write_text(json.dumps(index, indent=2) + "\n", encoding="utf-8")
    for stale in set(folder.glob(_SHARD_NAMES)) - set(shards):
        stale.unlink()
    return total
