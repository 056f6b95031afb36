"""A node's typed signals, and their values in a tick.

A node is a program that advances in lock step with the emulated craft, one tick at a time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import hub_pb2 as protocol

Value = float | int | bytes | Sequence[float] | NDArray[np.float64] | None
"""A signal's value. A pulse has none, so its value is None."""


@dataclass(frozen=True)
class Signal:
    """A signal's type, which must be that of its port in the craft.

    `size` is the length of a vector, or the width of a word in bits. A line is a single bit.
    """

    type: protocol.Signal.Type
    unit: str = ""
    size: int = 0

    @classmethod
    def real(cls, unit: str = "") -> Self:
        return cls(protocol.Signal.REAL, unit)

    @classmethod
    def vector(cls, length: int, unit: str = "") -> Self:
        return cls(protocol.Signal.VECTOR, unit, length)

    @classmethod
    def line(cls) -> Self:
        return cls(protocol.Signal.LINE)

    @classmethod
    def word(cls, width: int) -> Self:
        return cls(protocol.Signal.WORD, size=width)

    @classmethod
    def pulse(cls) -> Self:
        return cls(protocol.Signal.PULSE)

    @classmethod
    def bytes(cls) -> Self:
        return cls(protocol.Signal.BYTES)


def fill(message: protocol.Value, signal: Signal, value: Any) -> None:  # noqa: ANN401 - protobuf checks the type
    """Writes `value` into the field of `message` that suits the type of `signal`."""
    if signal.type == protocol.Signal.REAL:
        message.real = value
    elif signal.type == protocol.Signal.VECTOR:
        message.vector.items.extend(value)
    elif signal.type == protocol.Signal.BYTES:
        message.data = value
    elif signal.type != protocol.Signal.PULSE:
        message.word = int(value) if isinstance(value, bool | np.bool_) else value


def content(message: protocol.Value) -> Any:  # noqa: ANN401 - the craft decides the type
    """Reads the value that `message` carries."""
    field = message.WhichOneof("content")
    if field == "vector":
        return np.array(message.vector.items)
    return None if field is None else getattr(message, field)


class Tick:
    """What has come to a node from `start` to `end`, which are nanoseconds from the craft's creation."""

    __slots__ = ("_message",)

    def __init__(self, message: protocol.Tick) -> None:
        self._message = message

    @property
    def number(self) -> int:
        return self._message.number

    @property
    def start(self) -> int:
        return self._message.start

    @property
    def end(self) -> int:
        return self._message.end

    @property
    def seconds(self) -> float:
        """The tick's length in seconds."""
        return (self.end - self.start) / 1e9

    def changes(self, name: str) -> list[tuple[int, Any]]:
        """Each change, pulse or burst of bytes, with its instant."""
        return [(change.time, content(change)) for change in self._message.changes if change.name == name]

    def _held(self, name: str) -> protocol.Value:
        """The value that a signal held at the start of the tick."""
        for value in self._message.held:
            if value.name == name:
                return value
        raise KeyError(f"`{name}` is not a real, vector, line or word that the node wants")

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401
        """What a real, vector, line or word holds at the end of the tick."""
        for change in reversed(self._message.changes):
            if change.name == name:
                return content(change)
        return content(self._held(name))

    def mean(self, name: str) -> Any:  # noqa: ANN401
        """A signal's average over the tick, which keeps the impulse of a short pulse of force."""
        if self.end == self.start:
            return self[name]
        integral = 0.0
        value = content(self._held(name))
        held_since = self.start
        for instant, new_value in self.changes(name):
            integral = integral + value * (instant - held_since)
            value = new_value
            held_since = instant
        integral = integral + value * (self.end - held_since)
        return integral / (self.end - self.start)
