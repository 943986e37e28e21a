"""Reading the running text of HTML, Markdown and Word files."""

import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from ...errors import MetaphorError
from ...storage.archives import ZIP_ERRORS, check_swelling
from ...storage.decoding import LONGEST_LINE, open_bytes
from .documents import Document, Reading
from .flow import Attributes, Flow, Role, XmlFlow, roles_by_name
from .texts import whole_file

_HTML_ROLES = roles_by_name(
    {
        Role.BLOCK: "address article aside blockquote caption center dd details div dl dt "
        "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main ol p section summary "
        "table td th tr ul",
        Role.LINE: "br",
        Role.PREFORMATTED: "pre",
        Role.MARK: "sup",
        Role.SKIPPED: "audio button canvas dialog head iframe math nav noscript object rp rt "
        "script select style svg template textarea title video",
    }
)
_PAGE_PARTS = ("header", "footer", "aside")
_PAGE_ROLES = ("navigation", "banner", "contentinfo", "search", "doc-pagebreak")
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none")
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:)(?:.*\n){1,200}?(?:---|\.\.\.)\n")
_WORD_ROLES = {
    "p": Role.BLOCK,
    **dict.fromkeys(["br", "cr"], Role.LINE),
    # Tracked deletions, fields' codes, and drawings, whose text boxes stand outside the flow.
    **dict.fromkeys(
        ["pPr", "rPr", "del", "moveFrom", "instrText", "drawing", "pict", "object", "oMath", "rt"],
        Role.SKIPPED,
    ),
}
_WORD_SIGNS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_MAIN_PART = re.compile(r"word/document\d*\.xml")


class _Html(Flow):
    def role(self, name: str, attributes: Attributes) -> Role:
        if name in _PAGE_PARTS and "article" not in self.names[-20:]:
            return Role.SKIPPED
        # A page may hide its whole body until a script has run.
        if attributes and name not in ("html", "body") and _is_not_text(attributes):
            return Role.SKIPPED
        return _HTML_ROLES.get(name, Role.INLINE)


def _is_not_text(attributes: Attributes) -> bool:
    return (
        "hidden" in attributes
        or attributes.get("role") in _PAGE_ROLES
        or "pagenum" in attributes.get("class", "")
        or _UNSEEN_STYLE.search(attributes.get("style", "")) is not None
    )


class _Word(XmlFlow):
    def role(self, name: str, attributes: Attributes) -> Role:
        if name in _WORD_SIGNS:
            self.pieces.append(_WORD_SIGNS[name])
        return _WORD_ROLES.get(name, Role.INLINE)

    def data(self, text: str) -> None:
        if self.names[-1] == "t":
            super().data(text)


def html_text(html: str, place: object) -> str:
    from lxml import etree

    flow = _Html(place)
    # Without `huge_tree`, the parser would stop at a long script or a picture's data.
    parser = etree.HTMLParser(target=flow, huge_tree=True, no_network=True)
    parser.feed(html or " ")
    parser.close()
    return flow.take_text()


def read_html(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    yield whole_file(html_text(reading.read_whole(path, LONGEST_LINE), path), path, name, reading)


def read_markdown(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    # Line breaks stay, for verse. An indented paragraph is likelier prose than code.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    parser.disable("code").add_render_rule("fence", lambda *_: "")
    html = parser.render(_FRONT_MATTER.sub("", reading.read_whole(path)))
    yield whole_file(html_text(html, path), path, name, reading)


def read_docx(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    """Headers, footers, notes and comments are in other parts of the file than the main one."""
    flow = _Word(path)
    with open_bytes(path) as file:
        try:
            package = ZipFile(file)
            check_swelling(path, [part.file_size for part in package.filelist])
            [main, *_] = [*filter(_MAIN_PART.fullmatch, package.namelist()), "word/document.xml"]
            deque(flow.feed(package.open(main)), maxlen=0)
        except (KeyError, *ZIP_ERRORS) as error:
            raise MetaphorError(
                f"{path} is not a whole .docx file without a password. Save it again from Word."
            ) from error
    yield whole_file(flow.take_text(), path, name, reading)
