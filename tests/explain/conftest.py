from pathlib import Path

import pytest
import spacy

from spacy_metaphor.attributes import EXPLANATIONS


@pytest.fixture(scope="session")
def explainer():
    """The shipped English model. Tests must not change it."""
    return spacy.blank("en").add_pipe("metaphor_explain")


@pytest.fixture(scope="session")
def flag():
    """A doc in which the words marked with a star are flagged by hand."""
    tokenizers = {lang: spacy.blank(lang) for lang in ("en", "et", "pl")}

    def make(marked, prefix="", lang="en"):
        doc = tokenizers[lang](marked.replace("*", ""))
        stars = [place for place, character in enumerate(marked) if character == "*"]
        starts = {place - earlier for earlier, place in enumerate(stars)}
        for token in doc:
            token._.set(prefix + "is_metaphor", token.idx in starts)
        return doc

    return make


@pytest.fixture(scope="session")
def explanations():
    """Of each token that has any: its paraphrase, source, target and novelty."""

    def read(doc, prefix=""):
        values = {t.text: tuple(t._.get(prefix + name) for name in EXPLANATIONS) for t in doc}
        return {text: own for text, own in values.items() if own != (None,) * 4}

    return read


@pytest.fixture(scope="session")
def stored():
    """A small explainer of format 1, with word lists of its own."""
    return Path(__file__).parent / "format_1"
