"""Nodes, which advance in lock step with the craft, and listeners, which only hear them."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Self

from . import hub_pb2 as protocol
from ._link import Link
from .errors import FlatsatError
from .signals import Signal, Tick, Value, content, fill

Advance = Callable[[Tick], Mapping[str, Value]]


def _declared(signals: Mapping[str, Signal]) -> list[protocol.Signal]:
    return [
        protocol.Signal(name=name, type=signal.type, unit=signal.unit, size=signal.size)
        for name, signal in signals.items()
    ]


class Node:
    """The program behind a craft's element of kind `node`.

    `address` is that of the hub, Flatsat's server, which has `patience` seconds to appear. `resumes` says that the
    program can begin at any tick, or step of time.
    """

    def __init__(
        self,
        address: str,
        name: str,
        *,
        publishes: Mapping[str, Signal] | None = None,
        wants: Mapping[str, Signal] | None = None,
        resumes: bool = False,
        patience: float = 60.0,
    ) -> None:
        self._publishes = dict(publishes or {})
        hello = protocol.Hello(
            name=name, publishes=_declared(self._publishes), wants=_declared(wants or {}), resumes=resumes
        )
        self._link = Link(address, hello, patience)

    def serve(self, advance: Advance) -> None:
        """Answers each tick with the outputs that `advance` gives, until the run is over."""
        try:
            while (message := self._link.receive()) is not None:
                if message.HasField("tick"):
                    self._link.send(self._tock(message.tick.number, advance(Tick(message.tick))))
        except BaseException as cause:
            self._link.close(f"{type(cause).__name__}: {cause}")
            raise

    def serve_in_background(self, advance: Advance) -> Future[None]:
        """Serves on a new thread, so that the caller can run the craft. The future holds any exception."""
        outcome: Future[None] = Future()

        def serve() -> None:
            try:
                self.serve(advance)
                outcome.set_result(None)
            except BaseException as cause:  # noqa: BLE001 - the future raises it
                outcome.set_exception(cause)

        threading.Thread(target=serve, daemon=True).start()
        return outcome

    def _tock(self, number: int, outputs: Mapping[str, Value]) -> protocol.ToHub:
        """The answer to the tick of that number, which the protocol calls a tock."""
        message = protocol.ToHub()
        tock = message.tock
        tock.SetInParent()
        tock.number = number
        for name, value in outputs.items():
            if name not in self._publishes:
                raise FlatsatError(f"the node does not publish `{name}`")
            fill(tock.values.add(name=name), self._publishes[name], value)
        return message


@dataclass(frozen=True)
class Exchange:
    """One tick of a node, and its answer."""

    node: str
    tick: Tick
    outputs: dict[str, Any]
    missed: int
    """How many exchanges before this one the listener was too slow for."""


class Listener:
    """Iterates over the exchanges of the nodes that it `hears`, or of all, from now until the run is over."""

    def __init__(self, address: str, hears: Sequence[str] = (), *, patience: float = 60.0) -> None:
        self._link = Link(address, protocol.Hello(role=protocol.Hello.LISTENER, hears=hears), patience)
        # Once the welcome has come, no exchange can be missed.
        self._link.receive()

    def __iter__(self) -> Iterator[Exchange]:
        while (message := self._link.receive()) is not None:
            heard = message.exchange
            outputs = {value.name: content(value) for value in heard.tock.values}
            yield Exchange(heard.node, Tick(heard.tick), outputs, heard.missed)

    def close(self) -> None:
        self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
