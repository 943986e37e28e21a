"""Finding the pipeline that a command's argument names."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..annotator import Annotator
from ..errors import MetaphorError
from ..languages import SHIPPED_MODELS, shipped_model
from ..methods import check_choice, make_method
from ..pairs.calibration import with_encoder
from ..pairs.method import PairMethod
from ..storage.model_folder import ModelFolder, is_model_folder
from ..tagger.trainable import MetaphorTagger


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang.lower())
    except ImportError as error:
        raise MetaphorError(
            f"spaCy has no language {lang!r}. Use a code such as {', '.join(SHIPPED_MODELS)}."
        ) from error


def ready_pipeline(lang: str, **options: Any) -> Language:
    """A blank pipeline with the `metaphor` component. Options that are None keep their default."""
    nlp = blank_pipeline(lang)
    nlp.add_pipe(
        "metaphor", config={key: value for key, value in options.items() if value is not None}
    )
    return nlp


def load_pipeline(name: str) -> Language:
    try:
        return spacy.load(name)
    except OSError as error:
        raise MetaphorError(
            f"{name} is not a spaCy pipeline. Give a pipeline's folder, such as "
            "training/model-best, or the name of an installed one."
        ) from error


def load_any(name: str, lang: str | None, scope: str | None) -> Language:
    """From a language code, an exported folder or a spaCy pipeline."""
    if name in SHIPPED_MODELS:
        return ready_pipeline(name, scope=scope)
    if is_model_folder(Path(name)):
        languages = list(ModelFolder.from_disk(Path(name)).meta["offsets"])
        if lang is None and len(languages) > 1:
            raise MetaphorError(f"{name} is for {', '.join(languages)}. Choose one with --lang.")
        return ready_pipeline(lang or languages[0], model=name, scope=scope)
    nlp = load_pipeline(name)
    if scope is not None:
        last_detector(nlp).set_scope(scope)
    if lang is not None and nlp.lang == "xx":
        # A multilingual teacher must read each language with that language's tokenizer.
        nlp.tokenizer = blank_pipeline(lang).tokenizer
    return nlp


def load_pair_method(
    lang: str, method: str, variant: str | None, model: Path | None, encoder: str | None = None
) -> PairMethod:
    variant = check_choice(method, variant)
    folder = ModelFolder.from_disk(model or shipped_model(lang, method))
    if encoder is not None:
        if "bert" not in variant or method == "hgfc":
            raise MetaphorError(
                f"The {method} variant {variant!r} runs no encoder. Leave out --encoder."
            )
        folder = with_encoder(folder, encoder)
    scorer = make_method(folder, method=method, lang=lang, variant=variant)
    if not isinstance(scorer, PairMethod):
        raise MetaphorError(f"The method {method!r} judges no pairs. Use wordnet, visual or hgfc.")
    return scorer


def last_detector(nlp: Language) -> Annotator:
    return _last_pipe(nlp, Annotator, "metaphor or metaphor_tagger")


def load_tagger(name: str) -> MetaphorTagger:
    return _last_pipe(load_pipeline(name), MetaphorTagger, "metaphor_tagger")


def _last_pipe(nlp: Language, kind: type, description: str) -> Any:
    for _, pipe in reversed(nlp.pipeline):
        if isinstance(pipe, kind):
            return pipe
    raise MetaphorError(
        f"The pipeline has no {description} component, only {nlp.pipe_names}. Give one that has."
    )
