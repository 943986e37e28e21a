"""Telling apart results that cannot be compared."""

from collections.abc import Callable

from ..corpus.records import Record
from ..errors import MetaphorError


def describe_detector(record: Record) -> str:
    """Everything but the text that decides which words are flagged."""
    model = record["model"]
    method = ", ".join(filter(None, [model["method"], model.get("variant")]))
    return (
        f"model {model['name']} {model['version']} ({method}), threshold "
        f"{model['threshold']:g}, scope {model['scope']}, language {record['lang']}"
    )


def describe_setting(record: Record) -> str:
    """The same, and what decides which of the flagged words are kept."""
    min_novelty = record["model"].get("min_novelty")
    kept = "" if min_novelty is None else f", kept from novelty {min_novelty:g}"
    return describe_detector(record) + kept


def check_same_setting(
    first: Record, record: Record, remedy: str, describe: Callable[[Record], str] = describe_setting
) -> None:
    if describe(first) != describe(record):
        raise MetaphorError(
            f"These results cannot be compared. {first['doc_id']} is from "
            f"{describe(first)}; {record['doc_id']} is from {describe(record)}. "
            f"{remedy}"
        )
