"""A pytest suite for Cassini's flight code. The craft boots once, and each test starts from that checkpoint."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest

import flatsat

COMPUTERS = ["cds_a", "cds_b", "aacs_a", "aacs_b"]
SEQUENCES = Path(__file__).parents[2] / "firmware-samples/sequences"


@pytest.fixture(scope="session")
def booted(tmp_path_factory: pytest.TempPathFactory) -> Path:
    checkpoint = tmp_path_factory.mktemp("cassini") / "booted.ckpt"
    # With `scrub`, the processors checksum their code between interrupts.
    with flatsat.start("cassini", parameters={"scrub": True}) as craft:
        craft.run("1 s")
        craft.save(checkpoint)
    return checkpoint


@pytest.fixture
def craft(booted: Path) -> Iterator[flatsat.Craft]:
    with flatsat.start(booted) as craft:
        yield craft


@pytest.mark.parametrize("computer", COMPUTERS)
def test_the_heartbeat_counts_eight_times_a_second(craft: flatsat.Craft, computer: str) -> None:
    heartbeat = f"{computer}[HEARTBEAT]"
    log = craft.log(heartbeat, "1/4 s")
    craft.run("1 s")
    assert np.diff(log.read()[heartbeat]).tolist() == [2, 2, 2, 2]


def test_the_heartbeat_wraps_round(craft: flatsat.Craft) -> None:
    craft.poke("cds_b[HEARTBEAT]", 0xFFFF)
    craft.run("1/4 s")  # two beats: to 0, and then to 1
    assert craft.peek("cds_b[HEARTBEAT]") == 1


def test_the_checksum_shows_a_flipped_bit_in_the_code(craft: flatsat.Craft) -> None:
    checksum_before = craft.peek("cds_b[CHECKSUM]")
    craft.poke("cds_b[boot]", craft.peek("cds_b[boot]") ^ 1)
    craft.run("1/4 s")
    assert abs(craft.peek("cds_b[CHECKSUM]") - checksum_before) == 1


def test_the_first_instruction_of_the_timer_interrupt_counts_the_heartbeat(craft: flatsat.Craft) -> None:
    craft.call("break_at", "cds_b", "rti")
    ran_to_the_end = craft.run("1 s")
    assert not ran_to_the_end, "the breakpoint should have halted the craft"
    before = craft.peek("cds_b[HEARTBEAT]")
    craft.step("cds_b")
    assert craft.peek("cds_b[HEARTBEAT]") == before + 1


def test_a_safe_sequence_passes() -> None:
    assert flatsat.validate("cassini", SEQUENCES / "playback.seqn")


def test_a_picture_with_a_cold_camera_is_blamed_on_its_line(tmp_path: Path) -> None:
    sequence = tmp_path / "hasty.seqn"
    sequence.write_text('R00:00:01 POWER "CAMERA" "ON"\nR00:00:05 CAMERA_SHUTTER 100\n')
    report = flatsat.validate("cassini", sequence)
    assert not report.passed
    assert [(violation.rule, violation.line) for violation in report.violations] == [("CAMERA_WARMUP", 2)]
