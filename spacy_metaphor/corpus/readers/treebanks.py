"""Reading CoNLL-U and `.spacy` files, whose tokens, lemmas and tags are kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...errors import MetaphorError
from ...storage.decoding import open_bytes, open_decoded
from ...storage.grids import cell_text, column_name
from .documents import Document, Reading, doc_to_bytes, file_meta

# In `Doc.user_data`: the sentences as the file had them, so that CoNLL-U output loses nothing.
SOURCE_SENTENCES = "conllu"
_LONGEST_TOKENS = 200_000
_FIELDS = 10
_FEATURES = re.compile(r"[^=|]+=[^=|]+(\|[^=|]+=[^=|]+)*")


def read_doc_bin(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    with open_bytes(path) as file:
        data = file.read()
    try:
        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), 1):
            doc_id = cell_text(doc.user_data.get("doc_id")) or f"{name}:{number}"
            stored = doc.user_data.get("meta")
            fields = stored.items() if isinstance(stored, dict) else []
            meta = {column_name(str(key)): cell_text(value) for key, value in fields}
            yield Document(doc_id, f"{path}, document {number}", doc.text, meta, doc_to_bytes(doc))
    except (ValueError, KeyError, TypeError) as error:
        raise MetaphorError(f"{path} is not a .spacy file, as DocBin writes them.") from error


def read_conllu(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    with open_decoded(path, reading.lang, reading.encoding) as file:
        for number, group in enumerate(_by_document(_sentences(file, path, reading)), 1):
            comments = group[0][1].metadata
            meta = {
                column_name(key.removeprefix("meta::")): value
                for key, value in comments.items()
                if key.startswith("meta::") and value
            }
            doc = conllu_to_doc([sentence for _, sentence in group if sentence], Vocab())
            yield Document(
                comments.get("newdoc id") or f"{name}:{number}",
                f"{path}, line {group[0][0]}",
                doc.text,
                meta or file_meta(name),
                doc_to_bytes(doc),
            )


def _sentences(lines: Iterable[str], path: Path, reading: Reading) -> Iterator[tuple[int, Any]]:
    """Each good sentence, with the number of its first line."""
    from conllu.exceptions import ParseException

    for is_filled, group in groupby(enumerate(lines, 1), key=lambda pair: bool(pair[1].strip())):
        numbers, block = zip(*group, strict=True)
        if is_filled:
            try:
                sentence = _parse_sentence(block)
            except (ParseException, ValueError) as error:
                reading.on_error(MetaphorError(f"{path}, sentence at line {numbers[0]}: {error}"))
            else:
                yield numbers[0], sentence


def _parse_sentence(lines: Sequence[str]) -> Any:
    from conllu.parser import parse_token_and_metadata

    for line in lines:
        if not line.startswith("#") and len(line.strip().split("\t")) != _FIELDS:
            raise ValueError(f"{line.strip()[:60]!r} is not {_FIELDS} fields with tabs between.")
    sentence = parse_token_and_metadata("".join(lines))
    words = syntactic_words(sentence)
    if [word["id"] for word in words] != list(range(1, len(words) + 1)):
        raise ValueError("its words are not numbered 1, 2, 3. Is a blank line missing?")
    if not all(word["form"] and 0 <= (word["head"] or 0) <= len(words) for word in words):
        raise ValueError("a word has no form, or a head outside the sentence.")
    # spaCy cannot hold a circle of heads. Doubling each step up, all must soon reach the root.
    above = [0, *(word["head"] or 0 for word in words)]
    for _ in range(len(above).bit_length()):
        above = [above[head] for head in above]
    if any(above):
        raise ValueError("its heads form a circle.")
    return sentence


def syntactic_words(sentence: Any) -> list[Any]:
    """Without the lines for multiword tokens and empty nodes."""
    return [token for token in sentence if isinstance(token["id"], int)]


def _by_document(sentences: Iterable[tuple[int, Any]]) -> Iterator[list[tuple[int, Any]]]:
    group: list[tuple[int, Any]] = []
    tokens = 0
    for line, sentence in sentences:
        is_new = "newdoc" in sentence.metadata or "newdoc id" in sentence.metadata
        if group and (is_new or tokens >= _LONGEST_TOKENS):
            yield group
            group, tokens = [], 0
        group.append((line, sentence))
        tokens += len(sentence)
    if group:
        yield group


def conllu_to_doc(sentences: list[Any], vocab: Vocab) -> Doc:
    """A token for each syntactic word."""
    from conllu.serializer import serialize_field

    words: list[Any] = []
    spaces: list[bool] = []
    heads: list[int] = []
    for sentence in sentences:
        own = syntactic_words(sentence)
        heads += [len(words) + (word["head"] or word["id"]) - 1 for word in own]
        spaces += _spaces(sentence, own)
        words += own

    def column(field: str) -> list[str]:
        values = (serialize_field(word[field]) for word in words)
        return ["" if value == "_" else value for value in values]

    is_parsed = all(word["head"] is not None for word in words)
    return Doc(
        vocab,
        words=[word["form"] for word in words],
        spaces=spaces,
        lemmas=column("lemma"),
        pos=[tag if tag in UNIVERSAL_TAGS else "" for tag in column("upos")],
        tags=column("xpos"),
        morphs=[feats if _FEATURES.fullmatch(feats) else "" for feats in column("feats")],
        heads=heads if is_parsed else None,
        deps=[{"root": "ROOT"}.get(dep, dep or "dep") for dep in column("deprel")]
        if is_parsed
        else None,
        sent_starts=None if is_parsed else [word["id"] == 1 for word in words],
        user_data={SOURCE_SENTENCES: [sentence.serialize() for sentence in sentences]},
    )


def _spaces(sentence: Any, words: list[Any]) -> list[bool]:
    def is_spaced(token: Any) -> bool:
        return (token["misc"] or {}).get("SpaceAfter") != "No"

    spaces = list(map(is_spaced, words))
    for token in sentence:
        match token["id"]:
            case (first, "-", last) if last <= len(words):
                # The parts of a multiword token, such as "chciał", "by" and "m", run together.
                spaces[first - 1 : last] = [False] * (last - first) + [is_spaced(token)]
    return spaces
