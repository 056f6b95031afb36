"""Times the flight code of Galileo's magnetometer, which is written in Forth.

It runs on the board in data/magnetometer.rhai, whose devices are Rhai scripts. The
result is its instructions per second divided by those of the yardstick, the bare
CDP1802 interpreter in yardstick.c. The best run of either side counts.

The memory images come from a clone of https://github.com/rongarret/gll-mag-patch.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import BENCHES, SCRATCH, run_flatsat, yardstick_rate

BOARD = BENCHES / "data/magnetometer.rhai"

# The number of bytes that follow each address, in the listing of each memory.
BYTES_PER_ROW = {"rom": 16, "ram": 8}


@dataclass(frozen=True)
class Case:
    name: str
    simulated_seconds: int
    # Without its scripted devices, the board has plain memory in their places.
    has_devices: bool


CASES = [
    Case("the whole board", 600, has_devices=True),
    Case("the Forth alone", 3000, has_devices=False),
]


def write_image(clone: Path, memory: str) -> Path:
    """Makes a binary file of a memory, which the clone has as a quoted Lisp list."""
    text = (clone / f"{memory} image").read_text("latin-1")
    words = text.partition("'(")[2].partition(")")[0].split()
    row_length = 1 + BYTES_PER_ROW[memory]
    contents = bytearray()
    for start in range(0, len(words), row_length):
        _address, *row = words[start : start + row_length]
        contents.extend(int(word, 16) for word in row)
    image = SCRATCH / f"{memory}.bin"
    image.write_bytes(contents)
    return image


def time_case(case: Case, images: dict[str, Path], repeats: int) -> None:
    arguments = ["run", BOARD, "--set", f"duration={case.simulated_seconds} s"]
    arguments += ["--set", f"devices={str(case.has_devices).lower()}"]
    for memory, image in images.items():
        arguments += ["--set", f"{memory}={image}"]

    # The board prints its count of instructions, and its last frame of telemetry.
    expected_output = run_flatsat(*arguments, "--engine", "interpreter").output
    instructions = int(expected_output.split()[0])
    best_seconds = float("inf")
    best_yardstick = 0.0
    for _ in range(repeats):
        run = run_flatsat(*arguments)
        if run.output != expected_output:
            sys.exit(f"{case.name}: the result differs from the interpreter's.")
        best_seconds = min(best_seconds, run.seconds)
        best_yardstick = max(best_yardstick, yardstick_rate("sieve"))

    ratio = instructions / best_seconds / best_yardstick
    times_real_time = case.simulated_seconds / best_seconds
    print(
        f"{case.name}: {ratio:.2f} times the yardstick, "
        f"{times_real_time:.0f} times real time"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="the folder of the clone")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each case")
    options = parser.parse_args()

    images = {memory: write_image(options.clone, memory) for memory in BYTES_PER_ROW}
    for case in CASES:
        time_case(case, images, options.repeats)


if __name__ == "__main__":
    main()
