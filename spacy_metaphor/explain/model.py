"""A folder's three explainers."""

from collections.abc import Sequence
from typing import Any

from ..attributes import EXPLANATIONS, NOVELTY, PARAPHRASE, SOURCE, TARGET
from ..errors import MetaphorError, refuse_newer_format
from ..storage.model_folder import ModelFolder
from .domains import Domains
from .novelty import Novelty, has_novelty
from .paraphrase import Paraphraser
from .tables import Tables, with_tables
from .usage import Usage
from .words import Word

KIND = "explain"
# The columns that the networks expect are part of the format.
FORMAT_VERSION = 1
FORMAT_KEY = "explain_format"
# Bounds the memory that the candidates' vectors take.
_WORDS_AT_ONCE = 256


class ExplainModel:
    def __init__(self, folder: ModelFolder, lang: str) -> None:
        model = f"The model {folder.meta.get('name')!r}"
        if folder.meta.get("method") != KIND:
            raise MetaphorError(
                f"{model} is not for metaphor_explain. Leave `model` out, or give a folder made "
                "by `spacy-metaphor explain-model fit`."
            )
        refuse_newer_format(model, folder.meta[FORMAT_KEY], FORMAT_VERSION)
        if folder.meta["lang"] != lang:
            raise MetaphorError(
                f"{model} is for {folder.meta['lang']!r}, but the pipeline's language is {lang!r}. "
                "Use a pipeline and a model of the same language."
            )
        self.folder = with_tables(folder)
        self.tables, usage = Tables(self.folder), Usage.from_folder(self.folder)
        self.paraphraser = Paraphraser.from_folder(self.folder, self.tables, usage)
        self.domains = Domains.from_folder(self.folder)
        self.novelty = Novelty(self.folder, self.tables, usage) if has_novelty(folder) else None

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process unpacks the folder for itself, and starts with empty caches.
        return type(self), (self.folder, self.folder.meta["lang"])

    def explain(self, words: Sequence[Word]) -> dict[str, list[Any]]:
        """Each attribute's value for each word, or None."""
        found: dict[str, list[Any]] = {name: [] for name in EXPLANATIONS}
        for start in range(0, len(words), _WORDS_AT_ONCE):
            part = words[start : start + _WORDS_AT_ONCE]
            settings = self.tables.settings(part)
            found[PARAPHRASE] += self.paraphraser(part, settings)
            found[NOVELTY] += self.novelty(part, settings) if self.novelty else [None] * len(part)
        for source, target in self.domains.explain(words, self.tables):
            found[SOURCE].append(source)
            found[TARGET].append(target)
        return found
