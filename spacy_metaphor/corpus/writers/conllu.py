"""An annotated document as CoNLL-U, with the scores and flags in the MISC column."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ...display import DETAILS
from ...text.sentences import find_sentences
from ...text.words import find_words
from ..annotation import Annotated
from ..readers.treebanks import SOURCE_SENTENCES, syntactic_words
from ..records import Record

_DETAIL_KEYS = {name: f"Metaphor{name.title()}" for name in DETAILS}
_OUR_KEYS = ("Metaphor", "Metaphoricity", *_DETAIL_KEYS.values())


def as_conllu(annotated: Annotated) -> Iterator[str]:
    """The document's sentences. One with no words has none."""
    record = annotated.record
    marks = _marks(record)
    doc_id = _one_line(record["doc_id"])
    comments = {"newdoc id": doc_id} | {
        f"meta::{column.replace('=', '_')}": _one_line(value)
        for column, value in record["meta"].items()
        if value
    }
    offset = number = 0
    for data in annotated.docs:
        doc = Doc(Vocab()).from_bytes(data)
        as_read = _as_read(doc)
        for sentence, tokens in as_read or _from_tokens(doc):
            number += 1
            if not as_read:
                sent_id = f"{doc_id.replace(' ', '_').replace('/', '_')}-{number}"
                sentence.metadata = comments | {"sent_id": sent_id} | sentence.metadata
                comments = {}
            for word, token in zip(syntactic_words(sentence), tokens, strict=True):
                misc = {k: v for k, v in (word["misc"] or {}).items() if k not in _OUR_KEYS}
                word["misc"] = marks.get(offset + token.idx, {}) | misc or None
            yield sentence.serialize()
        offset += len(doc.text)


def _marks(record: Record) -> dict[int, dict[str, str]]:
    """By offset. As on a `Doc`, a hyphenated word's first token stands for it."""
    marks = {
        start: {"Metaphor": "No", "Metaphoricity": str(score)}
        for start, _, score in record["judged"]
    }
    for start, _ in record.get("filtered_out", ()):
        marks[start]["Metaphor"] = "FilteredOut"
    for metaphor in record["metaphors"]:
        mark = marks[metaphor["start"]]
        mark["Metaphor"] = "Yes"
        for name, key in _DETAIL_KEYS.items():
            if (value := metaphor.get(name)) is not None:
                # A bar would end the value. UD writes it so in SpacesAfter.
                mark[key] = _one_line(str(value)).replace("|", r"\p")
    return marks


def _as_read(doc: Doc) -> list[tuple[Any, list[Token]]]:
    """The sentences of a CoNLL-U input, unless a pipeline has merged or split their tokens."""
    from conllu.parser import parse_token_and_metadata

    sentences = list(map(parse_token_and_metadata, doc.user_data.get(SOURCE_SENTENCES, [])))
    if sum(len(syntactic_words(sentence)) for sentence in sentences) != len(doc):
        return []
    tokens = iter(doc)
    return [(sentence, [next(tokens) for _ in syntactic_words(sentence)]) for sentence in sentences]


def _from_tokens(doc: Doc) -> Iterator[tuple[Any, list[Token]]]:
    from conllu import TokenList

    for span in _sentences(doc):
        if tokens := [token for token in span if not token.text.isspace()]:
            numbers = {token.i: number for number, token in enumerate(tokens, 1)}
            rows = [_row(token, numbers) for token in tokens]
            yield TokenList(rows, {"text": _one_line(span.text)}), tokens  # type: ignore[arg-type]


def _sentences(doc: Doc) -> list[Span]:
    """The pipeline's sentences if it found any, or else the ones that the model read."""
    if doc.has_annotation("SENT_START"):
        return list(doc.sents)
    words = find_words(doc)
    starts = [words.first_tokens[start] for start, _ in find_sentences(words)[1:]]
    return [doc[start:end] for start, end in pairwise([0, *starts, len(doc)])]


def _row(token: Token, numbers: dict[int, int]) -> dict[str, Any]:
    # spaCy's parser may hang a word on whitespace, which CoNLL-U has no line for.
    head = next((numbers[above.i] for above in token.ancestors if above.i in numbers), 0)
    is_last = token.i + 1 == len(token.doc)
    is_spaced = token.whitespace_ or is_last or token.nbor().text.isspace()
    return {
        "id": numbers[token.i],
        "form": _one_line(token.text),
        "lemma": _one_line(token.lemma_) or None,
        "upos": token.pos_ or None,
        "xpos": token.tag_ or None,
        "feats": str(token.morph) or None,
        "head": head if token.dep_ else None,
        "deprel": (token.dep_ if head else "root") if token.dep_ else None,
        "deps": None,
        "misc": None if is_spaced else {"SpaceAfter": "No"},
    }


def _one_line(text: str) -> str:
    return " ".join(text.split())
