"""A peer's connection to the hub, which is Flatsat's server for co-simulation."""

import sys
import time

import zmq

from . import hub_pb2 as protocol
from .errors import Disconnected

PROTOCOL_VERSION = 1

# While it waits for a message, a peer checks this often that the hub is still there.
# A closing socket also waits this long for its last message to go out.
POLL_INTERVAL_MS = 200


class Link:
    """A socket that sends `hello` as soon as it connects. It waits `patience` seconds for the hub to appear."""

    def __init__(self, address: str, hello: protocol.Hello, patience: float) -> None:
        self.address = address if "://" in address else f"tcp://{address}"
        self._deadline: float | None = time.monotonic() + patience
        self._is_lost = False
        self._socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
        self._socket.setsockopt(zmq.RCVTIMEO, POLL_INTERVAL_MS)
        self._socket.setsockopt(zmq.LINGER, POLL_INTERVAL_MS)
        self._socket.setsockopt(zmq.IPV6, "[" in address)
        watched = zmq.EVENT_CONNECTED | zmq.EVENT_DISCONNECTED
        self._events: zmq.Socket[bytes] = self._socket.get_monitor_socket(watched)
        try:
            self._socket.connect(self.address)
        except zmq.ZMQError as cause:
            self._shut()
            raise Disconnected(f"cannot connect to {self.address}: {cause}") from None
        hello.version = PROTOCOL_VERSION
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
        """Raises `Disconnected` if the hub has gone, or has not appeared in time."""
        # A lost connection is reported one wait later, so that any goodbye is read first.
        if self._is_lost:
            self._shut()
            raise Disconnected(f"the hub at {self.address} has gone")
        while self._events.poll(0):
            event, _ = self._events.recv_multipart()
            # A ZeroMQ monitor event begins with its kind, as 16 bits in the host's byte order.
            event_kind = int.from_bytes(event[:2], sys.byteorder)
            if event_kind == zmq.EVENT_DISCONNECTED:
                self._is_lost = True
            # Either event shows that the hub has appeared.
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
