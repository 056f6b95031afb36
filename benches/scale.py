"""Shows that cost grows in proportion to size, and that oversized input is refused.

Each job runs once at its usual size and once at ten times that. Then Flatsat is given
inputs that are past its limits. Every run has at most 1 GB of address space.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass

from harness import FLATSAT, SCRATCH, write_scratch_file
from validate_speed import CRAFTS, sequence_lines

ADDRESS_SPACE_BYTES = 1 << 30
HOURS_PER_WEEK = 168


@dataclass(frozen=True)
class OversizedInput:
    """A command line, and a function that makes the text of the file it names last."""

    command: str
    make_text: Callable[[], str] | None = None


# The sequence b.seqn starts itself, as the working folder is its library.
FLY_WITH_LIBRARY = "validate galileo --library . b.seqn"
START_ITSELF = 'R1 @ACTIVATE("b")\n'

OVERSIZED_INPUTS = [
    OversizedInput("sequence /dev/zero"),
    OversizedInput("sequence a.seqn", lambda: "C NO_OP\n" * 2_000_001),
    OversizedInput("sequence a.seqn", lambda: "C A" + " 1" * 10_000_001),
    OversizedInput("sequence a.json", lambda: '{"id":"a","metadata":' + "[" * 10**6),
    OversizedInput("validate galileo a.seqn", lambda: "R301T00:00:00 NO_OP"),
    OversizedInput("validate galileo a.seqn", lambda: "C NO_SUCH\n" * 1_900_000),
    OversizedInput(FLY_WITH_LIBRARY, lambda: START_ITSELF * 100_000),
    OversizedInput(
        FLY_WITH_LIBRARY, lambda: START_ITSELF * 500 + "C NO_OP" + " 1" * 100_000
    ),
    OversizedInput("asm a.asm", lambda: " REPT 60000\n" * 3 + " NOP\n" + " ENDM\n" * 3),
    OversizedInput("asm a.asm", lambda: ' INCL "a.asm"\n'),
    OversizedInput("dictionary a.xml", lambda: "<SpaceSystem>" + "<a/>" * 10_000_001),
    OversizedInput("dictionary a.xml", lambda: "<SpaceSystem>" * 1_000_000),
    OversizedInput(
        "run a.rhai",
        lambda: 'for i in 0..5000 { create("ram", `r${i}`, #{size: 1}) }',
    ),
    OversizedInput(
        "run a.rhai",
        lambda: 'for i in 0..4000 { create("ram", `r${i}`, #{size: 65536}) }',
    ),
    OversizedInput("run a.rhai", lambda: "let a = [1]; loop { a += a }"),
    OversizedInput("run a.rhai", lambda: "let a = []; loop { a.push(#{ a: 1 }) }"),
    OversizedInput("run a.rhai", lambda: "fn f() { f() } f()"),
]


@dataclass(frozen=True)
class Outcome:
    status: int
    processor_seconds: float
    megabytes: float
    first_error_line: str


def measure(command: str) -> Outcome:
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            [FLATSAT.resolve(), *command.split()],
            cwd=SCRATCH,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, wait_status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        return Outcome(
            status=os.waitstatus_to_exitcode(wait_status),
            processor_seconds=usage.ru_utime + usage.ru_stime,
            megabytes=usage.ru_maxrss / 1024,
            first_error_line=errors.readline(120).strip(),
        )


def write_sequence(weeks: int) -> None:
    """Writes a.seqn, with 40,320 commands for each week."""
    lines = sequence_lines(CRAFTS["galileo"], weeks * HOURS_PER_WEEK)
    write_scratch_file("a.seqn", "\n".join(lines) + "\n")


def check_sequence(size: int) -> Outcome:
    write_sequence(weeks=size)
    return measure("sequence a.seqn --dictionary galileo --json")


def fly_sequence(size: int) -> Outcome:
    write_sequence(weeks=size)
    return measure("validate galileo a.seqn --threads 1 --report a.html")


def record_buses(size: int) -> Outcome:
    """Records twelve hours for each unit of size, which fill 107 MB."""
    hours = 12 * size
    return measure(f"validate cassini --for {hours}h --threads 1 --record {size}.c10")


def dump_recording(size: int) -> Outcome:
    """Lists the file that `record_buses` has written."""
    return measure(f"bus dump {size}.c10 --json")


JOBS = {
    "sequence": check_sequence,
    "flight": fly_sequence,
    "recorded": record_buses,
    "dumped": dump_recording,
}


def compare_sizes(name: str) -> None:
    usual = JOBS[name](1)
    large = JOBS[name](10)
    if usual.status != 0 or large.status != 0:
        sys.exit(f"{name} failed: {usual}, {large}")
    ratio = large.processor_seconds / usual.processor_seconds
    memory = f"{usual.megabytes:.0f} and {large.megabytes:.0f} MB"
    print(f"{name}: {ratio:.1f} times as long, in {memory}")


def try_oversized_inputs() -> None:
    for oversized in OVERSIZED_INPUTS:
        if oversized.make_text is not None:
            write_scratch_file(oversized.command.split()[-1], oversized.make_text())
        outcome = measure(oversized.command)
        print(
            f"status {outcome.status} in {outcome.processor_seconds:.1f} s: "
            f"{outcome.first_error_line}"
        )


def main() -> None:
    parts = [*JOBS, "refusals"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=parts, default=parts, help="the parts to run"
    )
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE_BYTES, ADDRESS_SPACE_BYTES))
    for part in options.only:
        if part == "refusals":
            try_oversized_inputs()
        else:
            compare_sizes(part)


if __name__ == "__main__":
    main()
