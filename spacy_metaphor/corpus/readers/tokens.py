"""Making a `Doc` of the tokens, lemmas, tags and parse that a file brings."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...text.sentences import GIVEN_SENTENCES

# In a file that does not mark its documents, the next sentence starts a new one.
MOST_TOKENS = 200_000
_FEATURES = re.compile(r"[^=|]+=[^=|]+(\|[^=|]+=[^=|]+)*")


class Word(NamedTuple):
    form: str
    is_spaced: bool = True
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    feats: str = ""
    head: int | None = None  # As in CoNLL-U: from 1 in the sentence, and 0 for the root.
    deprel: str = ""


def check_heads(words: Sequence[Word]) -> None:
    above = [0, *(word.head or 0 for word in words)]
    if min(above) < 0 or max(above) > len(words):
        raise ValueError("a word has a head outside the sentence.")
    # spaCy cannot hold a circle of heads. Doubling each step up, all must soon reach the root.
    for _ in range(len(above).bit_length()):
        above = [above[head] for head in above]
    if any(above):
        raise ValueError("its heads form a circle.")


def make_doc(sentences: Sequence[Sequence[Word]], vocab: Vocab, are_given: bool = True) -> Doc:
    """Unless the sentences `are_given`, they are paragraphs, and a blank line parts them."""
    if not are_given:
        blank = Word("\n\n", is_spaced=False)
        ended = [[*s[:-1], s[-1]._replace(is_spaced=False), blank] for s in sentences if s]
        sentences = [[word for paragraph in ended for word in paragraph][:-1]]
    words = [word for sentence in sentences for word in sentence]
    if not words:
        return Doc(vocab)
    forms, spaces, lemmas, upos, xpos, feats, heads, deprels = map(list, zip(*words, strict=True))
    structure: dict[str, Any] = {}
    if are_given and None not in heads:
        structure["heads"] = []
        for sentence in sentences:
            before = len(structure["heads"]) - 1
            structure["heads"] += [before + (w.head or at) for at, w in enumerate(sentence, 1)]
        structure["deps"] = ["ROOT" if dep == "root" else dep or "dep" for dep in deprels]
    elif are_given:
        structure["sent_starts"] = [at == 0 for s in sentences for at in range(len(s))]
    return Doc(
        vocab,
        words=forms,
        spaces=spaces,
        lemmas=lemmas if any(lemmas) else None,
        pos=[tag if tag in UNIVERSAL_TAGS else "" for tag in upos] if any(upos) else None,
        tags=xpos if any(xpos) else None,
        morphs=list(map(_valid_features, feats)) if any(feats) else None,
        user_data={GIVEN_SENTENCES: True} if are_given else {},
        **structure,
    )


@lru_cache(maxsize=10_000)
def _valid_features(feats: str) -> str:
    return feats if _FEATURES.fullmatch(feats) else ""
