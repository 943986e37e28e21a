"""Reading TEI XML, such as ELTeC's novels and ParlaMint's speeches, plain or annotated."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from spacy.vocab import Vocab

from ...errors import MetaphorError
from .documents import Document, Reading, with_tokens
from .flow import Attributes, Role, XmlFlow, roles_by_name
from .tei_header import XML_ID, Header, People, people_near
from .tei_tokens import Tokens
from .tokens import MOST_TOKENS, make_doc

_TEXTS = ("TEI", "TEI.2")
# ParlaMint keeps these beside its texts.
_WITHOUT_TEXT = ("listPerson", "listOrg", "taxonomy")
_ROLES = roles_by_name(
    {
        Role.BLOCK: "ab body byline cell closer dateline div epigraph head item lg opener p salute "
        "seg signed sp text trailer u",
        Role.LINE: "l lb",
        Role.SKIPPED: "castList del desc facsimile figDesc fw gap incident interpGrp kinesic note "
        "rdg sourceDoc spanGrp speaker standOff titlePage vocal",
    }
)
_APPARATUS = ("notes", "titlepage", "contents")
_NOT_CHOSEN = ("sic", "orig", "abbr")
_TOKENS = ("w", "pc")
# Up to this many characters for each utterance, what stands between them is just headings.
_HEADINGS = 200


def read_tei(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    flow = _Tei(path, name, reading)
    with reading.open(path) as file:
        for _ in flow.feed(file):
            yield from flow.take_documents()


class _Tei(XmlFlow):
    """A document is each utterance, or else each text."""

    def __init__(self, path: Path, name: str, reading: Reading) -> None:
        super().__init__(path)
        self._path, self._name, self._reading = path, name, reading
        self._header = Header(path)
        self._header_depth = 0
        self._documents: list[Document] = []
        self._count = self._speeches = self._outside = 0
        self._text_id = self._speech_id = ""
        self._speech: dict[str, str] = {}
        self._tokens = Tokens()
        self._vocab = Vocab()

    def take_documents(self) -> list[Document]:
        documents, self._documents = self._documents, []
        return documents

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._header_depth or tag.endswith("teiHeader"):
            self._header_depth += 1
            self._header.start(tag, attributes)
        else:
            super().start(tag, attributes)

    def end(self, tag: str) -> None:
        if self._header_depth:
            self._header_depth -= 1
            self._header.end(tag)
        else:
            super().end(tag)

    def data(self, text: str) -> None:
        if self._header_depth:
            self._header.data(text)
        else:
            super().data(text)

    def role(self, name: str, attributes: Attributes) -> Role:
        if not self.names and name not in (*_TEXTS, "teiCorpus", *_WITHOUT_TEXT):
            raise MetaphorError(
                f"{self.place} is XML, but not TEI: its outermost element is <{name}>. "
                "Save its text as TEI, plain text or a table."
            )
        if name in _TOKENS:
            self._tokens.start_word(self.pieces, name, attributes)
        elif name == "link":
            self._tokens.link(attributes)
        elif name == "s":
            self._tokens.start_sentence(self.pieces)
        else:
            return self._structural_role(name, attributes)
        return Role.INLINE

    def _structural_role(self, name: str, attributes: Attributes) -> Role:
        if name in _TEXTS:
            self._text_id, self._header.meta = attributes.get(XML_ID, ""), {}
        elif name == "u" and "u" not in self.names:
            self._outside += len(self.take_text())
            self._tokens = Tokens()
            self._speech_id, self._speech = attributes.get(XML_ID, ""), self._speaker(attributes)
        elif name == "lb" and attributes.get("break") == "no":
            if self.pieces:
                self.pieces[-1] = self.pieces[-1].rstrip().removesuffix("-")
            return Role.INLINE
        elif name == "ref" and attributes.get("target", "").startswith("#"):
            return Role.MARK
        elif name == "seg" and self.names[-1] != "u":
            return Role.INLINE
        elif (name == "div" and attributes.get("type", "").lower() in _APPARATUS) or (
            name in _NOT_CHOSEN and self.names[-1] == "choice"
        ):
            return Role.SKIPPED
        return _ROLES.get(name, Role.INLINE)

    def closed(self, name: str) -> None:
        if name in _TOKENS:
            self._tokens.end_word(self.pieces)
        elif name == "s":
            self._tokens.end_sentence(self.pieces)
        elif name == "u" and "u" not in self.names:
            self._speeches += 1
            self._add(self._speech_id, self._speech)
        elif name in _TEXTS:
            if not self._speeches:
                self._add(self._text_id if self.names else self._name, self._header.meta)
            elif (outside := self._outside + len(self.take_text())) > _HEADINGS * self._speeches:
                self._reading.notify(
                    f"{self.place}: only the utterances are read, "
                    f"and not the {outside:,} characters outside them."
                )
            self._speeches = self._outside = 0

    def end_paragraph(self) -> None:
        self._tokens.end_paragraph(self.pieces)
        super().end_paragraph()

    @cached_property
    def _listed_people(self) -> People:
        return people_near(self._path)

    def _speaker(self, attributes: Attributes) -> dict[str, str]:
        who = attributes.get("who", "").removeprefix("#")
        person = self._header.people.get(who) or self._listed_people.get(who, {})
        role = attributes.get("ana", "").partition(" ")[0].removeprefix("#")
        meta = {"speaker": who, **person, "role": role, "date": self._header.meta.get("date", "")}
        return {column: value for column, value in meta.items() if value}

    def _add(self, doc_id: str, meta: dict[str, str]) -> None:
        self._count += 1
        doc_id = doc_id or f"{self._name}:{self._count}"
        place = str(self.place) if doc_id == self._name else f"{self.place}, {doc_id}"
        text, tokens = self.take_text(), self._tokens
        self._tokens = Tokens()
        if tokens.faults:
            self._reading.notify(f"{place}: the parse is not used, as {tokens.faults[0]}")
        if sentences := tokens.sentences(text, self._reading.tokenize):
            if len(self._vocab) > MOST_TOKENS:
                self._vocab = Vocab()
            doc = make_doc(sentences, self._vocab, tokens.has_sentences)
            self._documents.append(with_tokens(doc_id, place, meta, doc))
        else:
            self._documents.append(Document(doc_id, place, text, meta))
