import pickle

import numpy as np
import pytest
import safetensors.numpy
import spacy
import srsly
import torch
from spacy.training import Example
from spacy.vectors import Vectors
from thinc.api import Adam, fix_random_seed

from spacy_metaphor.bilstm.inputs import (
    LONGEST_SENTENCE,
    look_up_vectors,
    make_inputs,
    sentence_rows,
)
from spacy_metaphor.bilstm.network import Network, perturbation
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.gold.doc_files import gold_doc
from spacy_metaphor.text.words import find_words

GOLD = [
    ("To gorzka prawda .", [None, 1, 0, None], "PRON ADJ NOUN PUNCT"),
    ("To gorzka kawa .", [None, 0, 0, None], "PRON ADJ NOUN PUNCT"),
    ("Ta głęboka rana boli .", [None, 0, 0, None, None], "DET ADJ NOUN VERB PUNCT"),
    ("Ta głęboka myśl .", [None, 1, 0, None], "DET ADJ NOUN PUNCT"),
]
TEXTS = [text for text, _, _ in GOLD]


def make_pipeline(vector_words=("gorzka", "prawda", "kawa", "rana"), **settings):
    nlp = spacy.blank("pl")
    rng = np.random.default_rng(0)
    for word in vector_words:
        nlp.vocab.set_vector(word, rng.normal(size=6).astype("f"))
    model = {"@architectures": "spacy_metaphor.BiLSTMCRF.v1", "width": 12, **settings}
    nlp.add_pipe("metaphor_tagger", config={"model": model})
    return nlp


def train(nlp, optimizer, steps):
    fix_random_seed(0)
    docs = [gold_doc(nlp.vocab, text.split(), ys, tags=tags.split()) for text, ys, tags in GOLD]
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    nlp.initialize(lambda: examples)
    return [nlp.update(examples, sgd=optimizer)["metaphor_tagger"] for _ in range(steps)]


def scores(docs):
    return np.array([token._.metaphoricity for doc in docs for token in doc], dtype=float)


@pytest.fixture(scope="module")
def trained():
    nlp = make_pipeline()
    train(nlp, Adam(0.02), 60)
    return nlp


def test_overfits_saves_and_reloads(trained, tmp_path):
    docs = list(trained.pipe(TEXTS))
    flagged = [[span.text for span in doc._.metaphors] for doc in docs]
    assert flagged == [["gorzka"], [], [], ["głęboka"]]
    # O is left unjudged, and the unlabelled verb is still a content word.
    assert [token._.metaphoricity is not None for token in docs[2]] == [0, 1, 1, 1, 0]
    assert [doc[1:3]._.is_metaphor for doc in docs] == [True, False, False, True]
    trained.to_disk(tmp_path)
    for copy in (
        spacy.load(tmp_path),
        make_pipeline().from_bytes(trained.to_bytes()),
        pickle.loads(pickle.dumps(trained)),  # As `n_process` does.
    ):
        np.testing.assert_array_equal(scores(copy.pipe(TEXTS)), scores(docs))


def test_weights_are_versioned_safetensors(trained):
    stored = srsly.msgpack_loads(trained.get_pipe("metaphor_tagger").model.shims[0].to_bytes())
    assert safetensors.numpy.load(stored["weights"])["crf.transitions"].shape == (3, 3)
    shim = make_pipeline().get_pipe("metaphor_tagger").model.shims[0]
    with pytest.raises(MetaphorError, match="format 99"):
        shim.from_bytes(srsly.msgpack_dumps(stored | {"format": 99}))


def test_scores_do_not_depend_on_the_batch(trained):
    texts = [*TEXTS, "", " \n", "🙂", "NATO-ga " + "x" * 500, "gorzka myśl i kawa " * 70]
    alone = scores(map(trained, texts))
    np.testing.assert_allclose(scores(trained.pipe(texts)), alone, atol=1e-5)


