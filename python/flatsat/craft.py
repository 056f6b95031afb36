"""Controlling a craft in a `flatsat hub`, the server through which other programs join a run."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from . import hub_pb2 as protocol
from ._link import Link
from ._program import File, Parameters, command_line
from .errors import Disconnected, Finding, FlatsatError

Duration = str | int
"""Text with a unit, such as "1.5 s", or nanoseconds."""


@dataclass(frozen=True)
class Samples:
    """A log's arrays. Indexing by a path gives one with a row for each instant."""

    nanoseconds: NDArray[np.int64]
    arrays: dict[str, NDArray[Any]]
    units: dict[str, str]

    @property
    def seconds(self) -> NDArray[np.float64]:
        return self.nanoseconds / 1e9

    def __getitem__(self, path: str) -> NDArray[Any]:
        return self.arrays[path]


def _array(column: protocol.Column) -> NDArray[Any]:
    items = np.frombuffer(column.data, "<f8" if column.real else "<i8").copy()
    return items.reshape(-1, column.length) if column.length else items


def _as_json(value: object) -> object:
    """Converts an argument that `json` cannot write by itself."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, bytes | bytearray | range):
        return list(value)
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    raise TypeError(f"a {type(value).__name__} cannot be given to Flatsat")


class _Process:
    """A `flatsat hub`, which ends when its standard input closes, and so with this process at the latest."""

    def __init__(self, arguments: list[str]) -> None:
        self._errors: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 - `end` closes it
        self._child = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors)
        self.address = self._child.stdout.readline().decode().strip() if self._child.stdout else ""

    def end(self, grace: float) -> str:
        """Waits `grace` seconds for the process to end, and kills it if need be. Returns its standard error."""
        try:
            self._child.wait(grace)
        except subprocess.TimeoutExpired:
            self._child.kill()
        with self._child, self._errors:
            self._errors.seek(0)
            return self._errors.read().decode(errors="replace").strip()


class Craft:
    """A craft in a hub, as `start` and `join` return it. Only one thread may use it at a time."""

    def __init__(self, link: Link, process: _Process | None) -> None:
        self._link = link
        self._process = process
        self._last_request_id = 0
        self.address = link.address
        """Where nodes, listeners and other controllers can join."""
        self.printed: list[str] = []
        """What scripts have printed."""
        self.notices: list[str] = []
        """Warnings, and the reasons for halts."""

    def _ask(self, request: protocol.Request) -> protocol.Reply:
        """Sends a request and waits for its reply. A request that fails raises its error."""
        self._last_request_id += 1
        request.id = self._last_request_id
        try:
            self._link.send(protocol.ToHub(request=request))
            reply = self._receive_reply(request.id)
        except Disconnected as cause:
            # What the program wrote to standard error, if anything, explains why the connection was lost.
            raise Disconnected(self._end_process(grace=2.0) or str(cause)) from None
        self.printed.extend(reply.printed)
        self.notices.extend(reply.notices)
        # Only a request that has failed has no result.
        if not reply.json:
            if reply.finding:
                raise Finding(reply.error)
            raise FlatsatError(reply.error)
        return reply

    def _receive_reply(self, request_id: int) -> protocol.Reply:
        # The hub's welcome may come first, or the reply to a request that Ctrl-C cut short.
        while (message := self._link.receive()) is not None:
            if message.reply.id == request_id:
                return message.reply
        raise Disconnected("the hub has ended")

    def _end_process(self, grace: float) -> str:
        """Ends any process that `start` began, and returns what it wrote to standard error."""
        process = self._process
        if process is None:
            return ""
        self._process = None
        return process.end(grace)

    def call(self, function: str, *arguments: object) -> Any:  # noqa: ANN401 - the function decides the type
        """Calls any of Flatsat's script functions. A `Path` is made absolute."""
        call = protocol.Call(function=function, arguments=json.dumps(arguments, default=_as_json, allow_nan=False))
        return json.loads(self._ask(protocol.Request(call=call)).json)

    def evaluate(self, rhai: str) -> Any:  # noqa: ANN401
        """Runs Rhai as the shell does, keeping its variables and functions."""
        return json.loads(self._ask(protocol.Request(evaluate=rhai)).json)

    def run(self, duration: Duration | None = None) -> bool:
        """Runs for `duration`, or else to the end of the flight. Returns False if something halted the craft."""
        return bool(self.call("run") if duration is None else self.call("run_for", duration))

    def run_until(self, time: Duration) -> bool:
        return bool(self.call("run_until", time))

    def step(self, processor: str, count: int = 1) -> bool:
        """Runs the whole craft for `count` of one processor's instructions. Returns False if it was halted."""
        return bool(self.call("step", processor, count))

    def peek(self, path: str) -> Any:  # noqa: ANN401
        """A variable's value: a number, text, or a list for a whole array."""
        return self.call("peek", path)

    def poke(self, path: str, value: object) -> None:
        """Sets a variable. A list, an array or bytes set consecutive items."""
        self.call("poke", path, value)

    def now(self) -> int:
        """Nanoseconds from the craft's creation, or from its sequence's start."""
        return int(self.call("now"))

    def digest(self) -> str:
        """A hash of the craft's whole state."""
        return str(self.call("digest"))

    def save(self, file: File) -> None:
        self.call("save", os.path.abspath(file))

    def restore(self, file: File) -> None:
        self.call("restore", os.path.abspath(file))

    def log(self, paths: str | Sequence[str], period: str) -> "Log":
        """Samples variables now, and at each period as the craft runs."""
        log = protocol.StartLog(paths=[paths] if isinstance(paths, str) else paths, period=period)
        return Log(self, int(self._ask(protocol.Request(start_log=log)).json))

    def quit(self) -> None:
        """Ends the hub's process, whoever started it."""
        self._ask(protocol.Request(quit=True))
        self._leave(grace=5.0)

    def close(self) -> None:
        """Ends a hub that `start` began, and leaves one that was joined as it is."""
        try:
            if self._process is not None:
                self.quit()
        except Disconnected:
            pass
        finally:
            self._leave(grace=0.0)

    def _leave(self, grace: float) -> None:
        self._link.close()
        self._end_process(grace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # After Ctrl-C or a test's time-out the hub may still be running, and would not hear a request to quit.
        if kind is None or issubclass(kind, Exception):
            self.close()
        else:
            self._leave(grace=0.0)


class Log:
    """Samples that the hub keeps."""

    def __init__(self, craft: Craft, number: int) -> None:
        self._craft = craft
        self._number = number

    def read(self) -> Samples:
        """Returns all the samples that have been taken so far."""
        times, *columns = self._craft._ask(protocol.Request(read_log=self._number)).columns
        arrays = {column.path: _array(column) for column in columns}
        units = {column.path: column.unit for column in columns}
        return Samples(_array(times), arrays, units)

    def end(self) -> None:
        """Stops sampling, and frees the samples."""
        self._craft._ask(protocol.Request(end_log=self._number))


def _controller(address: str, patience: float) -> Link:
    return Link(address, protocol.Hello(role=protocol.Hello.CONTROLLER), patience)


def start(
    craft: File | None = None,
    *,
    sequences: Sequence[File] = (),
    parameters: Parameters | None = None,
    options: Sequence[str] = (),
) -> Craft:
    """Starts a `flatsat hub` on a built-in craft, a script or a checkpoint, or else on an empty craft."""
    arguments = [*command_line("hub", parameters), "--attached", *options]
    arguments += [f"--sequence={os.fspath(sequence)}" for sequence in sequences]
    if craft is not None:
        arguments += ["--", os.fspath(craft)]
    process = _Process(arguments)
    if not process.address.startswith("tcp://"):
        raise FlatsatError(process.end(grace=2.0) or "flatsat has not opened a hub")
    started = Craft(_controller(process.address, patience=2.0), process)
    try:
        # The first reply comes once the craft is built, and so shows any error in its script.
        started.now()
    except Disconnected as cause:
        raise FlatsatError(str(cause)) from None
    return started


def join(address: str, *, patience: float = 10.0) -> Craft:
    """Joins a `flatsat hub` that is running, or will be within `patience` seconds."""
    joined = Craft(_controller(address, patience), None)
    # A first request shows that the hub is there.
    joined.now()
    return joined
