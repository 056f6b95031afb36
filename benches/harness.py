"""What the timing scripts share: running Flatsat, scratch files, and the yardstick.

The yardstick is the bare CDP1802 interpreter in yardstick.c. A speed is stated as a
ratio to it, taken in the same run, so that the figure depends little on the host.

The scripts time the release build, or the binary that the variable FLATSAT names.
"""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

BENCHES = Path(__file__).resolve().parent
REPOSITORY = BENCHES.parent
FLATSAT = Path(os.environ.get("FLATSAT", REPOSITORY / "target/release/flatsat"))

SCRATCH = Path(tempfile.mkdtemp(prefix="flatsat-bench-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)


@dataclass(frozen=True)
class TimedRun:
    """What a program printed, and the wall-clock time that it took."""

    output: str
    seconds: float

    def json(self) -> Any:
        return json.loads(self.output)


def run_timed(program: Path, *arguments: object) -> TimedRun:
    """Runs a program to its end. If the program fails, so does the script."""
    command = [str(word) for word in (program, *arguments)]
    start = time.perf_counter()
    process = subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False
    )
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        sys.exit(f"{process.stderr}`{' '.join(command)}` exited {process.returncode}")
    return TimedRun(process.stdout, seconds)


def run_flatsat(*arguments: object) -> TimedRun:
    if not FLATSAT.is_file():
        sys.exit(f"There is no {FLATSAT}. Run `cargo build --release`, or set FLATSAT.")
    return run_timed(FLATSAT.resolve(), *arguments)


def write_scratch_file(name: str, text: str) -> Path:
    path = SCRATCH / name
    path.write_text(text)
    return path


def benchmark_program(cpu: str, name: str) -> Path:
    """The load module of one of the benchmark programs, which the tests use too."""
    return REPOSITORY / "tests/data" / cpu / f"{name}.hex"


@cache
def compile_yardstick() -> Path:
    yardstick = SCRATCH / "yardstick"
    subprocess.run(["cc", "-O2", "-o", yardstick, BENCHES / "yardstick.c"], check=True)
    return yardstick


def yardstick_rate(program_name: str) -> float:
    """The yardstick's instructions per second, over one run of an 1802 program."""
    run = run_timed(compile_yardstick(), benchmark_program("cdp1802", program_name))
    instructions = int(run.output.split()[0])
    return instructions / run.seconds
