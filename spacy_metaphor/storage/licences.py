"""A model's licence, which goes wherever its weights do."""

from typing import Any, NamedTuple, Self

NOTICE_FILE = "LICENSE.md"
# What spaCy writes for a pipeline that has none.
_UNSTATED = ("", "n/a")


class Licence(NamedTuple):
    """Empty where the model's maker has stated none."""

    license: str = ""
    # Whose work the weights were learned from.
    credit: str = ""

    @classmethod
    def of(cls, meta: dict[str, Any]) -> Self:
        return cls(*(meta.get(key, "") for key in cls._fields))

    def as_meta(self) -> dict[str, str]:
        return {key: value for key, value in self._asdict().items() if value}

    def notice(self, model: str) -> str:
        return (
            f"The model {model} is under the licence {self.license}.\n\n{self.credit}".strip()
            + "\n"
        )

    def add_to_pipeline(self, meta: dict[str, Any]) -> None:
        """`meta` is the pipeline's, which `nlp.to_disk` and `spacy package` pass on."""
        own = meta.get("license") or ""
        if self.license and self.license not in own:
            added = f"{self.license} (the metaphor model)"
            meta["license"] = added if own in _UNSTATED else f"{own}; {added}"
