"""Keeping only the metaphors that are fresh enough."""

from spacy.tokens import Doc

from ..annotator import Annotator
from ..attributes import EXPLANATIONS, FLAG, flagged_runs
from .records import FILTERED_FORMAT, Record


def keep_fresh(record: Record, min_novelty: float) -> None:
    """A metaphor whose novelty is unknown is not known to be fresh, so it goes too."""
    flagged, record["metaphors"] = record["metaphors"], []
    record["filtered_out"] = []
    for found in flagged:
        if (novelty := found.get("novelty")) is not None and novelty >= min_novelty:
            record["metaphors"].append(found)
        else:
            record["filtered_out"].append((found["start"], found["end"]))
    record["format"] = FILTERED_FORMAT
    record["model"] = {**record["model"], "min_novelty": min_novelty}


def unflag_filtered(doc: Doc, record: Record, detector: Annotator) -> None:
    """Make the doc agree with its record. The scores stay."""
    for start, end in record["filtered_out"]:
        for token in doc.char_span(start, end) or ():
            token._.set(detector.prefix + FLAG, False)
            for name in EXPLANATIONS:
                token._.set(detector.prefix + name, None)
    if detector.spans_key is not None:
        doc.spans[detector.spans_key] = flagged_runs(doc, detector.prefix)
