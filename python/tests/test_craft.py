"""Controlling a craft."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest

import flatsat

# The program is INC R7 and a branch back to it. Each takes 2 us at 8 MHz, so R7 counts 250 in a millisecond.
COUNTER = """
    create("cdp1802", "cpu", #{ clock: "8 MHz" });
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "ram.bus");
    poke("ram.data", [0x17, 0x30, 0x00]);
"""


@pytest.fixture
def craft() -> Iterator[flatsat.Craft]:
    with flatsat.start() as craft:
        craft.evaluate(COUNTER)
        yield craft


def test_run_step_peek_and_poke(craft: flatsat.Craft) -> None:
    assert craft.step("cpu", 5)
    assert craft.peek("cpu.r[7]") == 3  # Three of the five instructions are INC R7.
    assert craft.run_until("1 ms") and craft.run(500)  # A bare number is in nanoseconds.
    assert craft.now() == 1_000_500
    craft.poke("ram.data[10]", np.array([1, 2]))
    craft.poke("ram.data[12]", b"\x03")
    assert craft.peek("ram.data")[10:14] == [1, 2, 3, 0]


def test_a_checkpoint_restores_here_and_in_another_process(craft: flatsat.Craft, tmp_path: Path) -> None:
    craft.run("1 ms")
    craft.save(tmp_path / "a.ckpt")
    saved = craft.digest()
    craft.run("1 ms")
    assert craft.digest() != saved
    craft.restore(tmp_path / "a.ckpt")
    with flatsat.start(tmp_path / "a.ckpt") as other:
        assert craft.digest() == other.digest() == saved


def test_a_log_gives_arrays_and_follows_a_restore(craft: flatsat.Craft, tmp_path: Path) -> None:
    log = craft.log(["cpu.r[7]", "cpu.r"], "1 kHz")
    craft.run("1 ms")
    craft.save(tmp_path / "a.ckpt")
    craft.run("2 ms")
    samples = log.read()
    assert samples.seconds.tolist() == [0, 0.001, 0.002, 0.003]
    assert samples["cpu.r[7]"].tolist() == samples["cpu.r"][:, 7].tolist() == [0, 250, 500, 750]
    assert samples["cpu.r"].shape == (4, 16) and samples["cpu.r"].dtype == np.int64
    craft.restore(tmp_path / "a.ckpt")
    craft.poke("cpu.r[7]", 0)
    craft.run("1 ms")
    assert log.read()["cpu.r[7]"].tolist() == [0, 250, 250]
    log.end()
    with pytest.raises(flatsat.FlatsatError, match="there is no log"):
        log.read()


def test_logging_does_not_change_the_answer(craft: flatsat.Craft) -> None:
    craft.log("cpu.r[7]", "1/7 ms")
    craft.run("5 ms")
    with flatsat.start() as plain:
        plain.evaluate(COUNTER)
        plain.run("5 ms")
        assert plain.digest() == craft.digest()


def test_a_second_controller_joins_and_leaves(craft: flatsat.Craft) -> None:
    with flatsat.join(craft.address) as other:
        other.run("1 ms")
    assert craft.now() == 1_000_000
    flatsat.join(craft.address).quit()
    with pytest.raises(flatsat.Disconnected):
        craft.now()


def test_errors_leave_the_craft_usable(craft: flatsat.Craft) -> None:
    with pytest.raises(flatsat.FlatsatError, match="did you mean `cpu"):
        craft.peek("cpv.d")
    with pytest.raises(flatsat.FlatsatError, match="does not fit"):
        craft.poke("cpu.d", 256)
    with pytest.raises(flatsat.FlatsatError, match="no function fits"):
        craft.call("peak", "cpu.d")
    with pytest.raises(flatsat.Finding, match="assertion failed"):
        craft.evaluate("assert(false)")
    craft.evaluate('print("here"); at("1 ms", || halt("enough"))')
    ran_to_the_end = craft.run("1 s")
    assert not ran_to_the_end
    assert craft.printed == ["here"] and "enough" in craft.notices[0]


def test_bad_input_is_raised_with_its_cause(tmp_path: Path) -> None:
    (tmp_path / "a.rhai").write_text('create("rum", "ram");')
    with pytest.raises(flatsat.FlatsatError, match="a.rhai:1: unknown kind `rum`"):
        flatsat.start(tmp_path / "a.rhai")
    with pytest.raises(flatsat.FlatsatError, match="--speed"):
        flatsat.start(options=["--speed"])
    with pytest.raises(flatsat.FlatsatError, match="missing.seqn"):
        flatsat.validate("cassini", tmp_path / "missing.seqn")
