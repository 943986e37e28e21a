"""List a language's commonest word forms, for `spacy_metaphor/text/common_words`."""

import lzma
import re
from collections import Counter
from pathlib import Path

from spacy_metaphor.storage.files import find_files, open_text
from spacy_metaphor.text.spelling import BARE_LETTERS

# After a small letter or a comma, a capital belongs to the word and not to the sentence.
WORD = re.compile(r"(?<=[a-zà-ž,] )[^\W\d_]+(?:-[^\W\d_]+)*")
MOST_CHARACTERS = 40_000_000
# A bare form this much rarer than its twin is the twin, mistyped.
MISTYPED = 40


def list_words(folder: Path, size: int) -> list[str]:
    counts: Counter[str] = Counter()
    for path in find_files([folder], "*.txt*"):
        with open_text(path) as file:
            counts.update(WORD.findall(file.read(MOST_CHARACTERS)))
    totals: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for word, count in counts.most_common():
        totals[word.lower()] += count
        usual.setdefault(word.lower(), word)
    for word, count in list(totals.items()):
        bare = word.translate(BARE_LETTERS)
        if bare != word and count >= MISTYPED * totals[bare]:
            del totals[bare]
    # "Bush" is mostly a name, but a headline's "Storm" or "Hunt" should not be taken for one.
    return [
        word if 4 * counts[word] >= count else usual[word]
        for word, count in totals.most_common(size)
    ]


def common_words(text: Path, output: Path, size: int = 100_000) -> None:
    """List the commonest word forms in a folder of text, as a .txt.xz file."""
    output.write_bytes(lzma.compress("\n".join(list_words(text, size)).encode()))
