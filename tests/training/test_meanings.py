"""Teaching explanation heads: the gold data, the training, and the export."""

import random
from collections import Counter

import numpy as np
import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_metaphor.attributes import NOVELTY, PARAPHRASE, SCORE, SOURCE, TARGET
from spacy_metaphor.encoder.windows import WindowMaker
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.gold.meanings import meaning_targets
from spacy_metaphor.languages import shipped_model
from spacy_metaphor.text.words import find_words
from spacy_metaphor.training.datasets.meanings import Sense, labelled_doc
from spacy_metaphor.training.distillation import reconciling, retyping
from spacy_metaphor.training.distillation.selection import split_by_worth
from spacy_metaphor.training.distillation.sense_table import build_senses
from spacy_metaphor.training.distillation.sentences import join_as_doc, split_sentences

BLANK = spacy.blank("en")
NAMES = (SOURCE, TARGET, PARAPHRASE, NOVELTY)
LESSONS = {
    "Prices climb.": ("HEIGHT", "MONEY", "increase", 0.3),
    "Clerks climb.": ("MOUNTAIN", "WORK", "succeed", 0.9),
}


def gold(text, start, *values, whole=True):
    labels = {start: {SCORE: 1.0, **dict(zip(NAMES, values, strict=False))}}
    return labelled_doc(text, labels, BLANK, rest_is_literal=whole)


@pytest.fixture(scope="module")
def docs():
    docs = [gold(text, 7, *values) for text, values in LESSONS.items()]
    for doc in docs:
        doc[1].pos_ = "VERB"
    return docs


@pytest.fixture(scope="module")
def senses(docs, tiny_encoder):
    lexicon = [Sense("sink", "RIVER", ["decrease", "fail"])]
    return build_senses({"en": docs}, {"en": lexicon}, str(tiny_encoder))


@pytest.fixture(scope="module")
def trained(docs, senses, tiny_encoder, tmp_path_factory):
    fix_random_seed(0)
    path = tmp_path_factory.mktemp("senses") / "senses.npz"
    path.write_bytes(senses.to_bytes())
    nlp = spacy.blank("en")
    settings = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    model = {"name": str(tiny_encoder), "senses": str(path), "transformer_config": settings}
    nlp.add_pipe("metaphor_tagger", config={"model": model})
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    # With no examples to fit the heads to at the start, all that they know comes from training.
    nlp.initialize()
    optimizer = Adam(3e-3)
    for _ in range(200):
        nlp.update(examples, sgd=optimizer)
    return nlp


def test_heads_are_learned_saved_exported_and_loaded_back(trained, run_cli, tmp_path):
    trained.to_disk(tmp_path / "trained")
    run_cli("export", tmp_path / "trained", tmp_path / "first")
    again = spacy.blank("en")
    again.add_pipe("metaphor_tagger", config={"model": {"name": str(tmp_path / "first")}})
    again.initialize()
    again.to_disk(tmp_path / "again")
    run_cli("export", tmp_path / "again", tmp_path / "second")
    for name in ("first", "second"):
        nlp = spacy.blank("en")
        for pipe in ("metaphor", "metaphor_explain"):
            nlp.add_pipe(pipe, config={"model": str(tmp_path / name)})
        words = [nlp(text)[1]._ for text in LESSONS]
        found = [tuple(word.get(attribute) for attribute in NAMES[:3]) for word in words]
        assert found == [lesson[:3] for lesson in LESSONS.values()]
        assert words[0].metaphor_novelty < 0.45 < 0.7 < words[1].metaphor_novelty


def test_a_teachers_meanings_become_the_students_targets(trained, senses, docs):
    sentences = list(
        split_sentences(
            [
                labelled_doc(
                    "Prices climb.",
                    {7: {SCORE: 0.9, "metaphor_content_word": 1.0}},
                    BLANK,
                    rest_is_literal=False,
                )
            ]
        )
    )
    reconciling.teach_meanings(sentences, trained.get_pipe("metaphor_tagger").model, BLANK.vocab)
    taught, own = (
        meaning_targets([doc], [find_words(doc)], senses)
        for doc in (join_as_doc(sentences, BLANK.vocab), docs[0])
    )
    assert np.isnan(taught[0]).all()
    assert np.nanargmax(taught[1, :69]) == np.nanargmax(own[1, :69])


def test_the_lexicon_is_found_by_any_form(senses):
    uses = senses.of("Sinking", "en")
    assert [senses.paraphrases[number] for number in uses.wordings] == ["decrease", "fail"]


def test_an_unknown_domain_is_named(senses):
    doc = gold("Prices climb.", 7, "LADDER")
    with pytest.raises(MetaphorError, match=r"'climb'.*'LADDER'"):
        meaning_targets([doc], [find_words(doc)], senses)


def test_out_of_context_is_the_gradient_of_in_context():
    maker = WindowMaker((shipped_model("en") / "tokenizer.json").read_text("utf-8"))
    windows = maker([find_words(BLANK("Blorptangles rose. A headline\n\nWe fell far."))])
    random = np.random.default_rng(0)
    places = np.array([0, 1, 4, 6])
    states = random.normal(size=(len(windows.ids), 3)).astype(np.float32)
    gradients = random.normal(size=(4, 6)).astype(np.float32)
    np.testing.assert_allclose(
        windows.in_context(states, places)[:, :3], windows.pool(states)[places], rtol=1e-5
    )
    forward = (windows.in_context(states, places) * gradients).sum()
    assert (windows.out_of_context(gradients, places) * states).sum() == pytest.approx(
        forward, rel=1e-4
    )


def test_each_label_source_is_believed_where_it_is_strong(nlp):
    docs = [gold("The wolf devoured a lamb.", 4, "ANIMAL", "PERSON", None, 0.6)]
    docs += [gold("Inflation devoured our savings as prices soared.", 99)] * 6
    sentences = list(split_sentences(docs))
    detector = nlp.get_pipe("metaphor").method
    assert reconciling.reconcile(sentences, detector, Counter(soared=4), BLANK.vocab) == {
        "devoured"
    }
    scores = {token.text: token.labels.get(SCORE) for s in sentences[:2] for token in s}
    assert scores["wolf"] == 1 and scores["devoured"] < 0.25 and scores["soared"] > 0.5


def test_retyping_keeps_each_label_on_its_word():
    (vivid,) = split_sentences([gold("Costs devoured it all.", 6, "FOOD", "MONEY", None, 0.6)])
    (literal,) = split_sentences([gold("The cat slept on it.", 99)])
    assert retyping.is_literal_clause(literal) and not retyping.is_literal_clause(vivid)
    doc = join_as_doc(
        retyping.retype([vivid] * 300, [literal], "en", random.Random(0)), BLANK.vocab
    )
    assert [token.lower_ for token in doc if token._.metaphoricity] == ["devoured"] * 300
    for form in ("it all, and the cat", "on it while costs", "Devoured", "it all costs devoured"):
        assert form in doc.text


def test_rare_metaphors_are_chosen_first():
    texts = ["Prices rose."] * 5 + ["Prices wilted.", "Birds sang."]
    docs = [gold(text, 7) for text in texts]
    chosen, rest = split_by_worth(list(split_sentences(docs)), 3)
    assert [sentence[1].text for sentence in chosen] == ["wilted"]
    assert rest[-1][1].text == "sang"
