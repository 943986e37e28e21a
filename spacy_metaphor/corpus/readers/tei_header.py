"""The title, author, date and speakers that a TEI header gives."""

from collections import deque
from functools import lru_cache
from pathlib import Path

from ...storage.decoding import open_bytes
from .flow import Attributes, Role, XmlFlow

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_FIELDS = ("title", "author", "date", "persName", "surname", "forename")

People = dict[str, dict[str, str]]


class Header(XmlFlow):
    """What a header, or a list of people, says of the text and its speakers."""

    def __init__(self, place: object) -> None:
        super().__init__(place)
        self.meta: dict[str, str] = {}
        self.people: dict[str, dict[str, str]] = {}
        self._person: dict[str, str] = {}
        self._name_parts: dict[str, list[str]] = {}
        self._date = ""
        self._is_first_edition = False

    def role(self, name: str, attributes: Attributes) -> Role:
        if name == "person":
            self._person = self.people[attributes.get(XML_ID, "")] = {}
        elif name == "sex":
            self._person["speaker_gender"] = attributes.get("value", "")
        elif name == "authorGender":
            self.meta["author_gender"] = attributes.get("key", "")
        elif name == "date":
            self._date = attributes.get("when") or attributes.get("from", "")
        elif name == "bibl":
            self._is_first_edition = attributes.get("type") == "firstEdition"
        if name in _FIELDS and "title" not in self.names and "author" not in self.names:
            self.take_text()
        return Role.SKIPPED if name in ("note", "idno") else Role.INLINE

    def closed(self, name: str) -> None:
        if name in ("title", "author") and self.names[-1:] == ["titleStmt"]:
            self.meta.setdefault(name, self.take_text())
        elif name == "date" and "title" not in self.names and "author" not in self.names:
            date = self._date or self.take_text()
            if "setting" in self.names or ("bibl" in self.names and self._is_first_edition):
                self.meta["date"] = date
            elif "sourceDesc" in self.names:
                self.meta.setdefault("date", date)
        elif name in ("surname", "forename") and "person" in self.names:
            self._name_parts.setdefault(name, []).append(self.take_text())
        elif name == "persName" and "person" in self.names:
            parts = [" ".join(self._name_parts.pop(part, ())) for part in ("surname", "forename")]
            whole = ", ".join(filter(None, parts)) or self.take_text()
            self._person.setdefault("speaker_name", whole)


def people_near(path: Path) -> People:
    """ParlaMint lists its speakers in a file beside the sittings, or beside their folders."""
    for folder in path.absolute().parents[:2]:
        for listing in folder.glob("*listPerson.xml"):
            return _read_people(listing, listing.stat().st_mtime_ns)
    return {}


@lru_cache(maxsize=1)
def _read_people(path: Path, changed: int) -> People:
    header = Header(path)
    with open_bytes(path) as file:
        deque(header.feed(file), maxlen=0)
    return header.people
