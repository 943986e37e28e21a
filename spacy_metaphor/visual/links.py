"""From a language's lemmas to pictures: by label, by translation, or through WordNet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from ..embeddings.static import WordVectors
from ..embeddings.table import VectorTable, unit
from ..languages import profile
from ..pairs.evidence import TextEvidence
from ..pairs.finding import Pair
from ..pairs.wordnet_table import ADJECTIVE, NOUN, VERB, Wordnet, word_class
from ..storage.arrays import from_strings, pack_arrays, to_strings, unpack_arrays
from ..storage.model_folder import ModelFolder

PICTURES_FILE = "pictures.npz"
LINKS_FILE = "picture-links.npz"
_ARRAYS = ("entries", "rows", "is_direct", "closeness", "axes")
# A picture of a word's rare sense would mislead.
_LINKED_SENSES = 2
_NEIGHBOURS = 10
_AXES = 16
_ROWS_AT_ONCE = 2_000


def pack_links(
    pictures: VectorTable,
    vectors: WordVectors,
    wordnet: Wordnet | None,
    translations: Mapping[str, Sequence[str]] | None,
) -> bytes:
    """Without translations, the pictures are labelled in the vectors' own language."""

    def own_row(lemma: str, kind: str) -> int | None:
        labels = [lemma] if translations is None else translations.get(lemma, ())
        bare = [label.removeprefix("to ") for label in labels]
        wanted = [f"to {label}" for label in bare] + bare if kind == VERB else bare
        return next((pictures.index[label] for label in wanted if label in pictures.index), None)

    lemmas = translations or [key.removeprefix("to ") for key in pictures.keys]
    links = {}
    for lemma in dict.fromkeys(chain(vectors.inputs.keys, lemmas)):
        for kind in _word_classes(lemma, wordnet):
            related = wordnet.candidates(lemma, kind) if wordnet else []
            for other in [lemma, *(c.lemma for c in related if c.sense < _LINKED_SENSES)]:
                if (row := own_row(other, kind)) is not None:
                    links[f"{kind} {lemma}"] = row, other == lemma
                    break
    rows, is_direct = np.array(list(links.values()), dtype=np.int32).reshape(-1, 2).T
    pictured = [entry for entry, (_, direct) in links.items() if direct]
    arrays = {
        "entries": from_strings(list(links)),
        "rows": rows,
        "is_direct": is_direct.astype(bool),
        "closeness": np.column_stack(
            [
                _closeness(vectors, (e[2:] for e in pictured if e[0] == kind))
                for kind in (NOUN, VERB)
            ]
        ),
        "axes": np.linalg.svd(_centred(pictures)[:-1], full_matrices=False)[2][:_AXES],
    }
    return pack_arrays(arrays)


def _word_classes(lemma: str, wordnet: Wordnet | None) -> list[str]:
    every = [NOUN, VERB, ADJECTIVE]
    return [kind for kind in every if wordnet and wordnet.has(lemma, kind)] or every


def _closeness(vectors: WordVectors, pictured: Iterable[str]) -> np.ndarray:
    """Each word's mean cosine to the nearest other words that have a picture, and 0 for row -1."""
    directions = TextEvidence(vectors).word_directions
    known = np.setdiff1d(vectors.inputs.rows(pictured), [-1])
    closeness = np.zeros(len(directions), dtype=np.float16)
    if len(known) > _NEIGHBOURS:
        for start in range(0, len(directions), _ROWS_AT_ONCE):
            cosines = directions[start : start + _ROWS_AT_ONCE] @ directions[known].T
            cosines[cosines > 0.9999] = -1
            nearest = np.partition(cosines, -_NEIGHBOURS, axis=1)[:, -_NEIGHBOURS:]
            closeness[start : start + _ROWS_AT_ONCE] = nearest.mean(axis=1)
    return closeness


def _centred(pictures: VectorTable) -> np.ndarray:
    """All drawings look much alike to ResNet, so what they share is taken away."""
    centred = unit(pictures.padded - pictures.vectors.mean(axis=0))
    centred[-1] = 0
    return centred


class Pictures:
    """Rows are those of `table`, and -1 where there is no picture."""

    def __init__(self, folder: ModelFolder) -> None:
        remedy = "Add pictures with `spacy-metaphor pair-model build`, or use a linguistic variant."
        self.table = VectorTable.from_bytes(folder.file(PICTURES_FILE, remedy), PICTURES_FILE)
        entries, rows, is_direct, self.closeness, axes = unpack_arrays(
            folder.file(LINKS_FILE, remedy), _ARRAYS, LINKS_FILE
        )
        links = zip(rows.tolist(), is_direct.tolist(), strict=True)
        self._links = dict(zip(to_strings(entries), links, strict=True))
        self._language = profile(folder.meta["lang"])
        self.centred = _centred(self.table)
        self.main_components = self.centred @ axes.T

    def link(self, lemma: str, kind: str) -> tuple[int, bool]:
        """The row, and whether it is the lemma's own picture and not a related word's."""
        for stand_in in self._language.stand_ins(lemma):
            if found := self._links.get(f"{kind} {stand_in}"):
                return found
        return -1, False

    def links(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Four rows: the words' `link`s, and then the nouns'."""
        found = [self.link(p.word, word_class(p)) + self.link(p.noun, NOUN) for p in pairs]
        return np.array(found).T

    def phrase_rows(self, word_rows: np.ndarray, noun_rows: np.ndarray) -> np.ndarray:
        return np.array(
            [self._phrase_row(*rows) for rows in zip(word_rows, noun_rows, strict=True)]
        )

    def _phrase_row(self, word_row: int, noun_row: int) -> int:
        if min(word_row, noun_row) < 0:
            return -1
        return next(
            (row for row in self.table.rows(self._labels(word_row, noun_row)) if row >= 0), -1
        )

    def _labels(self, word_row: int, noun_row: int) -> Iterator[str]:
        label = f"{self.table.keys[word_row].removeprefix('to ')} {self.table.keys[noun_row]}"
        yield from (f"to {label}", label)
