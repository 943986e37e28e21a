"""A parsed corpus in which FEELING IS FIRE and TROUBLE IS DISEASE, written without a parser."""

import random

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_metaphor.corpus.parsed import write_parsed

# Each group's nouns, and the verbs whose objects they are.
GROUPS = {
    "fire": ("fire flame blaze candle torch spark lamp bonfire", "ignite kindle douse light"),
    "disease": ("disease fever plague virus infection rash cough flu", "cure treat catch diagnose"),
    "food": ("bread soup cake cheese meat pie stew salad", "eat cook bake taste"),
    "house": ("house tower wall roof bridge barn hut shed", "build paint demolish roof"),
    "tool": ("knife axe hammer saw blade drill spade chisel", "sharpen wield grip swing"),
    "person": ("man woman friend girl boy teacher doctor king", "greet thank marry invite"),
    "feeling": ("anger love desire hope passion hatred envy joy", "feel express confess share"),
    "trouble": ("poverty crime inflation crisis debt fraud chaos waste", "reduce tackle end fear"),
    "idea": ("idea theory belief concept claim notion view thesis", "explain doubt state refute"),
}
NOUNS = {name: nouns.split() for name, (nouns, _) in GROUPS.items()}
VERBS = {name: verbs.split() for name, (_, verbs) in GROUPS.items()}
BORROWED = {"feeling": VERBS["fire"][:3], "trouble": VERBS["disease"][:3]}
DOMAINS = "domain\tnouns\nFIRE\tfire, flame, torch\nDISEASE\tdisease, fever\nFOOD\tbread, soup\n"


def sentence(vocab, subject, verb, noun):
    lemmas = ["the", subject, "will", verb, "the", noun, "once", "again", "."]
    return Doc(
        vocab,
        ["The", *lemmas[1:]],
        spaces=[True] * 7 + [False] * 2,
        lemmas=lemmas,
        pos=["DET", "NOUN", "AUX", "VERB", "DET", "NOUN", "ADV", "ADV", "PUNCT"],
        heads=[1, 3, 3, 3, 5, 3, 7, 3, 3],
        deps=["det", "nsubj", "aux", "ROOT", "det", "obj", "advmod", "advmod", "punct"],
    )


def planted_docs(sentences=2_400):
    chance, vocab = random.Random(0), Vocab()
    for _ in range(sentences):
        group = chance.choice(list(GROUPS))
        is_borrowed = group in BORROWED and chance.random() < 0.3
        verb = chance.choice(BORROWED[group] if is_borrowed else VERBS[group])
        yield sentence(vocab, chance.choice(NOUNS["person"]), verb, chance.choice(NOUNS[group]))


def write_corpus(folder, docs, lang="en", shards=3):
    docs = list(docs)
    parts = [[DocBin(docs=docs[start::shards]).to_bytes()] for start in range(shards)]
    write_parsed(folder, lang, "planted", parts, lambda batches: ((0, b[0]) for b in batches))
    return folder
