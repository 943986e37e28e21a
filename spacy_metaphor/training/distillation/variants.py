"""Variants of training sentences, with some words swapped for others that fit the same slot.

Raw text has few fresh metaphors and little speech. Random swaps make both, and the teacher
decides which of the results are metaphors.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

TOKEN = re.compile(r"\w+(?:['’-]\w+)*|[^\w\s]")
_FUNCTION_WORDS = 120  # The commonest words are left alone.
_SWAP_CHANCE = 0.3
# A word of the sentences themselves counts as this many in raw text, so that they recombine.
_SENTENCE_WEIGHT = 25

Slot = tuple[str, ...]


class WordSwapper:
    """A word's slots are its two neighbours, and its ending, which stands in for inflection."""

    def __init__(self, sentences: Sequence[str], passages: Sequence[str]) -> None:
        counts = Counter(word for text in passages for word in TOKEN.findall(text))
        common = {word for word, _ in counts.most_common(_FUNCTION_WORDS)}
        self._open_words = {
            word
            for word, count in counts.items()
            if count >= 3 and len(word) > 2 and word.isalpha() and word.islower()
        } - common
        fillers: dict[Slot, Counter[str]] = defaultdict(Counter)
        for text in sentences:
            for _, word, slots in self._swappable(text):
                for slot in slots:
                    fillers[slot][word] += _SENTENCE_WEIGHT
        for text in passages:
            for _, word, slots in self._swappable(text):
                for slot in slots:
                    if slot in fillers:
                        fillers[slot][word] += 1
        # The square root gives rarer words their turn.
        self._fillers = {
            slot: (list(words), list(accumulate(count**0.5 for count in words.values())))
            for slot, words in fillers.items()
            if len(words) >= 5
        }

    def _swappable(self, text: str) -> Iterator[tuple[int, str, tuple[Slot, Slot]]]:
        tokens = ["", *TOKEN.findall(text), ""]
        for index, word in enumerate(tokens):
            if word in self._open_words:
                neighbours = (tokens[index - 1].lower(), tokens[index + 1].lower())
                yield index - 1, word, (neighbours, (word[-3:] if len(word) > 6 else word[-2:],))

    def vary(self, sentence: str, rng: random.Random) -> str:
        swaps = {}
        for index, _, slots in self._swappable(sentence):
            known = [self._fillers[slot] for slot in slots if slot in self._fillers]
            if known and rng.random() < _SWAP_CHANCE:
                words, weights = known[0]
                swaps[index] = rng.choices(words, cum_weights=weights)[0]
        indices = iter(range(len(sentence)))
        return TOKEN.sub(lambda match: swaps.get(next(indices), match[0]), sentence)

    def variants(self, sentences: Sequence[str], words: int, rng: random.Random) -> list[str]:
        """Distinct variants, about `words` words of them, or fewer if the sentences run dry."""
        made: dict[str, None] = {}
        for _ in range(words // 2):
            variant = self.vary(rng.choice(sentences), rng)
            if variant not in made:
                made[variant] = None
                words -= variant.count(" ") + 1
                if words <= 0:
                    break
        return list(made)
