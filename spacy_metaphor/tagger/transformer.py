"""The transformer architecture: a spacy-transformers encoder under one linear layer.

spacy-transformers wraps, places and saves the encoder. Its own spans and alignment are not used,
so that training reads exactly the windows that the exported model will.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_wrapper import HFWrapper
from thinc.api import (
    Linear,
    Model,
    Optimizer,
    get_torch_default_device,
    to_numpy,
    torch2xp,
    xp2torch,
)
from thinc.types import ArgsKwargs
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from transformers import PreTrainedTokenizerFast

from ..encoder.pretrained import first_position
from ..encoder.windows import WINDOW_PIECES, WindowMaker, Windows
from ..errors import MetaphorError
from ..languages import shipped_model
from ..text.words import Words
from .decisions import sigmoid
from .encoders import load_encoder

# Telling content words is the easier job, and should not crowd out the other.
_LOSS_WEIGHTS = np.array([1.0, 0.3])
_ROWS_PER_PREDICTION = {"cpu": 16, "cuda": 256}


def build_transformer_tagger(name: str | None, transformer_config: dict[str, Any]) -> Model:
    encoder = HFWrapper(
        HFObjects(None, None, None, {}, {}),
        convert_inputs=_to_encoder,
        convert_outputs=_from_encoder,
        mixed_precision=get_torch_default_device().type == "cuda",
        grad_scaler_config={},
        tokenizer_cls=PreTrainedTokenizerFast,
    )
    return TransformerTagger(encoder, name, transformer_config)


class TransformerTagger(Model):
    def __init__(self, encoder: Model, source: str | None, overrides: dict[str, Any]) -> None:
        super().__init__(
            "metaphor_transformer",
            _forward,
            init=_initialize,
            layers=[encoder, Linear(nO=2)],
            attrs={"learn": _learn, "lang": "xx"},
        )
        self.source = source
        self.overrides = overrides
        self._window_maker: tuple[Any, WindowMaker] | None = None

    @property
    def pretrained(self) -> HFObjects:
        loaded = self.layers[0].shims[0]._hfmodel  # type: ignore[attr-defined]
        if loaded.transformer is None:
            raise MetaphorError(
                "metaphor_tagger has no weights yet. Train it, call nlp.initialize(), "
                "or use the ready component: nlp.add_pipe('metaphor')."
            )
        return loaded

    @property
    def head(self) -> Model:
        return self.layers[1]

    @property
    def tokenizer_json(self) -> str:
        return self.pretrained.tokenizer.backend_tokenizer.to_str()

    def make_windows(self, batch: Sequence[Words]) -> Windows:
        # Loading from disk swaps the tokenizer.
        if self._window_maker is None or self._window_maker[0] is not self.pretrained.tokenizer:
            self._window_maker = self.pretrained.tokenizer, WindowMaker(self.tokenizer_json)
        return self._window_maker[1](batch)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Update the encoder as one vector: Thinc's call for each tensor leaves a GPU idle."""
        encoder = self.pretrained.transformer
        trained = [tensor for tensor in encoder.parameters() if tensor.grad is not None]
        if trained:
            gradient = parameters_to_vector(tensor.grad for tensor in trained)
            encoder.zero_grad()
            # Half precision overflows now and then; the gradient scaler then backs off.
            if gradient.sum().isfinite():
                flat = parameters_to_vector(tensor.data for tensor in trained)
                arrays: list[Any] = [torch2xp(flat), torch2xp(gradient)]
                weights, _ = optimizer((self.id, "encoder"), *arrays)
                vector_to_parameters(xp2torch(weights), trained)
        super().finish_update(optimizer)

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        attributes, slots = super().__getstate__()  # type: ignore[misc]
        return {**attributes, "_window_maker": None}, slots  # type: ignore[has-type]


