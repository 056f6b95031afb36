"""A node's typed signals, and their values in a tick."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import hub_pb2 as protocol

Value = float | int | bytes | Sequence[float] | NDArray[np.float64] | None
"""A pulse's is None."""


@dataclass(frozen=True)
class Signal:
    """A signal's type, which must be that of its port in the craft."""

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
    if signal.type == protocol.Signal.REAL:
        message.real = value
    elif signal.type == protocol.Signal.VECTOR:
        message.vector.items.extend(value)
    elif signal.type == protocol.Signal.BYTES:
        message.data = value
    elif signal.type != protocol.Signal.PULSE:
        message.word = int(value) if isinstance(value, bool | np.bool_) else value


def content(message: protocol.Value) -> Any:  # noqa: ANN401 - the craft decides the type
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
        """Its length."""
        return (self.end - self.start) / 1e9

    def changes(self, name: str) -> list[tuple[int, Any]]:
        """Each change, pulse or burst of bytes, with its instant."""
        return [(change.time, content(change)) for change in self._message.changes if change.name == name]

    def _held(self, name: str) -> protocol.Value:
        for value in self._message.held:
            if value.name == name:
                return value
        raise KeyError(f"`{name}` is not a real, vector, line or word that the node wants")

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401
        """What a real, vector, line or word holds at the end."""
        for change in reversed(self._message.changes):
            if change.name == name:
                return content(change)
        return content(self._held(name))

    def mean(self, name: str) -> Any:  # noqa: ANN401
        """Its average over the tick, which keeps the impulse of a short pulse of force."""
        if self.end == self.start:
            return self[name]
        total, since, value = 0.0, self.start, content(self._held(name))
        for instant, changed in self.changes(name):
            total, since, value = total + value * (instant - since), instant, changed
        return (total + value * (self.end - since)) / (self.end - self.start)
