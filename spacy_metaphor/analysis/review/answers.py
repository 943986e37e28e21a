"""What one annotator said about the sample's words, whichever tool they used."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from ...errors import MetaphorError
from .sample import Sentence

METAPHOR_LABEL = "metaphor"
# The column that a reader fills in, in a sample's sheet and in a concordance.
ANSWER = "metaphor"
ANSWERS: dict[str, bool | None] = {
    **dict.fromkeys(("yes", "y", "1", "true", "jah", "tak"), True),
    **dict.fromkeys(("no", "n", "0", "false", "ei", "nie"), False),
    **dict.fromkeys(("", "?"), None),
}

# A word of the sample: its sentence's id, and its place among that sentence's judged words.
WordKey = tuple[str, int]


@dataclass
class Answers:
    """A word that is not in `labels` was not reviewed, and counts for nothing."""

    labels: dict[WordKey, bool] = field(default_factory=dict)
    # Marks that touch no judged word, such as those on prepositions.
    marks_out_of_scope: int = 0

    def add(self, sentence: Sentence, index: int, is_metaphor: bool) -> None:
        if self.labels.setdefault((sentence.id, index), is_metaphor) != is_metaphor:
            raise MetaphorError(
                f"{sentence.spelling(index)!r} in sentence {sentence.id} has two different "
                "answers from one annotator. Remove one."
            )

    def add_marks(self, sentence: Sentence, marks: Sequence[tuple[int, int]]) -> None:
        """Take a sentence as reviewed: words that a mark touches are metaphors, the rest not."""
        touched = [
            {i for i, word in enumerate(sentence.words) if start < word.end and word.start < end}
            for start, end in marks
        ]
        self.marks_out_of_scope += touched.count(set())
        for index in range(len(sentence.words)):
            self.add(sentence, index, any(index in indices for indices in touched))


def read_answer(cell: str) -> bool | None:
    # pandas saves a column of whole numbers that has gaps as 1.0 and 0.0.
    spelled = cell.strip().removesuffix(".0").lower()
    if spelled not in ANSWERS:
        raise MetaphorError(f"{cell!r} is not an answer. Write yes or no, or ? to leave it out.")
    return ANSWERS[spelled]


def utf16_offsets(text: str) -> list[int]:
    """Where each character starts, and the text ends, in UTF-16 units: an emoji takes two."""
    return list(accumulate((1 + (char > "\uffff") for char in text), initial=0))


def from_utf16(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The same range in characters, or None if it leaves the text or cuts a character in two."""
    offsets = utf16_offsets(text)
    if start in offsets and end in offsets:
        return offsets.index(start), offsets.index(end)
    return None
