"""From the encoder's reading of a word to its explanation."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import ne
from typing import Any

import numpy as np

from ..attributes import NOVELTY, PARAPHRASE, SOURCE, TARGET, WORD_CLASS
from ..errors import MetaphorError
from ..meanings import heads
from ..meanings.heads import HEADS_FILE, WORD_CLASSES, Heads
from ..meanings.inventory import FAMILIES, SOURCES
from ..meanings.senses import NONE, SENSES_FILE, Senses, Uses
from ..storage.model_folder import ModelFolder
from ..tagger.decisions import sigmoid
from ..tagger.handover import Encoded
from ..tagger.runtime import TransformerMethod
from ..text.words import Words
from .overrides import OVERRIDES_FILE, Overrides
from .paraphrase import choose_paraphrase, rank_paraphrases

# These were chosen on dev data. How far the lemma's labelled sources count beside the sentence:
_LEXICON_WEIGHT = 1.0
_UNLISTED_SOURCE = 0.03
# The share of novelty that is learned from people's ratings, and not from our grades of vividness.
_FRESHNESS_SHARE = 0.25


class ExplainModel:
    def __init__(self, folder: ModelFolder, lang: str, threads: int | None = None) -> None:
        if HEADS_FILE not in folder.files:
            raise MetaphorError(
                f"The model {folder.meta.get('name')!r} is not for metaphor_explain: it has no "
                "explanation heads. Leave `model` out, or give a folder that was fine-tuned from "
                "a shipped model."
            )
        self.folder = folder
        self.encoder = TransformerMethod(folder, lang=lang, threads=threads)
        self.heads = Heads.from_bytes(folder.files[HEADS_FILE])
        self.senses = Senses.from_bytes(folder.file(SENSES_FILE, "Export it again."))
        listed = folder.files.get(OVERRIDES_FILE)
        self._overrides = Overrides.from_bytes(listed) if listed else Overrides()
        self._lang = lang
        # Only English has people's ratings, and a head that never learned has no weights.
        self._freshness_share = _FRESHNESS_SHARE * self.heads.weights[:, heads.FRESHNESS].any()

    def begin_encoding(
        self, batch: Sequence[Words], places: Sequence[Sequence[int]]
    ) -> Callable[[], list[Encoded]]:
        return self.encoder.begin_encoding(batch, lambda number, _: np.array(places[number], int))

    def explain(self, encoded: Encoded, places: Sequence[int]) -> list[dict[str, Any]]:
        """The attributes of the words at these places, which are among the encoded ones."""
        rows = self.heads(encoded.features[np.searchsorted(encoded.places, places)])
        vividness, freshness = (sigmoid(rows[:, grade.start]) for grade in heads.GRADES)
        novelties = vividness + self._freshness_share * (freshness - vividness)
        uses = [self.senses.of(encoded.words.texts[place], self._lang) for place in places]
        listed = np.array(list(map(_source_counts, uses))).reshape(-1, len(SOURCES))
        attested = _LEXICON_WEIGHT * np.log(listed + _UNLISTED_SOURCE)
        sources = _choose("source", rows[:, heads.SOURCE] + attested)
        targets = _choose("target", rows[:, heads.TARGET])
        classes = rows[:, heads.WORD_CLASS].argmax(axis=1).tolist()
        found = []
        words, lang, overrides = encoded.words, self._lang, self._overrides
        for at, place in enumerate(places):
            word, word_class = words.texts[place], WORD_CLASSES[classes[at]]
            tag = "VERB" if word_class == "PARTICIPLE" else word_class
            ranked = rank_paraphrases(rows[at, heads.PARAPHRASE], uses[at], self.senses)
            found.append(
                {
                    PARAPHRASE: choose_paraphrase(ranked, words, place, word_class, lang),
                    SOURCE: overrides.source(word, tag, lang, sources[at]),
                    TARGET: overrides.target(words, place, targets[at]),
                    NOVELTY: round(novelties.item(at), 3),
                    WORD_CLASS: tag,
                }
            )
        return found


def _source_counts(uses: Uses) -> np.ndarray:
    known = uses.sources != NONE
    return np.bincount(uses.sources[known], uses.weights[known], minlength=len(SOURCES))


def _choose(role: str, logits: np.ndarray) -> list[str]:
    """The likeliest domain of the likeliest family, since scholars count by family."""
    names, starts, members = _families(role)
    chances = heads.softmax(logits)
    family = np.add.reduceat(chances, starts, axis=1).argmax(axis=1)
    return [names[at] for at in (chances * (members == family[:, None])).argmax(axis=1).tolist()]


@cache
def _families(role: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The domains, where each family starts among them, and each one's family by number."""
    families = list(FAMILIES[role].values())
    members = np.cumsum([0, *map(ne, families, families[1:])])
    return list(FAMILIES[role]), np.unique(members, return_index=True)[1], members
