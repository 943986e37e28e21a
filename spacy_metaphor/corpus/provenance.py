"""What a pipeline's records say of it: the model, its settings, and the details that it gives."""

from typing import Any

from spacy.language import Language

from .. import __version__
from ..annotator import Annotator
from ..component import MetaphorDetector
from ..display import DETAILS
from ..pairs.method import DEFAULT, PairMethod
from .records import ModelInfo

EXPLAINER = "metaphor_explain"


def describe_model(nlp: Language, detector: Annotator) -> ModelInfo:
    method = detector.method if isinstance(detector, MetaphorDetector) else None
    meta = method.folder.meta if method else nlp.meta
    model = ModelInfo(
        name=meta["name"],
        version=meta["version"],
        method=method.name if method else nlp.get_pipe_meta(detector.name).factory,
        threshold=float(detector.threshold),
        scope=detector.scope,
        package=__version__,
        sentences=nlp.get_pipe_config(detector.name)["sentences"],
    )
    if any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        model["parser"] = f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}"
    details: set[str] = set()
    if isinstance(method, PairMethod):
        details |= {"argument", "source", "target"} if method.name == "hgfc" else {"argument"}
        if method.variant != DEFAULT:
            model["variant"] = method.variant
    if explainer := find_explainer(nlp, detector):
        details |= {"paraphrase", "source", "target", "novelty"}
        model["explainer"] = explainer.description
    if details:
        model["details"] = [name for name in DETAILS if name in details]
    return model


def find_explainer(nlp: Language, detector: Annotator) -> Any:
    """The later component that explains what this detector flags, or None."""
    for name, pipe in nlp.pipeline[nlp.pipe_names.index(detector.name) :]:
        is_explainer = nlp.get_pipe_meta(name).factory == EXPLAINER
        if is_explainer and nlp.get_pipe_config(name)["prefix"] == detector.prefix:
            return pipe
    return None
