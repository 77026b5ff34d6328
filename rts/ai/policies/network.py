"""A trained network, as settings of a behaviour. So saves, replays, batches and network games all carry it."""

import base64
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from rts.engine.ecs.schema import Schema, setting
from rts.engine.ecs.table import Array

Activation = Literal["tanh", "relu"]
Layers = Iterable[tuple[ArrayLike, ArrayLike]]
"""Each layer's weights, as (outputs, inputs), and its biases."""

_STORED = np.dtype("<f4")
# Weights and signals are multiples of 1 / _GRID. That makes each product and sum exact, so no result depends on the
# order in which a machine's linear algebra adds them up, and a replay plays alike everywhere.
_GRID = 2.0**16


class NetworkSettings(Schema):
    """Fully connected layers, with an activation after each but the last."""

    sizes: list[int] = setting([], "how many inputs the network has, and then each layer's outputs")
    activation: Activation = setting("tanh", "it follows each layer but the last")
    parameters: str = setting("", "each layer's weights and then its biases, as little-endian float32 in base64")

    def outputs(self, observations: Array) -> Array:
        """The network's last layer, with a row for each row of observations. Override it to use another model."""
        signals = observations.astype(float)
        for number, (weights, biases) in enumerate(_layers(tuple(self.sizes), self.parameters)):
            if number:
                signals = np.tanh(signals) if self.activation == "tanh" else np.maximum(signals, 0.0)
            signals = _on_grid(signals) @ weights + biases
        return signals

    def _has_own_model(self) -> bool:
        return type(self).outputs is not NetworkSettings.outputs

    def _network_problems(self, inputs: int, outputs: int) -> Iterator[tuple[str, str]]:
        if len(self.sizes) < 2:
            yield "sizes", "there is no network here; use a file that an environment's `export` wrote"
        elif (self.sizes[0], self.sizes[-1]) != (inputs, outputs):
            yield "sizes", f"with these settings the network should have {inputs} inputs and {outputs} outputs"
        else:
            try:
                _layers(tuple(self.sizes), self.parameters)
            except ValueError:
                yield "parameters", "these are damaged, or do not fit `sizes`; export the policy again"


def network_settings(layers: Layers, activation: Activation, inputs: int, outputs: int) -> dict[str, Any]:
    """The settings for some layers, which should have so many inputs and outputs."""
    sizes = [inputs]
    stored = []
    for number, layer in enumerate(layers):
        if not isinstance(layer, tuple | list) or len(layer) != 2:
            raise TypeError(f"layer {number} should be a pair of its weights and its biases")
        weights, biases = (np.asarray(part, _STORED) for part in layer)
        if biases.ndim != 1 or weights.shape != (len(biases), sizes[-1]):
            shapes = f"weights of shape (n, {sizes[-1]}) and n biases, not {weights.shape} and {biases.shape}"
            raise ValueError(f"layer {number} should have {shapes}")
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise ValueError(f"layer {number} has a number that is not finite; the training has diverged")
        sizes.append(len(biases))
        stored += [weights.tobytes(), biases.tobytes()]
    if not stored or sizes[-1] != outputs:
        raise ValueError(f"the last layer should have {outputs} outputs, not {sizes[-1] if stored else 0}")
    return {"sizes": sizes, "activation": activation, "parameters": base64.b64encode(b"".join(stored)).decode()}


@lru_cache(maxsize=16)
def _layers(sizes: tuple[int, ...], parameters: str) -> list[tuple[Array, Array]]:
    """Each layer's weights, as (inputs, outputs), and its biases."""
    numbers = _on_grid(np.frombuffer(base64.b64decode(parameters), _STORED).astype(float))
    expected = sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))
    if min(sizes) < 1 or len(numbers) != expected or not np.isfinite(numbers).all():
        raise ValueError("the parameters do not fit the sizes")
    layers = []
    for inputs, outputs in pairwise(sizes):
        weights, biases, numbers = np.split(numbers, [inputs * outputs, (inputs + 1) * outputs])
        layers.append((weights.reshape(outputs, inputs).T, biases))
    return layers


def _on_grid(values: Array) -> Array:
    return np.rint(values * _GRID) / _GRID
