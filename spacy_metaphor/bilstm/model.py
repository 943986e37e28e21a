"""The BiLSTM-CRF as a Thinc model that keeps the contract of `tagger.trainable`."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

import numpy as np
import safetensors.torch
import srsly
from spacy.vocab import Vocab
from thinc.api import Model, PyTorchShim, get_torch_default_device, xp2torch

from ..errors import MetaphorError
from ..text.words import Words
from .crf import LABELS, to_evidence, to_logits
from .inputs import as_tensor, make_inputs, sentence_rows
from .network import Network

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1


def build_bilstm_crf(width: int, character_width: int, stem_width: int, eta: float) -> Model:
    sizes = {"width": width, "character_width": character_width, "stem_width": stem_width}
    if min(width, character_width) < 1 or min(stem_width, eta) < 0:
        raise MetaphorError(
            f"The BiLSTM-CRF cannot have {sizes} and eta={eta}. Use a width and character_width "
            "of 1 or more, and a stem_width and eta of 0 or more."
        )
    return Model(
        "metaphor_bilstm_crf",
        _forward,
        init=_initialize,
        shims=[NetworkShim(None, sizes)],
        # Thinc saves attributes, but an eta bound here stays as the config gives it.
        attrs={"learn": partial(_learn, eta=eta), "dropout_rate": 0.0, "is_initialized": False},
    )


class NetworkShim(PyTorchShim):
    """Holds the network, which is built at first use: only then are the vectors known."""

    def build(self, vector_width: int) -> Network:
        self.cfg["vector_width"] = vector_width
        self._model = Network(**self.cfg).to(get_torch_default_device())
        return self._model

    def finish_update(self, optimizer: Any) -> None:
        if self._model is not None:
            super().finish_update(optimizer)

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """Thinc's own looks the optimizer's averages up under other keys than it stores them."""
        tensors = {} if self._model is None else dict(self._model.named_parameters())
        kept = {name: tensor.data for name, tensor in tensors.items() if (self.id, name) in params}
        for name in kept:
            tensors[name].data = xp2torch(params[self.id, name])
        try:
            yield
        finally:
            for name, data in kept.items():
                tensors[name].data = data

    def to_bytes(self) -> bytes:
        weights = None if self._model is None else safetensors.torch.save(self._model.state_dict())
        return srsly.msgpack_dumps(
            {"format": FORMAT_VERSION, "sizes": self.cfg, "weights": weights}
        )

    def from_bytes(self, data: bytes) -> Self:
        stored = srsly.msgpack_loads(data)
        if stored.get("format") != FORMAT_VERSION:
            raise MetaphorError(
                f"This BiLSTM-CRF is saved in format {stored.get('format')}, not {FORMAT_VERSION}. "
                "Upgrade spacy-metaphor."
            )
        self.cfg, self._model = stored["sizes"], None
        if stored["weights"] is not None:
            network = self.build(self.cfg["vector_width"])
            network.load_state_dict(safetensors.torch.load(stored["weights"]))
        return self


def get_network(model: Model, vocab: Vocab) -> Network:
    if not model.attrs["is_initialized"]:
        raise MetaphorError(
            "metaphor_tagger has no weights yet. Train it or call nlp.initialize()."
        )
    shim: Any = model.shims[0]
    if shim._model is None:
        if not vocab.vectors_length:
            logger.warning("The BiLSTM-CRF has no word vectors. Give --paths.vectors to add them.")
        shim.build(vocab.vectors_length)
    if shim._model.vector_width != vocab.vectors_length:
        raise MetaphorError(
            f"The BiLSTM-CRF was trained with word vectors of width {shim._model.vector_width}, "
            f"and this pipeline's have {vocab.vectors_length}. Use the vectors it was trained with."
        )
    return shim._model


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    model.shims[0]._model = None
    model.attrs["is_initialized"] = True


def _forward(model: Model, batch: Sequence[Words], is_train: bool) -> tuple[np.ndarray, Callable]:
    network = get_network(model, batch[0].doc.vocab)
    marginals = np.empty((sum(map(len, batch)), len(LABELS)), dtype=np.float32)
    for inputs in make_inputs(batch, sentence_rows(batch)):
        marginals[inputs.rows] = network.marginals(inputs)[inputs.mask].cpu().numpy()
    # A CRF's loss is not a function of its marginals, so all learning goes through `_learn`.
    return to_logits(marginals), lambda gradients: []


def _learn(model: Model, batch: Sequence[Words], targets: np.ndarray, *, eta: float) -> float:
    """The mean loss of a sentence."""
    network = get_network(model, batch[0].doc.vocab)
    sentences, evidence = sentence_rows(batch), to_evidence(targets)
    loss = 0.0
    for inputs in make_inputs(batch, sentences):
        padded = inputs.vectors.new_ones((*inputs.mask.shape, len(LABELS)))
        padded[inputs.mask] = as_tensor(evidence[inputs.rows])
        loss += network.learn(
            inputs, padded, eta=eta, drop=model.attrs["dropout_rate"], weight=1 / len(sentences)
        )
    return loss
