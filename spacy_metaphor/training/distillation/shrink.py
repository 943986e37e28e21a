"""Cutting a pretrained encoder down to its first layers and the pieces that a text needs."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing
from transformers import PreTrainedTokenizerFast

from ...encoder.pretrained import load_pretrained
from ...encoder.windows import WindowMaker
from ...errors import MetaphorError
from .variants import TOKEN

# Latin letters and common signs stay, seen or not, so that any word can still be spelled.
_LAST_LATIN = "\u017f"


def shrink_encoder(name: str, output: Path, texts: Iterable[str], layers: int, pieces: int) -> None:
    encoder, tokenizer = load_pretrained(name, {"num_hidden_layers": layers} if layers else {})
    if 0 < pieces < tokenizer.get_vocab_size():
        kept = _commonest_pieces(tokenizer, texts, pieces)
        tokenizer = _cut_tokenizer(tokenizer, kept)
        rows = encoder.get_input_embeddings().weight.detach()[kept]
        encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows, freeze=False))
        encoder.config.vocab_size = len(kept)
    encoder.save_pretrained(output)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(output)


def _commonest_pieces(tokenizer: Tokenizer, texts: Iterable[str], size: int) -> list[int]:
    cut = WindowMaker(tokenizer.to_str()).pieces
    counts: Counter[int] = Counter()
    for word, count in Counter(word for text in texts for word in TOKEN.findall(text)).items():
        for piece in cut(word):
            counts[piece] += count
    kept = set(tokenizer.get_added_tokens_decoder())
    for text, piece in tokenizer.get_vocab().items():
        bare = text.removeprefix("##").removeprefix("▁")
        if len(bare) <= 1 and bare <= _LAST_LATIN:
            kept.add(piece)
    others = [piece for piece, _ in counts.most_common() if piece not in kept]
    # In the old order, the padding piece keeps its number, which RoBERTa's positions rest on.
    return sorted([*kept, *others[: max(size - len(kept), 0)]])


def _cut_tokenizer(tokenizer: Tokenizer, kept: Iterable[int]) -> Tokenizer:
    new_ids = {old: new for new, old in enumerate(kept)}
    settings = json.loads(tokenizer.to_str())
    model = settings["model"]
    if model["type"] == "Unigram":
        model["vocab"] = [model["vocab"][old] for old in new_ids]
        model["unk_id"] = new_ids[model["unk_id"]]
    elif model["type"] == "WordPiece":
        model["vocab"] = {tokenizer.id_to_token(old): new for old, new in new_ids.items()}
    else:
        raise MetaphorError(f"A {model['type']} vocabulary cannot be cut. Use --pieces 0.")
    for special in settings["added_tokens"]:
        special["id"] = new_ids[special["id"]]
    brackets = [(tokenizer.id_to_token(old), new_ids[old]) for old in tokenizer.encode("").ids]
    cut = Tokenizer.from_str(json.dumps(settings))
    cut.post_processor = TemplateProcessing(
        single=[brackets[0][0], "$A", brackets[1][0]], special_tokens=brackets
    )
    return cut
