"""Opening an explainer of format 1, which was word lists over a parse.

The shipped model takes its place. What its lists say beyond those that shipped with it is the
user's own work, and is kept as overrides.
"""

import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..errors import refuse_newer_format
from ..hgfc.names import shared_name
from ..languages import shipped_model
from ..storage.arrays import to_strings, unpack_arrays
from ..storage.model_folder import ModelFolder
from .overrides import NO_DOMAIN, OVERRIDES_FILE, Overrides

_FORMAT_KEY = "explain_format"
_LISTS_FILE = "domains.npz"
# The `fingerprints` of the entries in the lists that shipped, for each language.
_SHIPPED = Path(__file__).parent / "format_1.npz"
_CLASSES = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


def migrate(folder: ModelFolder, lang: str) -> ModelFolder:
    """Any other folder comes back as it is."""
    if _FORMAT_KEY not in folder.meta:
        return folder
    model = f"The model {folder.meta.get('name')!r}"
    refuse_newer_format(model, folder.meta[_FORMAT_KEY], 1)
    folder.check_language(lang, [folder.meta["lang"]])
    data = folder.file(_LISTS_FILE, "Copy it again.")
    arrays = unpack_arrays(data, ("words", "sources", "topics", "targets"), _LISTS_FILE)
    words, sources, topics, targets = map(to_strings, arrays)
    (shipped,) = unpack_arrays(_SHIPPED.read_bytes(), [lang], _SHIPPED.name)

    def own(role: str, entries: list[str], domains: list[str]) -> Iterable[tuple[str, str, str]]:
        is_new = ~np.isin(fingerprints(role, entries, domains), shipped)
        for at in np.flatnonzero(is_new).tolist():
            word_class, _, lemma = entries[at].partition(" ")
            yield _CLASSES[word_class], lemma, shared_name(role, domains[at], lang)

    overrides = Overrides(
        {f"{kind} {lemma}": name for kind, lemma, name in own("source", words, sources)},
        {lemma: name for _, lemma, name in own("target", topics, targets) if name != NO_DOMAIN},
    )
    current = ModelFolder.from_disk(shipped_model(lang))
    if overrides == Overrides():
        return current
    return ModelFolder.create(current.meta, {**current.files, OVERRIDES_FILE: overrides.to_bytes()})


def fingerprints(role: str, entries: list[str], domains: list[str]) -> np.ndarray:
    rows = (f"{role} {entry} {domain}" for entry, domain in zip(entries, domains, strict=True))
    return np.array([zlib.crc32(row.encode()) for row in rows], dtype=np.uint32)
