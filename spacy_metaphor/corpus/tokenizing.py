"""Tokenizing users' text: in linear time whatever it holds, and with a token for each word."""

import re

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..text.tokens import split_glued

# spaCy's time grows with the square of a run that has no space, such as a ruler or base64.
_LONG_RUN = re.compile(r"(?<!\S)(\S{101,})( ?)")
# Not inside a word, if that can be helped.
_PIECE = re.compile(r".{1,300}(?![^\W\d_])|.{1,300}")


def tokenize(nlp: Language, text: str) -> Doc:
    if not isinstance(nlp.tokenizer, Tokenizer):
        return nlp.make_doc(text)  # Such as Stanza's, whose tokens come with a parse.
    first, *rest = _LONG_RUN.split(text)
    doc = nlp.tokenizer(first)
    if rest:
        tokens = [(token.text, bool(token.whitespace_)) for token in doc]
        for run, space, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            *pieces, last = _PIECE.findall(run)
            tokens += [*((piece, False) for piece in pieces), (last, bool(space))]
            tokens += [(token.text, bool(token.whitespace_)) for token in nlp.tokenizer(after)]
        doc = Doc(nlp.vocab, [word for word, _ in tokens], [space for _, space in tokens])
    return split_glued(doc)
