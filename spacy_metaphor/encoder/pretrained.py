"""Loading a pretrained encoder from the Hugging Face hub or a `transformers` folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PretrainedConfig, logging

from ..errors import MetaphorError
from .windows import WINDOW_PIECES

_ROBERTA_TYPES = ("roberta", "xlm-roberta", "camembert", "mpnet")
_ENCODER_TYPES = ("bert", *_ROBERTA_TYPES)


def first_position(config: PretrainedConfig) -> int:
    """RoBERTa numbers its positions from just after the padding piece."""
    return config.pad_token_id + 1 if config.model_type in _ROBERTA_TYPES else 0


def load_pretrained(name: str, overrides: dict[str, Any]) -> tuple[Any, Tokenizer]:
    config = AutoConfig.from_pretrained(name, **overrides)
    if config.model_type not in _ENCODER_TYPES:
        raise MetaphorError(
            f"{name} is a {config.model_type!r} model. "
            f"Use an encoder of one of these types: {', '.join(_ENCODER_TYPES)}."
        )
    positions = config.max_position_embeddings - first_position(config)
    if positions < WINDOW_PIECES:
        raise MetaphorError(
            f"{name} reads {positions} pieces at most. Use an encoder that reads {WINDOW_PIECES}."
        )
    with _quietly():
        encoder = AutoModel.from_pretrained(name, config=config, dtype=torch.float32)
    return encoder, AutoTokenizer.from_pretrained(name).backend_tokenizer


@contextmanager
def _quietly() -> Iterator[None]:
    """Loading prints a bar, and a table of the pretraining heads that an encoder leaves out."""
    verbosity, shows_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if shows_bars:
            logging.enable_progress_bar()
