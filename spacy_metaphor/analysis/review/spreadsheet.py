"""Reviewing in a spreadsheet: one row a judged word, and one column to fill in."""

import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...corpus.writers.concordance import context
from ...errors import MetaphorError
from ...storage.spreadsheets import Cell, read_table, write_table
from ..stored import placed
from .answers import ANSWER, ANSWERS, Answers, WordKey, read_answer
from .sample import Sample, Sentence

_MODEL_COLUMNS = ("model", "score")
_PLACE_COLUMNS = ("sentence", "doc_id", "start", "end")
_SPELLED = {True: "yes", False: "no", None: None}


def write_sheet(
    sample: Sample, path: Path, columns: Mapping[str, Mapping[WordKey, bool]], *, blind: bool
) -> None:
    """Write a row for each word, with these columns of answers."""

    def rows() -> Iterator[list[Cell]]:
        for sentence in sample.sentences.values():
            for index, word in enumerate(sentence.words):
                left, right = context(sentence.text, word.start, word.end, len(sentence.text))
                yield [
                    *(left, sentence.spelling(index), right),
                    *(_SPELLED[labels.get((sentence.id, index))] for labels in columns.values()),
                    *(() if blind else (_SPELLED[word.flagged], word.score)),
                    *(sentence.id, sentence.doc_id),
                    *(sentence.start + word.start, sentence.start + word.end),
                ]

    header = ["left", "word", "right", *columns, *(() if blind else _MODEL_COLUMNS)]
    write_table(path, [*header, *_PLACE_COLUMNS], rows())


def read_sheet(sample: Sample, path: Path, encoding: str | None = None) -> Answers:
    """Rows may be sorted or deleted, and columns added or moved."""
    answers = Answers()
    required = (ANSWER, "word", "sentence", "start", "end")
    for row in read_table(path, required, lang=sample.lang, encoding=encoding):
        cells = {name: cell.strip().removesuffix(".0") for name, cell in row.cells.items()}
        with placed(row.place):
            is_metaphor = read_answer(cells[ANSWER])
            if is_metaphor is not None:
                sentence = sample.find(cells["sentence"])
                answers.add(sentence, _find_word(sentence, cells), is_metaphor)
            if cells["sentence"] in sample.sentences and "model" in cells:
                _check_model_untouched(sample.sentences[cells["sentence"]], cells)
    return answers


def _find_word(sentence: Sentence, cells: Mapping[str, str]) -> int:
    for index, word in enumerate(sentence.words):
        place = str(sentence.start + word.start), str(sentence.start + word.end)
        is_same_word = _letters(cells["word"]) == _letters(sentence.spelling(index))
        if place == (cells["start"], cells["end"]) and is_same_word:
            return index
    raise MetaphorError(
        f"The sample has no word {cells['word']!r} at {cells['start']}-{cells['end']} in sentence "
        f"{sentence.id}. Change only the column {ANSWER!r}, sort whole rows, and save as .xlsx."
    )


def _letters(word: str) -> str:
    """What is left of a word after a spreadsheet has guarded it, or respelled "true" or "ż"."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", word))).casefold()


def _check_model_untouched(sentence: Sentence, cells: Mapping[str, str]) -> None:
    """Correcting the model's own column is a natural slip, which would lose the correction."""
    flagged = sentence.words[_find_word(sentence, cells)].flagged
    if ANSWERS.get(cells["model"].lower()) not in (flagged, None):
        raise MetaphorError(f"The column 'model' was changed. Put answers in {ANSWER!r}.")
