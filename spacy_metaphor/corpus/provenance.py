"""What a pipeline's records say of it: the model, its settings, and the details that it gives."""

from spacy.language import Language

from .. import __version__
from ..annotator import Annotator
from ..component import MetaphorDetector
from ..display import DETAILS
from ..languages import NOVELTY_LANGUAGES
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
    if is_explained(nlp, detector):
        details |= {"paraphrase", "source", "target"}
        if nlp.lang in NOVELTY_LANGUAGES:
            details.add("novelty")
    if details:
        model["details"] = [name for name in DETAILS if name in details]
    return model


def is_explained(nlp: Language, detector: Annotator) -> bool:
    """Whether a later component explains what this detector flags."""
    return any(
        nlp.get_pipe_meta(name).factory == EXPLAINER
        and nlp.get_pipe_config(name)["prefix"] == detector.prefix
        for name in nlp.pipe_names[nlp.pipe_names.index(detector.name) :]
    )
