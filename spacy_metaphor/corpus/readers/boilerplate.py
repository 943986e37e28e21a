"""Cutting off what is not the author's: publishers' licences, and encoded attachments."""

import re

from ...storage.decoding import Notify

_GUTENBERG_MARK = re.compile(
    r"""
      \*{3}\ ?(?P<side>START|END)\ OF\ (?:THIS\ |THE\ )?(?:COPYRIGHTED\ )?PROJECT\ GUTENBERG
        (?:[^*]{0,300}\*{3}|.*)
    | \*END\*?\ ?THE\ SMALL\ PRINT.*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CREDITS = re.compile(
    r"\s*(?:Produced|E-?text prepared|This e-?(?:text|book) was \w+) by.*(?:\n.+){0,8}", re.I
)
_LAST_LINES = re.compile(r"^End of (?:the |this )?Project Gutenberg.*(?:\n.+)?\s*\Z", re.I | re.M)
_WOLNE_LEKTURY = re.compile(
    r"^(?:-{5}\s{1,9})?(?:Ta lektura, podobnie jak tysiące innych|Wszystkie zasoby Wolnych Lektur)",
    re.MULTILINE,
)
_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{60,}+={0,2}\n?)++(?:[\w+/]{0,59}==?)?")
_SHORTEST_ATTACHMENT = 1_000
# More than this before or after a mark is another text, in a file that joins several.
_LONGEST_LICENCE = 30_000
_LONGEST_FOOTER = 5_000


def without_boilerplate(text: str, place: object, notify: Notify) -> str:
    for what, cut in (
        ("Project Gutenberg's header and licence", _cut_gutenberg),
        ("Wolne Lektury's footer", _cut_wolne_lektury),
        ("data in base64", _cut_base64),
    ):
        kept = cut(text)
        if len(kept) < len(text):
            notify(f"{place}: cut off {what} ({len(text) - len(kept):,} characters).")
            text = kept.strip() + "\n"
    return text


def _cut_gutenberg(text: str) -> str:
    if "***" not in text and "*END" not in text:
        return text
    kept: list[str] = []
    start, has_ended = 0, False
    for mark in _GUTENBERG_MARK.finditer(text):
        before, start = text[start : mark.start()], mark.end()
        has_ended = (mark["side"] or "").upper() == "END"
        if has_ended:
            kept.append(_LAST_LINES.sub("", before))
            continue
        if len(before) > _LONGEST_LICENCE:
            kept.append(before)
        if credits := _CREDITS.match(text, start):
            start = credits.end()
    if not has_ended or len(text) - start > _LONGEST_LICENCE:
        kept.append(text[start:])
    return "\n\n".join(kept)


def _cut_base64(text: str) -> str:
    def kept(run: re.Match[str]) -> str:
        is_data = len(run[0]) >= _SHORTEST_ATTACHMENT and any(map(str.isdigit, run[0]))
        return "\n" if is_data else run[0]

    return _BASE64.sub(kept, text)


def _cut_wolne_lektury(text: str) -> str:
    footer = _WOLNE_LEKTURY.search(text, max(len(text) - _LONGEST_FOOTER, 0))
    return text[: footer.start()] if footer else text
