"""Showing a text with its metaphors highlighted, and what is known of each."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any

from spacy import displacy
from spacy.displacy.templates import TPL_ENT
from spacy.tokens import Doc, Span

from .attributes import (
    ARGUMENT,
    FLAG,
    NOVELTY,
    PARAPHRASE,
    SOURCE,
    TARGET,
    read_values,
    read_word_value,
)
from .text.words import find_words

# The attributes that tell more of a metaphor, by their names in records and tables.
DETAILS = {
    "paraphrase": PARAPHRASE,
    "source": SOURCE,
    "target": TARGET,
    "novelty": NOVELTY,
    "argument": ARGUMENT,
}


def read_details(word: Span, names: Iterable[str], prefix: str = "") -> dict[str, Any]:
    return {name: read_word_value(word, prefix + DETAILS[name]) for name in names}


def describe_details(details: Mapping[str, Any]) -> str:
    """As in `means "consumed"; FOOD → MONEY; novelty 0.62`. Empty if nothing is known."""
    paraphrase, source, target, novelty, argument = map(details.get, DETAILS)
    facts = [
        paraphrase and f'means "{paraphrase}"',
        (source or target) and f"{source or '?'} → {target or '?'}",
        None if novelty is None else f"novelty {novelty:.2f}",
        argument and f'said of "{argument}"',
    ]
    return "; ".join(filter(None, facts))


def _flagged_words(doc: Doc, prefix: str) -> Iterator[Span]:
    flags = (read_values(doc, prefix + FLAG) == 1).tolist()
    return (
        doc[start:end] for start, end in find_words(doc).token_ranges() if any(flags[start:end])
    )


def highlights(doc: Doc, prefix: str = "") -> list[tuple[int, int]]:
    """The character range of each flagged word; a hyphenated word is covered whole."""
    return [(word.start_char, word.end_char) for word in _flagged_words(doc, prefix)]


def _as_entity(word: Span, prefix: str) -> dict[str, Any]:
    hint = describe_details(read_details(word, DETAILS, prefix))
    params = {"tooltip": hint and f' title="{escape(hint)}"'}
    return {"start": word.start_char, "end": word.end_char, "label": "M", "params": params}


def render(
    docs: Doc | Iterable[Doc], *, prefix: str = "", page: bool = False, jupyter: bool | None = None
) -> str:
    """Highlight the metaphors with displaCy: shown in a notebook, returned as HTML elsewhere.

    Pointing at a word shows its explanation, if it has one.
    """
    parsed = [
        {
            "text": doc.text,
            "ents": [_as_entity(word, prefix) for word in _flagged_words(doc, prefix)],
        }
        for doc in ([docs] if isinstance(docs, Doc) else docs)
    ]
    options = {"colors": {"M": "#ffd866"}, "template": TPL_ENT.replace("<mark", "<mark{tooltip}")}
    return displacy.render(
        parsed, style="ent", manual=True, options=options, page=page, jupyter=jupyter
    )
