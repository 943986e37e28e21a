"""Reading corrections from a concordance that was edited in a spreadsheet."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...corpus.writers.concordance import CONTEXT_CHARACTERS
from ...errors import MetaphorError
from ...storage.decoding import file_type
from ...storage.spreadsheets import read_table
from ..index.columns import rank
from ..index.documents import NO_VALUE
from ..index.reading import NUMBERS, ROLES, Index
from ..index.tokens import fold
from ..review.answers import ANSWER, read_answer
from ..stored import placed
from .format import Correction, correction_at, locate, occurrences, read_file

_REQUIRED = ("doc_id", "word")


def unedited(role: str) -> str:
    """The column that shows, whatever model is at hand later, whether a domain was changed."""
    return f"model_{role}"


def read_corrections(path: Path, index: Index) -> list[Correction]:
    """From a concordance, or from the file in which the app and `report` keep them."""
    if file_type(path) == ".json":
        return read_file(path)
    found: dict[tuple[str | None, str, int | None], Correction] = {}
    for row in read_table(path, _REQUIRED, lang=index.languages[0]):
        with placed(row.place):
            if (new := _read_row(index, _tidy(row.cells))) and found.setdefault(
                (new.checksum, new.doc_id, new.start), new
            ) != new:
                raise MetaphorError(f"{new.word!r} is corrected twice, differently. Remove one.")
    if not found:
        raise MetaphorError(
            f"{path} holds no corrections. Write yes or no in a column {ANSWER!r}, or change a "
            "source or target."
        )
    return list(found.values())


def _tidy(cells: Mapping[str, str]) -> dict[str, str]:
    return {name: cell.strip() for name, cell in cells.items()}


def _read_row(index: Index, cells: Mapping[str, str]) -> Correction | None:
    answer = read_answer(cells.get(ANSWER, ""))
    # Without domains in the results, a column "source" may be the documents' own.
    roles = [r for r in ROLES if r in index.details or r not in index.documents.columns]
    domains = {role: cells[role] for role in roles if role in cells}
    changed = {r: d for r, d in domains.items() if fold(d) != fold(cells.get(unedited(r), ""))}
    # A row without a score is one that the reader added.
    is_meant = answer is not None or cells.get("score") == ""
    # A concordance from `annotate` does not say what the model gave, so the results must.
    unsure = [role for role in changed if unedited(role) not in cells]
    if not is_meant and not changed:
        return None
    try:
        start = _find_word(index, cells, may_be_copied=answer is not False)
    except MetaphorError:
        if is_meant or len(changed) > len(unsure):
            raise
        return None
    row = int(rank(index.flags.start, start))
    is_flagged = row < len(index.flags.start) and index.flags.start[row] == start
    is_meant = answer is not None or (is_meant and not is_flagged)
    for role in unsure:
        given = index.domains.spelled[getattr(index.flags, role)[row]] if is_flagged else ""
        is_comparable = is_flagged and all(_same_numbers(index, row, cells))
        if fold(changed[role]) == fold(given) or not (is_comparable or is_meant):
            del changed[role]
    if not is_meant and not changed:
        return None
    document = int(index.documents.at(start))
    start -= int(index.documents.starts[document])
    seen = {name: cells[name] for name in ("lemma", "pos") if cells.get(name)} | domains
    return replace(
        correction_at(index, document, start, start + len(cells["word"]), answer is not False),
        source=_domain(changed.get("source")),
        target=_domain(changed.get("target")),
        # A row that was copied for a missed word still describes the word that it was copied from.
        seen=seen if is_flagged or _offset(cells) == start else {},
    )


def _domain(name: str | None) -> str | None:
    return NO_VALUE if name is not None and fold(name).strip("'()") in ("", "none", "-") else name


def _same_numbers(index: Index, row: int, cells: Mapping[str, str]) -> Iterator[bool]:
    """They differ if the concordance is from another model, whose domains are no corrections."""
    for name in NUMBERS:
        with suppress(ValueError):
            written = float(cells.get(name, "").replace(",", "."))
            yield abs(written - getattr(index.flags, name)[row]) < 0.006


def _offset(cells: Mapping[str, str]) -> int | None:
    digits = "".join(filter(str.isdecimal, cells.get("start", "").removesuffix(".0")))
    return int(digits) if digits else None


def _find_word(index: Index, cells: Mapping[str, str], may_be_copied: bool) -> int:
    doc_id, word, offset = cells["doc_id"], cells["word"], _offset(cells)
    documents = index.documents.find(doc_id)
    if not documents or not word:
        lack = f"The results have no document {doc_id!r}" if word else "The row has no word"
        raise MetaphorError(f"{lack}. Give the results that this concordance was made from.")
    wanted = Correction(
        doc_id, None, offset, cells.get("left", ""), word, cells.get("right", ""), True
    )
    if (start := locate(index, wanted)) is not None:
        return start
    found = occurrences(index.document_text(documents[0]), replace(wanted, left="", right=""))
    if offset is not None:
        found = [at for at in found if abs(at - offset) <= CONTEXT_CHARACTERS]
    if may_be_copied and len(found) == 1:
        return int(index.documents.starts[documents[0]]) + found[0]
    raise MetaphorError(
        f"{doc_id} has {word!r} {len(found)} times. Put the words before it under 'left'."
        if len(found) > 1
        else f"{doc_id} has no word {word!r}{'' if offset is None else f' at {offset}'}. "
        "Sort whole rows, and leave the column 'start' as it is."
    )
