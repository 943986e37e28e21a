"""Training word2vec on a parsed corpus: words first, then phrases against the frozen contexts."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import Doc2Vec, Word2Vec
from spacy.symbols import NOUN, PROPN

from ...corpus.jobs import map_batches
from ...corpus.parsed import ParsedCorpus, read_shard
from ...embeddings.static import CBOW, PHRASES_FILE, SKIPGRAM, phrase_key, vectors_file
from ...embeddings.table import COARSE, FINE, VectorTable
from ...encoder.cores import allowed_cores
from ...errors import MetaphorError
from ...pairs.finding import Parse

# Names fill an encyclopedia, but tell the methods little, so they rank lower for a place.
_NAME_WEIGHT = 0.1
_MOST_CONTEXT_WORDS = 1_000
# A rare phrase needs more passes than this to move away from its random start.
_PHRASE_PASSES = 10


@dataclass(frozen=True)
class VectorSettings:
    width: int
    window: int
    negatives: int
    min_count: int
    epochs: int
    most_words: int | None
    most_phrases: int | None


@dataclass(frozen=True)
class _LemmaJob:
    lang: str
    window: int

    def __call__(self, shard: Path) -> tuple[str, str, dict[str, float]]:
        """A shard's sentences, its phrases with their contexts, and its lemmas' uses."""
        sentences: list[str] = []
        phrases: list[str] = []
        uses: dict[str, float] = defaultdict(float)
        for doc in read_shard(shard.read_bytes()):
            parse = Parse(doc, self.lang)
            # Gensim cuts at spaces, and no plain lemma has an underscore.
            lemmas = [lemma.replace(" ", "_") for lemma in parse.lemmas]
            for lemma, pos in zip(lemmas, parse.pos, strict=True):
                uses[lemma] += _NAME_WEIGHT if pos == PROPN else 1
            sentences += (" ".join(lemmas[a:b]) + "\n" for a, b in pairwise(parse.sentence_bounds))
            for pair in (pair for pair in parse.pairs() if pair.noun_pos == NOUN):
                own = {pair.word_index, pair.noun_index}
                near = {at for index in own for at in parse.around(index, self.window)} - own
                context = " ".join(lemmas[at] for at in sorted(near))
                phrases.append(f"{phrase_key(pair.word, pair.noun)}\t{context}\n")
        return "".join(sentences), "".join(phrases), dict(uses)


def train_vectors(corpus: ParsedCorpus, settings: VectorSettings) -> dict[str, bytes]:
    """The files of a model folder."""
    with TemporaryDirectory() as folder:
        sentences, phrases = Path(folder, "sentences"), Path(folder, "phrases")
        uses = _write_lemmas(corpus, settings.window, sentences, phrases)
        files = {}
        for algorithm in (CBOW, SKIPGRAM):
            model = _train_words(sentences, algorithm, settings)
            words = sorted(model.wv.index_to_key, key=lambda word: (-uses[word], word))
            rows = [model.wv.key_to_index[word] for word in words[: settings.most_words]]
            keys = [model.wv.index_to_key[row].replace("_", " ") for row in rows]
            counts = model.wv.expandos["count"][rows]
            # The defaults use only skip-gram's words, and the rest must not take much room.
            step = FINE if algorithm == SKIPGRAM else COARSE
            for side, vectors in (("input", model.wv.vectors), ("output", model.syn1neg)):
                table = VectorTable(keys, vectors[rows], counts)
                files[vectors_file(algorithm, side)] = table.to_bytes(step)
        return files | {PHRASES_FILE: _train_phrases(model, phrases, settings).to_bytes(COARSE)}


def _write_lemmas(
    corpus: ParsedCorpus, window: int, sentences: Path, phrases: Path
) -> Counter[str]:
    uses: Counter[str] = Counter()
    results = map_batches(_LemmaJob(corpus.lang, window), corpus.shards, processes=allowed_cores())
    with (
        sentences.open("w", encoding="utf-8") as text,
        phrases.open("w", encoding="utf-8") as pairs,
    ):
        for shard_sentences, shard_phrases, shard_uses in results:
            text.write(shard_sentences)
            pairs.write(shard_phrases)
            uses.update(shard_uses)
    return uses


def _train_words(sentences: Path, algorithm: str, settings: VectorSettings) -> Word2Vec:
    model = Word2Vec(
        vector_size=settings.width,
        window=settings.window,
        negative=settings.negatives,
        min_count=settings.min_count,
        sg=algorithm == SKIPGRAM,
        alpha=0.025 if algorithm == SKIPGRAM else 0.05,
        sample=1e-4,
        workers=allowed_cores(),
    )
    model.build_vocab(corpus_file=str(sentences))
    if len(model.wv) < 2:
        raise MetaphorError(
            f"Hardly a word occurs {settings.min_count} times in the corpus. "
            "Give more text, or lower --min-count."
        )
    model.train(
        corpus_file=str(sentences), total_words=model.corpus_total_words, epochs=settings.epochs
    )
    return model


def _train_phrases(words: Word2Vec, path: Path, settings: VectorSettings) -> VectorTable:
    """Doc2Vec infers a vector by skip-gram steps that leave the context vectors as they are."""
    with path.open(encoding="utf-8") as lines:
        counts = dict(
            Counter(line.partition("\t")[0] for line in lines).most_common(settings.most_phrases)
        )
    with path.open(encoding="utf-8") as lines:
        contexts = _gather_contexts(lines, counts)
    frozen = Doc2Vec(dm=0, vector_size=settings.width, negative=settings.negatives)
    frozen.wv, frozen.syn1neg, frozen.cum_table = words.wv, words.syn1neg, words.cum_table
    vectors = np.zeros((len(counts), settings.width), dtype=np.float32)
    for row, context in enumerate(contexts.values()):
        vectors[row] = frozen.infer_vector(context, epochs=_PHRASE_PASSES)
    return VectorTable(list(counts), vectors, np.array(list(counts.values())))


def _gather_contexts(lines: Iterable[str], phrases: Iterable[str]) -> dict[str, list[str]]:
    contexts: dict[str, list[str]] = {phrase: [] for phrase in phrases}
    for line in lines:
        phrase, _, context = line.partition("\t")
        if phrase in contexts and len(contexts[phrase]) < _MOST_CONTEXT_WORDS:
            contexts[phrase] += map(sys.intern, context.split())
    return contexts