def _initialize(model: TransformerTagger, X: Any = None, Y: Any = None) -> None:
    lang = model.attrs["lang"]
    source = model.source or str(shipped_model(lang))
    encoder, tokenizer, (weights, bias) = load_encoder(source, lang, model.overrides)
    shim: Any = model.layers[0].shims[0]
    shim._model = encoder.to(get_torch_default_device())
    shim._hfmodel = HFObjects(PreTrainedTokenizerFast(tokenizer_object=tokenizer), encoder, None)
    model.head.set_dim("nI", weights.shape[1], force=True)
    model.head.set_param("W", model.ops.xp.asarray(weights))
    model.head.set_param("b", model.ops.xp.asarray(bias))


def _learn(model: Model, batch: Sequence[Words], targets: np.ndarray) -> float:
    """Cross-entropy on whatever is labelled, hard or soft."""
    logits, backprop = model.begin_update(batch)
    weights = ~np.isnan(targets) * _LOSS_WEIGHTS / len(targets)
    targets = np.nan_to_num(targets)
    backprop((sigmoid(logits) - targets) * weights)
    return float(((np.logaddexp(0, logits) - targets * logits) * weights).sum())


def _forward(
    model: TransformerTagger, batch: Sequence[Words], is_train: bool
) -> tuple[np.ndarray, Callable]:
    windows = model.make_windows(batch)
    rows, slots = _pack(windows)
    encoder, head = model.layers
    if not is_train:
        step = _ROWS_PER_PREDICTION.get(get_torch_default_device().type, 16)
        parts = [
            to_numpy(head.predict(encoder.predict(rows[first : first + step])))
            for first in range(0, len(rows), step)
        ]
        return windows.pool(np.concatenate(parts)[slots]), lambda gradients: []

    states, backprop_encoder = encoder.begin_update(rows)
    logits, backprop_head = head.begin_update(states)

    def backprop(word_gradients: np.ndarray) -> list:
        gradients = np.zeros(logits.shape, dtype=np.float32)
        gradients[slots] = windows.unpool(word_gradients)
        backprop_encoder(backprop_head(model.ops.xp.asarray(gradients)))
        return []

    return windows.pool(to_numpy(logits)[slots]), backprop


def _pack(windows: Windows) -> tuple[np.ndarray, np.ndarray]:
    """Lay windows side by side in rows, since padding each to the longest would triple the work.

    Returns the rows, with the id, capital, position and window number of each slot, and the
    slot that each piece went to.
    """
    width = min(WINDOW_PIECES, len(windows.ids))
    starts, used = [], 0
    for length in windows.lengths.tolist():
        if used % width + length > width:
            used += -used % width
        starts.append(used)
        used += length
    numbers = np.repeat(np.arange(len(starts)), windows.lengths)
    positions = np.arange(len(numbers)) - (np.cumsum(windows.lengths) - windows.lengths)[numbers]
    slots = np.array(starts)[numbers] + positions
    rows = np.zeros((used + -used % width, 4), dtype=np.int64)
    rows[slots] = np.column_stack([windows.ids, windows.capitals, positions, numbers + 1])
    return rows.reshape(-1, width, 4), slots


def _to_encoder(wrapper: Model, rows: np.ndarray, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    encoder = wrapper.shims[0]._model
    ids, capitals, positions, numbers = torch.from_numpy(rows).to(encoder.device).unbind(-1)
    inputs = {
        "input_ids": ids,
        "token_type_ids": capitals.clamp(max=encoder.config.type_vocab_size - 1),
        "position_ids": positions + first_position(encoder.config),
        "attention_mask": numbers[:, None, :, None] == numbers[:, None, None, :],
    }
    return ArgsKwargs(args=(), kwargs=inputs), lambda gradients: []


def _from_encoder(wrapper: Model, inputs_outputs: Any, is_train: bool) -> tuple[Any, Callable]:
    states = inputs_outputs[1].last_hidden_state.flatten(0, 1).float()

    def backprop(gradients: Any) -> ArgsKwargs:
        return ArgsKwargs(args=([states],), kwargs={"grad_tensors": [xp2torch(gradients)]})

    return torch2xp(states), backprop
