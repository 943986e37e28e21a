"""The word vectors and the wordnet, which are those of the pair methods."""

from collections.abc import Sequence

import numpy as np

from ..embeddings.static import SKIPGRAM, WordVectors, vectors_file
from ..embeddings.table import unit
from ..errors import MetaphorError
from ..languages import profile, shipped_model
from ..pairs.evidence import TextEvidence
from ..pairs.wordnet_table import WORDNET_FILE, Wordnet
from ..storage.model_folder import ModelFolder
from .words import Word

TABLE_FILES = (vectors_file(SKIPGRAM, "input"), vectors_file(SKIPGRAM, "output"), WORDNET_FILE)
_BORROWED_KEY = "borrowed"
_NEAR_REACH = 2
_WIDE_REACH = 10


def without_tables(folder: ModelFolder) -> ModelFolder:
    """For shipping beside the pair model that has them. Their checksums stay."""
    borrowed = {name: folder.meta["files"][name] for name in TABLE_FILES}
    own = {name: data for name, data in folder.files.items() if name not in borrowed}
    return ModelFolder.create(folder.meta | {_BORROWED_KEY: borrowed}, own)


def with_tables(folder: ModelFolder) -> ModelFolder:
    meta = dict(folder.meta)
    borrowed = meta.pop(_BORROWED_KEY, None)
    if not borrowed:
        return folder
    lender = ModelFolder.from_disk(shipped_model(meta["lang"], "wordnet"))
    if any(lender.meta["files"].get(name) != checksum for name, checksum in borrowed.items()):
        raise MetaphorError(
            f"The model {meta['name']!r} was fitted to other vectors or another wordnet than "
            "this release has. Fit it again with `spacy-metaphor explain-model fit`."
        )
    return ModelFolder.create(meta, folder.files | {name: lender.files[name] for name in borrowed})


class Tables:
    """Arrays have a row for each lemma with a vector, and row -1 for the others."""

    def __init__(self, folder: ModelFolder) -> None:
        self.language = profile(folder.meta["lang"])
        self.wordnet = Wordnet.from_folder(folder)
        self.vectors = WordVectors(folder)
        text = TextEvidence(self.vectors)
        self.centred = text.directions
        self.directions = text.word_directions
        outputs = self.vectors.outputs
        self.output_directions = unit(outputs.padded - outputs.vectors.mean(axis=0))
        self.output_directions[-1] = 0
        counts = np.append(self.vectors.inputs.counts, 0)
        # Per million, so that corpora of any size compare.
        self.log_frequencies = np.log(0.1 + 1e6 * counts / counts.sum())

    def settings(self, words: Sequence[Word]) -> np.ndarray:
        """For each word, the directions of its neighbours, its sentence and its first topic."""
        lists = []
        for word in words:
            lists += [word.parse.context(word.head, reach) for reach in (_NEAR_REACH, _WIDE_REACH)]
            lists.append([word.parse.lemmas[topic] for topic in word.topics[:1]])
        return self.centred(self.vectors.means(lists)).reshape(len(words), 3, -1)

    def fits(self, rows: np.ndarray, settings: np.ndarray) -> np.ndarray:
        """How each lemma suits its three settings: as their neighbour, and as their like."""
        sides = np.stack([self.output_directions[rows], self.directions[rows]], axis=1)
        return np.einsum("rsw,rcw->rsc", sides, settings).reshape(len(rows), -1)
