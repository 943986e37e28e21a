"""The methods that `metaphor` offers, each imported only when it is chosen."""

from importlib import import_module
from typing import Any

from .component import Method
from .errors import MetaphorError
from .pairs.method import DEFAULT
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
