"""What differs from one language to the next, and what the package ships for each."""

from pathlib import Path

from ..errors import MetaphorError
from .en import English
from .et import Estonian
from .profile import Profile

_MODELS = Path(__file__).parents[1] / "models"
SHIPPED_MODELS = {"en": _MODELS / "en", "et": _MODELS / "et_pl", "pl": _MODELS / "et_pl"}
_PAIR_MODELS = {lang: _MODELS / f"pairs_{lang}" for lang in ("en", "et")}
_BY_METHOD = {
    "transformer": SHIPPED_MODELS,
    "wordnet": _PAIR_MODELS,
    "visual": _PAIR_MODELS,
    **{
        kind: {lang: _MODELS / f"{kind}_{lang}" for lang in ("en", "et")}
        for kind in ("hgfc", "explain")
    },
}
DEFAULT_PARSERS = {"en": "en_core_web_sm"}
NOVELTY_LANGUAGES = ("en",)
_PROFILES = {"en": English(), "et": Estonian()}


def profile(lang: str) -> Profile:
    return _PROFILES.get(lang) or Profile(lang)


def shipped_model(lang: str, method: str = "transformer") -> Path:
    folders = _BY_METHOD[method]
    if lang not in folders:
        kind = "metaphor" if method == "transformer" else repr(method)
        raise MetaphorError(
            f"No {kind} model ships for the language {lang!r}. Use one of "
            f"{', '.join(folders)}, or train your own and give its folder as `model`."
        )
    return folders[lang]
