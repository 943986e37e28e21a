"""The methods that `metaphor` offers, each imported only when it is chosen."""

from importlib import import_module
from pathlib import Path
from typing import Any

from .component import Method
from .errors import MetaphorError
from .languages import shipped_model
from .pairs.calibration import with_encoder
from .pairs.method import DEFAULT, PairMethod
from .storage.model_folder import ModelFolder

_CLASSES = {
    "transformer": "tagger.runtime.TransformerMethod",
    "wordnet": "wordnet.method.WordNetMethod",
    "visual": "visual.method.VisualMethod",
    "hgfc": "hgfc.method.HGFCMethod",
}


def method_class(method: str) -> Any:
    if method not in _CLASSES:
        raise MetaphorError(f"There is no method {method!r}. Use one of {', '.join(_CLASSES)}.")
    module, _, name = _CLASSES[method].rpartition(".")
    return getattr(import_module(f".{module}", __package__), name)


def check_choice(method: str, variant: str | None) -> str:
    """The variant's name, once it is known to be one of the method's."""
    variants = getattr(method_class(method), "variants", (DEFAULT,))
    if variant is not None and variant not in variants:
        remedy = f"Use one of {', '.join(variants)}." if variants[1:] else "Leave `variant` out."
        raise MetaphorError(f"method={method!r} has no variant {variant!r}. {remedy}")
    return variant or DEFAULT


def make_method(
    folder: ModelFolder, *, method: str, lang: str, variant: str, threads: int | None = None
) -> Method:
    served = folder.meta.get("methods") or [folder.meta.get("method", method)]
    if method not in served:
        raise MetaphorError(
            f"The model {folder.meta.get('name')!r} is for the method "
            f"{' or '.join(map(repr, served))}, not {method!r}. Set `method` to match it."
        )
    options = {} if variant == DEFAULT else {"variant": variant}
    return method_class(method)(folder, lang=lang, threads=threads, **options)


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
