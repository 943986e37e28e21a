"""A record's text with its metaphors marked, for a terminal or a web page."""

import re
from collections.abc import Callable, Iterable, Iterator
from html import escape

from ...display import describe_details
from ..records import Metaphor, Record

# All control characters but the tab and the line feed.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PAGE_TOP = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Metaphors</title>
<style>
body { font: 1.1rem/1.6 Georgia, serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem; }
article { content-visibility: auto; contain-intrinsic-size: auto 30rem; overflow-wrap: anywhere; }
h2, .about { font-family: system-ui, sans-serif; }
h2 { font-size: 1.1rem; margin: 2.5rem 0 0; }
.about { font-size: 0.85rem; color: #555; margin: 0 0 1rem; }
.text { white-space: pre-wrap; }
mark { background: #ffd866; border-radius: 0.2em; }
</style>
</head>
<body>
"""


def printable(text: str) -> str:
    """With control characters spelled out, so that a text cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def for_terminal(record: Record, colour: bool) -> str:
    pattern = "\x1b[30;43m{}\x1b[0m" if colour else "[{}]"

    def mark(word: str, found: Metaphor) -> str:
        details = printable(describe_details(found))
        return pattern.format(word) + (details and f" {{{details}}}")

    return _marked(record, printable, mark)


def as_page(records: Iterable[Record]) -> Iterator[str]:
    yield _PAGE_TOP
    for record in records:
        facts = [f"{column}: {value}" for column, value in record["meta"].items() if value]
        facts.append(f"{len(record['metaphors']):,} of {record['words']:,} words flagged")
        if (min_novelty := record["model"].get("min_novelty")) is not None:
            facts.append(f"only those with a novelty of {min_novelty:g} or more")
        text = _marked(record, escape, _with_tooltip)
        yield (
            f'<article lang="{escape(record["lang"])}">\n<h2>{escape(record["doc_id"])}</h2>\n'
            f'<p class="about">{escape(" · ".join(facts))}</p>\n'
            f'<div class="text">{text}</div>\n</article>\n'
        )
    yield "</body>\n</html>\n"


def _with_tooltip(word: str, found: Metaphor) -> str:
    hint = "; ".join(filter(None, [f"{found['score']:.2f}", describe_details(found)]))
    return f'<mark title="{escape(hint)}">{word}</mark>'


def _marked(
    record: Record, make_safe: Callable[[str], str], mark: Callable[[str, Metaphor], str]
) -> str:
    pieces, done = [], 0
    for metaphor in record["metaphors"]:
        pieces.append(make_safe(record["text"][done : metaphor["start"]]))
        pieces.append(mark(make_safe(metaphor["word"]), metaphor))
        done = metaphor["end"]
    return "".join([*pieces, make_safe(record["text"][done:])])
