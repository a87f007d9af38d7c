"""Removes noise from speech.

Arrays are shaped as soundfile gives them: (samples,) or (samples, channels). They may hold floats or
integers, at any level and with any strides. The result is a new array of the same shape and type.
"""

from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine import Engine, ModelError, version

__all__ = ["Enhancer", "ModelError", "enhance"]
__version__ = version

_MOST_CHANNELS = 64
_IN_PLACE_TYPES = (np.dtype(np.float32), np.dtype(np.int16))


def _channels_of(samples: NDArray[Any]) -> int:
    if samples.dtype.kind not in "fiu":
        raise TypeError(f"samples must be floats or integers, not {samples.dtype}")
    if samples.ndim == 1:
        return 1
    if samples.ndim != 2 or not 1 <= samples.shape[1] <= _MOST_CHANNELS:
        raise ValueError(
            f"samples must be shaped (samples,) or (samples, channels), with 1 to {_MOST_CHANNELS} "
            f"channels, not {samples.shape}; if channels come first, pass samples.T"
        )
    return int(samples.shape[1])


def _silence_of(dtype: np.dtype[Any]) -> int:
    return 1 << (8 * dtype.itemsize - 1) if dtype.kind == "u" else 0


def _to_floats(samples: NDArray[Any]) -> NDArray[np.float32]:
    if samples.dtype.kind == "u":  # The difference wraps, and so is right as a signed number.
        size = samples.dtype.itemsize
        samples = (samples - samples.dtype.type(_silence_of(samples.dtype))).astype(f"i{size}")
    floats = np.array(samples, np.float32, order="C")
    if samples.dtype.kind != "f" and np.abs(floats).max(initial=0) > 2**32:
        raise ValueError("integer samples must be within 2**32 of silence; scale them down")
    return floats


def _from_floats(floats: NDArray[np.float32], dtype: np.dtype[Any]) -> NDArray[Any]:
    if dtype.kind == "f":
        return floats.astype(dtype, copy=False)
    if dtype.kind == "u":
        signed = _from_floats(floats, np.dtype(f"i{dtype.itemsize}"))
        return np.asarray(signed.astype(dtype) + dtype.type(_silence_of(dtype)), dtype)
    limits = np.iinfo(dtype)
    rounded = np.rint(floats, dtype=np.float64 if dtype.itemsize > 2 else np.float32)
    return np.clip(rounded, limits.min, limits.max, out=rounded).astype(dtype)


def _whole(name: str, value: float) -> int:
    if not (abs(value) < 2**31 and value == int(value)):
        raise ValueError(f"{name} must be a whole number in range, not {value}")
    return int(value)


def enhance(
    samples: ArrayLike,
    rate: int,
    preset: str = "default",
    *,
    model: str | PathLike[str] | None = None,
    max_attenuation_db: float | None = None,
    link_channels: bool = True,
) -> NDArray[Any]:
    """Enhances a whole signal, with no delay. The arguments are those of Enhancer."""
    samples = np.asarray(samples)
    channels = _channels_of(samples)
    engine = Engine(
        _whole("rate", rate), channels, preset, model, max_attenuation_db, bool(link_channels), 1
    )
    floats = _to_floats(samples)
    engine.enhance(floats)
    return _from_floats(floats, samples.dtype)


class Enhancer:
    """Enhances one stream, in blocks of any length.

    `preset` is "default", "studio", "light", "hong2004" or "kong2004", and `model` a file from `clarica train`.
    `max_attenuation_db` is the most that anything is turned down. `block_size` is a promise that
    every block is a multiple of it, which lowers the latency.
    """

    def __init__(
        self,
        rate: int,
        channels: int = 1,
        preset: str = "default",
        *,
        model: str | PathLike[str] | None = None,
        max_attenuation_db: float | None = None,
        link_channels: bool = True,
        block_size: int = 1,
    ) -> None:
        self._engine = Engine(
            _whole("rate", rate),
            _whole("channels", channels),
            preset,
            model,
            max_attenuation_db,
            bool(link_channels),
            _whole("block_size", block_size),
        )
        self._channels = channels
        self._last: NDArray[Any] = np.zeros((0, channels) if channels > 1 else 0, np.float32)

    def process(self, samples: ArrayLike) -> NDArray[Any]:
        """Returns as many samples as it is given, late by `latency`."""
        samples = np.asarray(samples)
        if _channels_of(samples) != self._channels:
            raise ValueError(f"the stream has {self._channels} channel(s), not {samples.shape}")
        in_place = samples.dtype in _IN_PLACE_TYPES
        block = samples.copy() if in_place else _to_floats(samples)
        self._engine.process(block)
        self._last = block if in_place else _from_floats(block, samples.dtype)
        return self._last

    def flush(self) -> NDArray[Any]:
        """Returns the stream's last `latency` samples, shaped like its last block, and resets."""
        dtype = self._last.dtype
        tail = self.process(np.full((self.latency, *self._last.shape[1:]), _silence_of(dtype), dtype))
        self.reset()
        return tail

    def reset(self) -> None:
        """Forgets the stream."""
        self._engine.reset()

    @property
    def latency(self) -> int:
        """The delay of `process`, in samples."""
        return self._engine.latency()

    @property
    def voice_probability(self) -> float:
        """How likely it is, from 0 to 1, that the block last returned holds a voice."""
        return self._engine.voice_probability()

    @property
    def max_attenuation_db(self) -> float:
        """The most that anything is turned down, from 0 to 120. A change glides over 20 ms."""
        return self._engine.max_attenuation_db()

    @max_attenuation_db.setter
    def max_attenuation_db(self, decibels: float) -> None:
        self._engine.set_max_attenuation_db(decibels)
