"""The thesis's recipes, against its formulas worked out plainly."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from transformers import AutoModel, AutoTokenizer

from spacy_metaphor.embeddings.contextual import ContextualEncoder
from spacy_metaphor.embeddings.static import WordVectors
from spacy_metaphor.embeddings.table import VectorTable
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.languages import shipped_model
from spacy_metaphor.pairs.calibration import with_encoder
from spacy_metaphor.pairs.finding import find_pairs
from spacy_metaphor.pairs.wordnet_table import Wordnet
from spacy_metaphor.storage.model_folder import ModelFolder
from spacy_metaphor.visual.links import Pictures
from spacy_metaphor.visual.method import VisualMethod
from spacy_metaphor.wordnet.method import WordNetMethod


@pytest.fixture(scope="module")
def folder():
    return ModelFolder.from_disk(shipped_model("en", "wordnet"))


def cos(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def object_pair(doc):
    return [pair for pair in find_pairs(doc) if pair.relation == "object"]


def test_candidates_are_synonyms_and_direct_hypernyms_but_no_auxiliaries(folder):
    wordnet = Wordnet.from_folder(folder)
    devour = {(c.lemma, c.is_hypernym) for c in wordnet.candidates("devour", "v")}
    assert {("guttle", False), ("enjoy", True), ("destroy", True)} <= devour
    own = {candidate.lemma for candidate in wordnet.candidates("own", "v")}
    assert "possess" in own and not own & {"have", "own"}


@pytest.mark.parametrize("variant", WordNetMethod.variants[1:-1])
def test_static_best_fit(folder, english_parser, variant):
    vectors = WordVectors(folder, variant.split("-")[0])
    inputs = dict(zip(vectors.inputs.keys, vectors.inputs.vectors, strict=True))
    fitted = vectors.outputs if variant.endswith("output") else vectors.inputs
    context = np.mean([inputs[lemma] for lemma in ("the", "student", "a", "novel")], axis=0)
    lemmas = {"devour", *(c.lemma for c in Wordnet.from_folder(folder).candidates("devour", "v"))}
    best = max(lemmas & inputs.keys(), key=lambda lemma: cos(fitted.get([lemma])[0], context))
    pairs = object_pair(english_parser("Go away. The students devoured a novel."))
    (measure,) = WordNetMethod(folder, lang="en", variant=variant).measure(pairs)
    assert measure == pytest.approx(1 - cos(inputs[best], inputs["devour"]), abs=1e-5)


def test_cosines_and_fusion(folder, english_parser):
    def similarity(variant, text="He drinks water."):
        method = VisualMethod(folder, lang="en", variant=variant)
        return 1 - method.measure(object_pair(english_parser(text)))[0]

    vectors, pictures = WordVectors(folder), Pictures(folder).table
    verb, noun = vectors.inputs.get(["drink", "water"])
    (phrase,) = vectors.phrases.get(["drink+water"])
    by_text, by_pictures = cos(verb, noun), cos(*pictures.get(["to drink", "water"]))
    expected = {
        "skipgram-linguistic-wordcos": by_text,
        "skipgram-linguistic-phrascos1": cos(phrase - noun, verb),
        "skipgram-linguistic-phrascos2": cos(phrase - verb, noun),
        "skipgram-linguistic-phrascos3": cos(phrase, verb + noun),
        "visual-wordcos": by_pictures,
        "skipgram-middle-wordcos": (by_text + by_pictures) / 2,
        "skipgram-late-wordcos": (by_text + by_pictures) / 2,
    }
    assert {variant: similarity(variant) for variant in expected} == pytest.approx(
        expected, abs=1e-5
    )
    no_picture = "He tested the validity."
    assert np.isnan(similarity("visual-wordcos", no_picture))
    text_alone = similarity("skipgram-linguistic-wordcos", no_picture)
    assert similarity("skipgram-middle-wordcos", no_picture) == text_alone


def test_contextual_vectors_are_the_last_four_layers(tiny_encoder):
    words = ["Inflation", "devoured", "unquantifiable", "savings"]
    pieces = AutoTokenizer.from_pretrained(tiny_encoder)(words, is_split_into_words=True)
    with torch.no_grad():
        model = AutoModel.from_pretrained(tiny_encoder)
        layers = model(torch.tensor([pieces["input_ids"]]), output_hidden_states=True).hidden_states
    states = sum(layers[1:][-4:])[0].numpy()
    _, encoded, _ = ContextualEncoder(str(tiny_encoder)).encode([["Go"], words, words[::-1]])
    assert cos(encoded.opening, states[0]) > 0.999
    for place, vector in enumerate(encoded.words):
        assert cos(vector, states[np.array(pieces.word_ids()) == place].mean(axis=0)) > 0.999


def test_contextual_best_fit(folder, english_parser, tiny_encoder, capfd):
    method = WordNetMethod(with_encoder(folder, str(tiny_encoder)), lang="en", variant="bert")
    assert capfd.readouterr() == ("", "")
    pairs = object_pair(english_parser("She devoured his book"))
    forms = ["devoured", *method._scorer.forms(pairs[0])]
    assert {"enjoyed", "ate"} <= set(forms)
    encoder = ContextualEncoder(str(tiny_encoder))
    encoded = [next(encoder.encode([["She", form, "his", "book"]])).words for form in forms]
    context = encoded[0][[0, 2, 3]].mean(axis=0)
    best = max((words[1] for words in encoded), key=lambda vector: cos(vector, context))
    assert method.measure(pairs)[0] == pytest.approx(1 - cos(best, encoded[0][1]), abs=1e-5)


@given(arrays(np.float32, (3, 50), elements=st.integers(-1000, 1000)))
def test_a_stored_table_keeps_its_directions(vectors):
    table = VectorTable(["ära sööma", "", "b"], vectors, np.array([3, 2, 1]))
    stored = VectorTable.from_bytes(table.to_bytes())
    assert stored.keys == table.keys
    errors = np.linalg.norm(stored.vectors - vectors, axis=1)
    assert (errors <= 0.151 * np.linalg.norm(vectors, axis=1)).all()


def test_a_table_that_is_none_is_refused():
    with pytest.raises(MetaphorError, match="damaged or of another kind"):
        VectorTable.from_bytes(b"word,0.1,0.2")
