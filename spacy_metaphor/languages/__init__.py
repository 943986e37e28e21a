"""One record a language. To add a language, write its `Profile` and list it in `LANGUAGES`."""

from pathlib import Path

from ..errors import MetaphorError
from .en import English
from .et import Estonian
from .pl import Polish
from .profile import Profile

LANGUAGES = {language.lang: language for language in (English(), Estonian(), Polish())}
# For help texts and messages: "en, et or pl".
LANGUAGE_CODES = " or ".join(", ".join(LANGUAGES).rsplit(", ", 1))
_MODELS = Path(__file__).parents[1] / "models"


def profile(lang: str) -> Profile:
    return LANGUAGES.get(lang) or Profile(lang)


def shipped_model(lang: str, method: str = "transformer") -> Path:
    served = [code for code, language in LANGUAGES.items() if method in language.models]
    if lang not in served:
        kind = "metaphor" if method == "transformer" else repr(method)
        raise MetaphorError(
            f"No {kind} model ships for the language {lang!r}. Use one of "
            f"{', '.join(served)}, or train your own and give its folder as `model`."
        )
    return _MODELS / LANGUAGES[lang].models[method]
