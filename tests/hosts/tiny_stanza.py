"""A Stanza model that knows five sentences by heart, made by Stanza's own training scripts."""

import json

import numpy as np

# Form, lemma, part of speech, EDT's tag, features, head, relation.
SENTENCES = """\
Hinnatõus hinna_tõus NOUN S Case=Nom 2 nsubj
sõi sööma VERB V Tense=Past 0 root
säästud sääst NOUN S Case=Nom 2 obj
ära ära ADV D _ 2 compound:prt
. . PUNCT Z _ 2 punct

Poiss poiss NOUN S Case=Nom 2 nsubj
sõi sööma VERB V Tense=Past 0 root
leiba leib NOUN S Case=Par 2 obj
. . PUNCT Z _ 2 punct

Külm külm ADJ A Case=Nom 2 amod
tuul tuul NOUN S Case=Nom 3 nsubj
puhus puhuma VERB V Tense=Past 0 root
. . PUNCT Z _ 3 punct

Aeg aeg NOUN S Case=Nom 2 nsubj
lendab lendama VERB V Tense=Pres 0 root
. . PUNCT Z _ 2 punct

Lind lind NOUN S Case=Nom 2 nsubj
lendab lendama VERB V Tense=Pres 0 root
metsa mets NOUN S Case=Add 2 obl
. . PUNCT Z _ 2 punct"""
ROWS = [[line.split() for line in block.splitlines()] for block in SENTENCES.split("\n\n")]
# Without it, a model would have no cause to learn words that occur once.
_COPIES = 8
_SMALL = (
    "--hidden_dim 32 --deep_biaff_hidden_dim 32 --composite_deep_biaff_hidden_dim 8 --num_layers 1 "
    "--word_emb_dim 16 --tag_emb_dim 8 --transformed_dim 8 --no_char --dropout 0 --word_dropout 0 "
    "--lang et --augment_nopunct 0 --lr 0.02 --max_steps 50 --eval_interval 50"
)


def train_stanza(folder):
    """Fill a folder as `stanza.download("et")` does."""
    from stanza.models import lemmatizer, parser, tagger, tokenizer

    def run(script, processor, options, **files):
        files |= {"save_dir": folder / "et" / processor}
        paths = [f"--{name}={path}" for name, path in files.items()]
        script.main([*f"--shorthand et_edt --save_name tiny.pt --cpu {options}".split(), *paths])

    text, labels, treebank, vectors = _write_training_files(folder)
    options = "--hidden_dim 16 --emb_dim 16 --lr0 0.02 --steps 40 --batch_size 8 --max_seqlen 60"
    options += " --lang et --dropout 0 --unit_dropout 0 --feat_unit_dropout 0 --feat_dropout 0"
    files = {"txt_file": text, "label_file": labels, "dev_txt_file": text, "dev_label_file": labels}
    run(tokenizer, "tokenize", options, **files)

    files = {"train_file": treebank, "eval_file": treebank, "output_file": folder / "out.conllu"}
    run(lemmatizer, "lemma", "--dict_only", gold_file=treebank, **files)
    files |= {"wordvec_file": vectors}
    # Each script writes vectors of its own, as neither could read the other's.
    run(tagger, "pos", _SMALL, wordvec_pretrain_file=folder / "et/pretrain/tiny.pt", **files)
    files |= {"gold_file": treebank}
    run(parser, "depparse", _SMALL, wordvec_pretrain_file=folder / "spare.pt", **files)

    plain, with_vectors = {}, {"dependencies": [{"model": "pretrain", "package": "tiny"}]}
    models = {"tokenize": plain, "pos": with_vectors, "lemma": plain, "depparse": with_vectors}
    estonian = {name: {"tiny": entry} for name, entry in models.items()}
    estonian["packages"] = {"default": dict.fromkeys(models, "tiny")}
    estonian["default_processors"] = estonian["packages"]["default"]
    (folder / "resources.json").write_text(json.dumps({"et": estonian}))
    return folder


def _write_training_files(folder):
    text = labels = treebank = ""
    for rows in ROWS * _COPIES:
        for number, (*fields, head, relation) in enumerate(rows, 1):
            form = fields[0]
            space = "" if form == "." or not text else " "
            text += space + form
            # 1 ends a word, and 2 a sentence.
            labels += "0" * (len(space + form) - 1) + ("2" if form == "." else "1")
            treebank += "\t".join([str(number), *fields, head, relation, "_", "_"]) + "\n"
        treebank += "\n"
    words = sorted({row[0].lower() for rows in ROWS for row in rows})
    table = np.random.default_rng(0).normal(size=(len(words), 8))
    vectors = f"{len(words)} 8\n" + "".join(
        f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, table, strict=True)
    )
    files = {"text.txt": text, "labels": labels, "train.conllu": treebank, "vectors.txt": vectors}
    for name, content in files.items():
        (folder / name).write_text(content, "utf-8")
    return [folder / name for name in files]
