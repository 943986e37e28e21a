"""Telling apart results that cannot be compared."""

from typing import NamedTuple

from ..corpus.records import ModelInfo, Record
from ..errors import MetaphorError


class Setting(NamedTuple):
    lang: str
    model: ModelInfo

    def describe_detector(self) -> str:
        """Everything but the text that decides which words are flagged."""
        model = self.model
        method = ", ".join(filter(None, [model["method"], model.get("variant")]))
        rule = model.get("sentences", "auto")
        return (
            f"model {model['name']} {model['version']} ({method}), threshold "
            f"{model['threshold']:g}, scope {model['scope']}, "
            f"{'' if rule == 'auto' else f'sentences {rule}, '}language {self.lang}"
        )

    def describe(self) -> str:
        """The same, and what decides which of the flagged words are kept."""
        min_novelty = self.model.get("min_novelty")
        kept = "" if min_novelty is None else f", kept from novelty {min_novelty:g}"
        return self.describe_detector() + kept

    def describe_explainer(self) -> str | None:
        """None where nothing named domains."""
        if "source" not in self.model.get("details", ()):
            return None
        if name := self.model.get("explainer"):
            return f"the explainer {name}"
        return (
            "the model's lexicon" if self.model["method"] == "hgfc" else "an unrecorded explainer"
        )


def are_mixed(settings: list[Setting]) -> bool:
    explainers = {setting.describe_explainer() for setting in settings} - {None}
    return len(explainers) > 1 or len({setting.describe() for setting in settings}) > 1


class SettingCheck:
    """Collects records' settings. Given a remedy to name, it refuses those that do not compare."""

    def __init__(self, remedy: str | None, *, detector_only: bool = False) -> None:
        self.found: list[Setting] = []
        self._remedy = remedy
        self._describers = (
            [Setting.describe_detector]
            if detector_only
            else [Setting.describe, Setting.describe_explainer]
        )
        self._first: dict[object, tuple[str, str]] = {}

    def add(self, record: Record) -> str:
        """Gives the description of the record's setting."""
        setting = Setting(record["lang"], record["model"])
        if setting not in self.found:
            self.found.append(setting)
            for describe in self._describers if self._remedy else ():
                if description := describe(setting):
                    self._compare(describe, record["doc_id"], description)
        return setting.describe()

    def _compare(self, aspect: object, doc_id: str, description: str) -> None:
        first_id, first = self._first.setdefault(aspect, (doc_id, description))
        if first != description:
            raise MetaphorError(
                f"These results cannot be compared. {first_id} is from {first}; "
                f"{doc_id} is from {description}. {self._remedy}"
            )
