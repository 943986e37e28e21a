"""Building the table of senses: each lemma's sources and paraphrases, with a vector for each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import minibatch
from transformers import PreTrainedTokenizerFast

from ...attributes import PARAPHRASE, SOURCE, read_stored
from ...encoder.pretrained import load_pretrained
from ...gold.meanings import PARAPHRASE_SEPARATOR
from ...meanings.heads import PARAPHRASE_WIDTH
from ...meanings.inventory import SOURCES
from ...meanings.senses import NONE, Senses, Uses, entry
from ...text.lemmas import lemma_of
from ...text.spelling import common_words
from ...text.words import find_words
from ..datasets.meanings import Sense

# The vectors' axes come from common words, so that a teacher outlives a change of the labels.
_AXIS_WORDS = 4_000


def build_senses(
    docs: Mapping[str, Iterable[Doc]], lexicons: Mapping[str, Sequence[Sense]], encoder: str
) -> Senses:
    """`docs` and `lexicons` are by language. `encoder` names a sentence encoder."""
    counts: dict[str, Counter[tuple[str | None, str | None]]] = defaultdict(Counter)
    for lang, gold in docs.items():
        for doc in gold:
            for word, source, wordings in _labelled_words(doc):
                for wording in wordings:
                    counts[entry(lang, lemma_of(word, lang))][source, wording] += (
                        len(wordings) ** -0.5
                    )  # type: ignore[assignment]
    for lang, lexicon in lexicons.items():
        for lemma, source, listed in lexicon:
            for rank, wording in enumerate(listed, 1):
                counts[entry(lang, lemma)][source, wording] += 1 / rank  # type: ignore[assignment]
    pairs = [(*pair, weight) for uses in counts.values() for pair, weight in uses.items()]
    paraphrases = sorted({wording for _, wording, _ in pairs if wording})
    numbers = {wording: number for number, wording in enumerate(paraphrases)}
    uses = Uses(
        np.array([SOURCES.index(source) if source else NONE for source, _, _ in pairs], np.int8),
        np.array([numbers.get(wording or "", NONE) for _, wording, _ in pairs], np.int32),
        np.array([weight for _, _, weight in pairs], np.float16),
    )
    common = [word for lang in docs for word in list(common_words(lang).usual)[:_AXIS_WORDS]]
    axis_vectors, vectors = np.split(_embed([*common, *paraphrases], encoder), [len(common)])
    mean = axis_vectors.mean(axis=0)
    _, spreads, axes = np.linalg.svd(axis_vectors - mean, full_matrices=False)
    # Evening the axes out by half keeps the first few from deciding every likeness.
    reduced = (vectors - mean) @ (axes.T / np.sqrt(spreads))[:, :PARAPHRASE_WIDTH]
    padded = np.pad(reduced, [(0, 0), (0, PARAPHRASE_WIDTH - reduced.shape[1])])
    return Senses({name: len(own) for name, own in counts.items()}, uses, paraphrases, padded)


def _labelled_words(doc: Doc) -> Iterable[tuple[str, str | None, list[str]]]:
    sources, wordings = read_stored(doc, SOURCE), read_stored(doc, PARAPHRASE)
    words = find_words(doc)
    for text, token in zip(words.texts, words.first_tokens, strict=True):
        if token in sources or token in wordings:
            yield text, sources.get(token), wordings.get(token, "").split(PARAPHRASE_SEPARATOR)


@torch.inference_mode()
def _embed(phrases: Sequence[str], name: str) -> np.ndarray:
    encoder, backend = load_pretrained(name, {})
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend)
    tokenizer.backend_tokenizer.no_padding()
    by_length = defaultdict(list)
    for number, ids in enumerate(tokenizer(list(phrases))["input_ids"]):
        by_length[len(ids)].append((number, ids))
    vectors = np.empty((len(phrases), encoder.config.hidden_size), dtype=np.float32)
    for group in by_length.values():
        for batch in minibatch(group, 256):
            numbers, ids = zip(*batch, strict=True)
            with torch.autocast("cpu", torch.bfloat16):
                means = encoder(torch.tensor(ids)).last_hidden_state.mean(dim=1)
            vectors[list(numbers)] = torch.nn.functional.normalize(means.float()).numpy()
    return vectors
