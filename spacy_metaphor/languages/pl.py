"""Polish."""

from typing import ClassVar

from .profile import Profile


class Polish(Profile):
    name = "Polish"
    models: ClassVar[dict[str, str]] = {"transformer": "et_pl"}
    code_page = "cp1250"
    has_diacritics = True

    def __init__(self) -> None:
        super().__init__("pl")
