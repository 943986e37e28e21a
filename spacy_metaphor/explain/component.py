"""The `metaphor_explain` component: reads the flags, and writes the explanations."""

from pathlib import Path
from typing import Any

import numpy as np
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..attributes import EXPLANATIONS, FLAG, read_values, register_attributes, write_attributes
from ..component import SavesFolder
from ..errors import MetaphorError
from ..languages import shipped_model
from ..storage.model_folder import ModelFolder
from .model import KIND, ExplainModel
from .words import words_at

# Each value is stored twice, so that a later run can tell it from a detector's or a user's.
_WRITTEN = "_as_explained"


def default_model(lang: str) -> Path:
    try:
        return shipped_model(lang, KIND)
    except MetaphorError as error:
        raise MetaphorError(
            f"metaphor_explain has no model for {lang!r}. It needs a wordnet with verbs, word "
            "vectors and an HGFC lexicon, and these ship only for 'en' and 'et'. "
            "Leave it out: the `metaphor` component works without it."
        ) from error


class MetaphorExplainer(SavesFolder[ExplainModel], Pipe):  # type: ignore[misc]
    def __init__(self, name: str, lang: str, path: Path, prefix: str) -> None:
        register_attributes(prefix)
        self.name = name
        self.prefix = prefix
        self._lang = lang
        self._path = path

    @property
    def learned(self) -> ExplainModel:
        """Not named `model`, which spaCy looks up before a saved copy has been read."""
        return self._loaded()

    def _build(self, folder: ModelFolder) -> ExplainModel:
        return ExplainModel(folder, self._lang)

    def __call__(self, doc: Doc) -> Doc:
        flagged = np.flatnonzero(read_values(doc, self.prefix + FLAG) == 1).tolist()
        words = words_at(doc, flagged, self._lang)
        found = self.learned.explain(words)
        data: dict[Any, Any] = doc.user_data
        offsets = doc.to_array("IDX").tolist()
        values: dict[str, dict[int, Any]] = {}
        for attribute in EXPLANATIONS:
            name = self.prefix + attribute
            own = {
                index: value
                for word, value in zip(words, found[attribute], strict=True)
                if value is not None
                for index in word.flagged
            }
            others = {}
            for index in flagged:
                value = data.get(("._.", name, offsets[index], None))
                if value not in (None, data.get(("._.", name + _WRITTEN, offsets[index], None))):
                    others[index] = value
                    own.pop(index, None)
            values |= {name: own | others, name + _WRITTEN: own}
        write_attributes(doc, values)
        return doc

    def __setstate__(self, state: Any) -> None:
        # The process that unpickles a pipeline never ran its factories.
        super().__setstate__(state)  # type: ignore[misc]
        register_attributes(self.prefix)
