"""Phrase vectors, on a corpus whose topics are planted."""

import numpy as np
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_metaphor.corpus.parsed import ParsedCorpus
from spacy_metaphor.embeddings.static import WordVectors, phrase_key
from spacy_metaphor.embeddings.table import unit
from spacy_metaphor.storage.model_folder import ModelFolder
from spacy_metaphor.training.pair_models.vectors import VectorSettings, train_vectors

TOPICS = ["sea", "farm", "war", "song"]
WORDS = {topic: [topic + letter for letter in "abcdefghijkl"] for topic in TOPICS}


def planted_docs():
    """Every topic has the verb "take", so only the words round a phrase tell its topic."""
    generator, vocab = np.random.default_rng(0), Vocab()
    for topic in TOPICS * 500:
        words = ["take", topic, *generator.choice(WORDS[topic], 6).tolist()]
        tags, labels = ["VERB", "NOUN", *["ADV"] * 6], ["ROOT", "dobj", *["advmod"] * 6]
        yield Doc(vocab, words, lemmas=words, pos=tags, heads=[0] * 8, deps=labels)


def test_each_phrase_lies_among_the_words_of_its_own_topic(tmp_path):
    DocBin(docs=planted_docs()).to_disk(tmp_path / "shard.spacy")
    settings = VectorSettings(16, 5, 5, 1, 40, None, None)
    files = train_vectors(ParsedCorpus("en", [tmp_path / "shard.spacy"]), settings)
    vectors = WordVectors(ModelFolder.create({"name": "planted", "lang": "en"}, files))
    rows = [vectors.phrases.index[phrase_key("take", topic)] for topic in TOPICS]
    likeness = unit(vectors.phrases.vectors[rows]) @ unit(vectors.means(list(WORDS.values()))).T
    others = np.where(np.eye(len(TOPICS)), -1, likeness).max(axis=1)
    assert (likeness.diagonal() > others + 0.2).all(), likeness
