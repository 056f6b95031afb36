"""Nodes and listeners, through the real libzmq.

A node is a program in lock step with the craft: it gets its inputs in a tick, and answers with a tock. A listener gets
a copy of each such exchange. Both connect to the craft's server, the hub. Ticks give their times in nanoseconds.
"""

import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import flatsat
from flatsat import Signal, Tick, Value

SIGNALS = {
    "real": Signal.real("N"),
    "vector": Signal.vector(2, "m"),
    "line": Signal.line(),
    "word": Signal.word(12),
    "pulse": Signal.pulse(),
    "bytes": Signal.bytes(),
}

CRAFT = """
    let signals = #{
        real: #{ type: "signal", unit: "N" }, vector: #{ type: "vector", length: 2, unit: "m" },
        line: "line", word: #{ type: "word", width: 12 }, pulse: "pulse", bytes: "bytes",
    };
    create("node", "source", #{ period: "1 s", outputs: signals });
    create("node", "sink", #{ period: "1 s", inputs: signals });
    for name in signals.keys() { splice(`source.${name}`, `sink.${name}`, #{ latency: "250 ms" }); }
"""


@pytest.fixture
def craft() -> Iterator[flatsat.Craft]:
    with flatsat.start() as craft:
        craft.evaluate(CRAFT)
        yield craft


def publish(tick: Tick) -> dict[str, Value]:
    n = tick.number + 1
    return {"real": 4.0 * n, "vector": [n, -n], "line": True, "word": n, "pulse": None, "bytes": bytes([n]) * 300}


def attach(craft: flatsat.Craft, resumes: bool = False) -> list[Tick]:
    ticks: list[Tick] = []

    def keep(tick: Tick) -> dict[str, Value]:
        ticks.append(tick)
        return {}

    flatsat.Node(craft.address, "source", publishes=SIGNALS, resumes=resumes).serve_in_background(publish)
    flatsat.Node(craft.address, "sink", wants=SIGNALS, resumes=resumes).serve_in_background(keep)
    return ticks


def test_every_type_passes_from_node_to_node(craft: flatsat.Craft) -> None:
    ticks = attach(craft)
    craft.run("2500 ms")
    assert [tick.number for tick in ticks] == [0, 1, 2]
    assert [tick.start // 10**9 for tick in ticks] == [0, 0, 1]
    assert [tick.end // 10**9 for tick in ticks] == [0, 1, 2]
    last = ticks[2]
    assert (last["real"], last["vector"].tolist(), last["line"], last["word"]) == (8.0, [2, -2], 1, 2)
    assert last.changes("pulse") == [(1_250_000_000, None)]
    assert last.changes("bytes") == [(1_250_000_000, b"\x02" * 300)]
    # The first quarter of the tick still has the values 4 and [1, -1], because of the latency.
    assert (last.mean("real"), last.mean("vector").tolist()) == (7.0, [1.75, -1.75])
    assert craft.peek("source.vector") == [3, -3]


def test_listeners_come_and_go(craft: flatsat.Craft) -> None:
    attach(craft)
    with flatsat.Listener(craft.address) as early:
        craft.run("1 s")
        assert next(iter(early)).node == "source"
    with flatsat.Listener(craft.address, ["source"]) as late:
        craft.run("2 s")
        craft.close()
        late_exchanges = list(late)
        assert [exchange.outputs["word"] for exchange in late_exchanges] == [2, 3]
        assert all(exchange.node == "source" and exchange.missed == 0 for exchange in late_exchanges)


def test_an_exception_in_a_node_stops_the_run_by_name(craft: flatsat.Craft) -> None:
    flatsat.Node(craft.address, "sink").serve_in_background(lambda _: {})
    node = flatsat.Node(craft.address, "source", publishes=SIGNALS)
    outcome = node.serve_in_background(lambda tick: {"real": 1 / (2 - tick.number)})
    with pytest.raises(flatsat.FlatsatError, match=r"`source` has left \(ZeroDivisionError.*tick 2"):
        craft.run("5 s")
    assert isinstance(outcome.exception(timeout=5), ZeroDivisionError)

    # The other node has had its tick, and is not asked again.
    flatsat.Node(craft.address, "source", publishes=SIGNALS, resumes=True).serve_in_background(publish)
    assert craft.run("1 s")
    assert craft.peek("source.ticks") == craft.peek("sink.ticks") == 3


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [({"real": float("nan")}, "not finite"), ({"word": 4096}, "does not fit"), ({"vector": [1.0]}, "does not fit")],
)
def test_a_bad_value_is_refused(craft: flatsat.Craft, outputs: dict[str, Any], cause: str) -> None:
    flatsat.Node(craft.address, "sink").serve_in_background(lambda _: {})
    outcome = flatsat.Node(craft.address, "source", publishes=SIGNALS).serve_in_background(lambda _: outputs)
    with pytest.raises(flatsat.FlatsatError, match=f"`source` sent a bad tock.*{cause}"):
        craft.run("1 s")
    assert isinstance(outcome.exception(timeout=5), flatsat.Disconnected)


def test_a_checkpoint_goes_on_with_nodes_that_resume(craft: flatsat.Craft, tmp_path: Path) -> None:
    attach(craft)
    craft.run("1500 ms")
    craft.save(tmp_path / "a.ckpt")
    craft.run("2 s")
    with flatsat.start(tmp_path / "a.ckpt") as other:
        ticks = attach(other, resumes=True)
        other.run("2 s")
        assert other.digest() == craft.digest() and ticks[0].number == 2


def test_a_node_gives_up_on_a_hub_that_is_not_there() -> None:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        node = flatsat.Node(f"127.0.0.1:{unused.getsockname()[1]}", "source", patience=0.1)
        with pytest.raises(flatsat.Disconnected, match="there is no hub"):
            node.serve(publish)


def test_the_longest_burst_passes(craft: flatsat.Craft) -> None:
    burst = bytes(range(256)) * 4096  # 1 MiB
    heard: list[bytes] = []

    def keep(tick: Tick) -> dict[str, Value]:
        heard.extend(data for _, data in tick.changes("bytes"))
        return {}

    flatsat.Node(craft.address, "source", publishes=SIGNALS).serve_in_background(lambda _: {"bytes": burst})
    flatsat.Node(craft.address, "sink", wants=SIGNALS).serve_in_background(keep)
    craft.run("1500 ms")
    assert heard == [burst]


def test_a_hub_ends_with_its_starter_and_a_listener_notices() -> None:
    starter = "import flatsat, time; craft = flatsat.start(); print(craft.address, flush=True); time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", starter], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        listener = flatsat.Listener(process.stdout.readline().strip())
        process.kill()
        with pytest.raises(flatsat.Disconnected, match="has gone"):
            list(listener)
