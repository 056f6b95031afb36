"""Runs jobs at their usual size and at ten times that, then inputs past the limits. All have a cap of 1 GB.

Usage: scale.py FLATSAT [CASE]...
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

CAP = 1 << 30
OPENING = 'R1 POWER "CAMERA" "ON"\nR1 POWER "RECORDER" "ON"\nR60 NO_OP\n'
OBSERVATION = """R15 RECORDER "RECORD"
R15 SCAN_SLEW 100 10
R15 CAMERA_SHUTTER 500
R15 RECORDER "STOP"
R15 RECORDER "PLAYBACK"
R15 SCAN_SLEW 90 0
R15 CAMERA_SHUTTER 500
R15 RECORDER "STOP"
"""
STARTING = "validate galileo --library . b.seqn"

# Each is a command, and the text of the file that it names last.
PAST_LIMITS: list[tuple[str, Callable[[], str]]] = [
    ("sequence /dev/zero", str),
    ("sequence a.seqn", lambda: "C NO_OP\n" * 2_000_001),
    ("sequence a.seqn", lambda: "C A" + " 1" * 10_000_001),
    ("sequence a.json", lambda: '{"id":"a","metadata":' + "[" * 1_000_000),
    ("validate galileo a.seqn", lambda: "R301T00:00:00 NO_OP"),
    ("validate galileo a.seqn", lambda: "C NO_SUCH\n" * 1_900_000),
    (STARTING, lambda: 'R1 @ACTIVATE("b")\n' * 100_000),
    (STARTING, lambda: 'R1 @ACTIVATE("b")\n' * 500 + "C NO_OP" + " 1" * 100_000),
    ("asm a.asm", lambda: " REPT 60000\n" * 3 + " NOP\n" + " ENDM\n" * 3),
    ("asm a.asm", lambda: ' INCL "a.asm"\n'),
    ("dictionary a.xml", lambda: "<SpaceSystem>" + "<a/>" * 10_000_001),
    ("dictionary a.xml", lambda: "<SpaceSystem>" * 1_000_000),
    ("run a.rhai", lambda: 'for i in 0..5000 { create("ram", `r${i}`, #{size: 1}) }'),
    (
        "run a.rhai",
        lambda: 'for i in 0..4000 { create("ram", `r${i}`, #{size: 65536}) }',
    ),
    ("run a.rhai", lambda: "let a = [1]; loop { a += a }"),
    ("run a.rhai", lambda: "let a = []; loop { a.push(#{ a: 1 }) }"),
    ("run a.rhai", lambda: "fn f() { f() } f()"),
]


class Cost(NamedTuple):
    status: int
    processor_seconds: float
    megabytes: float
    complaint: str


def run(flatsat: str, line: str) -> Cost:
    with tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen(
            [flatsat, *line.split()], stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        return Cost(
            os.waitstatus_to_exitcode(status),
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss / 1024,
            errors.readline(120).strip(),
        )


def sequence(times: int) -> str:
    """A week has 40,320 commands."""
    Path("a.seqn").write_text(OPENING + OBSERVATION * 5_040 * times)
    return "sequence a.seqn --dictionary galileo --json"


def flight(times: int) -> str:
    sequence(times)
    return "validate galileo a.seqn --threads 1 --report a.html"


def recorded(times: int) -> str:
    """Twelve hours fill 107 MB."""
    return f"validate cassini --for {times * 12}h --threads 1 --record {times}.c10"


def dumped(times: int) -> str:
    return f"bus dump {times}.c10 --json"


def main(flatsat: str, *names: str) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    for case in (sequence, flight, recorded, dumped):
        if case.__name__ in names or not names:
            usual, large = [run(flatsat, case(times)) for times in (1, 10)]
            assert usual.status == large.status == 0, (usual, large)
            ratio = large.processor_seconds / usual.processor_seconds
            memory = f"{usual.megabytes:.0f} and {large.megabytes:.0f} MB"
            print(f"{case.__name__}: {ratio:.1f} times as long, in {memory}")
    for line, text in PAST_LIMITS if "refusals" in names or not names else []:
        if not line.endswith("/dev/zero"):
            Path(line.split()[-1]).write_text(text())
        status, seconds, _, complaint = run(flatsat, line)
        print(f"status {status} in {seconds:.1f} s: {complaint}")


if __name__ == "__main__":
    program = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(program, *sys.argv[2:])