def test_a_million_characters_without_punctuation_go_in_bounded_batches(trained):
    words = find_words(trained.make_doc("najgłębsza nieprawdziwość " * 38_461))
    batches = list(make_inputs([words], sentence_rows([words])))
    assert max(batch.mask.numel() for batch in batches) <= 32 * LONGEST_SENTENCE
    assert sorted(np.concatenate([batch.rows for batch in batches])) == list(range(len(words)))
    logits = trained.get_pipe("metaphor_tagger").logits([words])
    assert logits.shape == (len(words), 2) and np.isfinite(logits).all()


def network_and_batch():
    torch.manual_seed(0)
    batch = [find_words(make_pipeline().make_doc("Gorzka prawda. Ta rana boli go bardzo."))]
    inputs = next(make_inputs(batch, sentence_rows(batch)))
    return Network(6, 5, 4, 8), inputs, torch.eye(3)[torch.randint(3, inputs.mask.shape)]


def test_the_perturbation_has_the_stated_norm_and_raises_the_loss():
    network, inputs, evidence = network_and_batch()
    clean = network.embed(inputs).detach().requires_grad_()
    loss = network.loss(clean, inputs.mask, evidence)
    step = perturbation(torch.autograd.grad(loss, clean)[0], inputs.mask, 0.05)
    sizes = np.array([3, 6]) * (6 + 2 * 5 + 4)
    assert step.norm(dim=(1, 2)).numpy() == pytest.approx(0.05 * np.sqrt(sizes), rel=1e-5)
    assert not step[~inputs.mask].any()
    shuffled = step[:, :, torch.randperm(step.shape[2])]
    assert network.loss(clean + step, inputs.mask, evidence) > max(
        loss, network.loss(clean + shuffled, inputs.mask, evidence)
    )


def test_learning_follows_the_mean_of_the_clean_and_adversarial_losses():
    network, inputs, evidence = network_and_batch()
    clean = network.embed(inputs)
    loss = network.loss(clean, inputs.mask, evidence)
    step = perturbation(torch.autograd.grad(loss, clean, retain_graph=True)[0], inputs.mask, 0.1)
    mean = (loss + network.loss(clean + step, inputs.mask, evidence)) / 2
    expected = torch.autograd.grad(mean, list(network.parameters()))
    assert network.learn(inputs, evidence, eta=0.1, drop=0, weight=1) == pytest.approx(mean.item())
    for tensor, gradient in zip(network.parameters(), expected, strict=True):
        assert torch.allclose(tensor.grad, gradient, atol=1e-5)


def test_averaged_weights_are_used_and_put_back():
    nlp, optimizer = make_pipeline(), Adam(0.02)
    optimizer.averages = {}
    train(nlp, optimizer, 5)
    tagger, batch = nlp.get_pipe("metaphor_tagger"), [find_words(nlp.make_doc(TEXTS[0]))]
    before = tagger.logits(batch)
    with nlp.use_params(optimizer.averages):
        assert not np.allclose(tagger.logits(batch), before)
    np.testing.assert_array_equal(tagger.logits(batch), before)


def test_a_word_takes_its_vector_or_its_lower_case_s_or_zeros():
    vocab = spacy.blank("pl").vocab
    keys = [vocab.strings.add(word) for word in ("Łódź", "łódź", "kawa")]
    vocab.vectors = Vectors(strings=vocab.strings, data=np.eye(3, dtype="f"), keys=keys)
    found = look_up_vectors(vocab, ["Łódź", "łódź", "KAWA", "herbata"])
    assert found.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]


def test_learns_from_characters_alone_and_says_so(caplog):
    losses = train(make_pipeline(vector_words=(), stem_width=0, eta=0), Adam(0.02), 10)
    assert losses[-1] < losses[0] / 2
    assert "no word vectors" in caplog.text


def test_mistakes_give_the_fix(trained):
    with pytest.raises(MetaphorError, match="no weights yet"):
        make_pipeline()("Gorzka prawda")
    with pytest.raises(MetaphorError, match="eta of 0 or more"):
        make_pipeline(eta=-0.1)
    with pytest.raises(MetaphorError, match="vectors it was trained with"):
        trained.get_pipe("metaphor_tagger")(spacy.blank("pl")("Gorzka prawda"))
