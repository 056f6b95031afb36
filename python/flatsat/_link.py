"""A peer's connection to the hub."""

import time

import zmq

from . import hub_pb2 as protocol
from .errors import Disconnected

VERSION = 1

# How often a wait looks at whether the hub is still there, and how long a last message has to go out.
GLANCE_MS = 200


class Link:
    """It says hello at once. `patience` is the seconds for which the hub may not be there yet."""

    def __init__(self, address: str, hello: protocol.Hello, patience: float) -> None:
        self.address = address if "://" in address else f"tcp://{address}"
        self._deadline: float | None = time.monotonic() + patience
        self._is_lost = False
        self._socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
        self._socket.setsockopt(zmq.RCVTIMEO, GLANCE_MS)
        self._socket.setsockopt(zmq.LINGER, GLANCE_MS)
        self._socket.setsockopt(zmq.IPV6, "[" in address)
        watched = zmq.EVENT_CONNECTED | zmq.EVENT_DISCONNECTED
        self._events: zmq.Socket[bytes] = self._socket.get_monitor_socket(watched)
        try:
            self._socket.connect(self.address)
        except zmq.ZMQError as cause:
            self._shut()
            raise Disconnected(f"cannot connect to {self.address}: {cause}") from None
        hello.version = VERSION
        self.send(protocol.ToHub(hello=hello))

    def send(self, message: protocol.ToHub) -> None:
        if self._socket.closed:
            raise Disconnected(f"the connection to {self.address} is closed")
        self._socket.send(message.SerializeToString())

    def receive(self) -> protocol.FromHub | None:
        """The next message, or None once the run is over."""
        while not self._socket.closed:
            try:
                message = protocol.FromHub.FromString(self._socket.recv())
            except zmq.Again:
                self._check_hub()
                continue
            if not message.HasField("bye"):
                return message
            self._shut()
            if message.bye.dropped:
                raise Disconnected(f"the hub has dropped this peer: {message.bye.reason}")
        return None

    def _check_hub(self) -> None:
        # A loss counts one wait later, by when any goodbye has been read.
        if self._is_lost:
            self._shut()
            raise Disconnected(f"the hub at {self.address} has gone")
        while self._events.poll(0):
            event, _ = self._events.recv_multipart()
            self._is_lost |= memoryview(event[:2]).cast("H")[0] == zmq.EVENT_DISCONNECTED
            self._deadline = None
        if self._deadline is not None and time.monotonic() > self._deadline:
            self._shut()
            raise Disconnected(f"there is no hub at {self.address}")

    def close(self, reason: str = "") -> None:
        if not self._socket.closed:
            self.send(protocol.ToHub(bye=protocol.Bye(reason=reason)))
            self._shut()

    def _shut(self) -> None:
        self._socket.disable_monitor()
        self._events.close()
        self._socket.close()
