"""Times a lock-step tick with a Python node against a bare pyzmq round trip between two processes, over loopback.

The two take turns, and their medians are compared.
The exit status is 1 if a tick costs more than `--at-most` round trips.
"""

import argparse
import multiprocessing
import statistics
import sys
import time

import zmq

import flatsat
from flatsat import Signal, Tick, Value

# Each turn times COUNT round trips, and COUNT ticks: exchanges between the craft and the node.
TURNS = 9
COUNT = 2_000

# The node's output is its next input, so that every tick carries a change each way.
CRAFT = """
    create("node", "peer", #{ period: "1 ms", inputs: #{ x: "signal" }, outputs: #{ y: "signal" } });
    splice("peer.y", "peer.x");
"""


def echo(address: str) -> None:
    socket = zmq.Context().socket(zmq.DEALER)
    socket.connect(address)
    while message := socket.recv():
        socket.send(message)


def count_up(tick: Tick) -> dict[str, Value]:
    return {"y": tick["x"] + 1}


def node(address: str) -> None:
    flatsat.Node(address, "peer", publishes={"y": Signal.real()}, wants={"x": Signal.real()}).serve(count_up)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-most", type=float, default=3.0, metavar="RATIO")
    limit = parser.parse_args().at_most
    trips, ticks = [], []
    with zmq.Context() as context, context.socket(zmq.DEALER) as socket, flatsat.start() as craft:
        bare = f"tcp://127.0.0.1:{socket.bind_to_random_port('tcp://127.0.0.1')}"
        for peer, address in [(echo, bare), (node, craft.address)]:
            multiprocessing.get_context("spawn").Process(target=peer, args=[address], daemon=True).start()
        craft.evaluate(CRAFT)
        for _ in range(1 + TURNS):
            began = time.perf_counter()
            for _ in range(COUNT):
                socket.send(b"a message about as long as a tick is")
                socket.recv()
            between = time.perf_counter()
            craft.run(f"{COUNT} ms")
            ticks.append(time.perf_counter() - between)
            trips.append(between - began)
        # An empty message ends `echo`.
        socket.send(b"")
        assert craft.peek("peer.y") == (1 + TURNS) * COUNT
    # The first turn is left out, since it includes waiting for the peers to start.
    trip, tick = (statistics.median(times[1:]) / COUNT * 1e6 for times in (trips, ticks))
    print(f"bare pyzmq round trip  {trip:7.1f} us\nlock-step tick         {tick:7.1f} us")
    print(f"ratio                  {tick / trip:7.2f}, against at most {limit:g}")
    return 0 if tick / trip <= limit else 1


if __name__ == "__main__":
    sys.exit(main())
