"""Times `flatsat exec` on three programs, in turn with the yardstick.

The yardstick is the bare CDP1802 interpreter in yardstick.c.

Flatsat's time includes its start-up. The result is the geometric mean of the three
ratios, each from the best run of either side.
"""

import argparse
import sys
from dataclasses import dataclass
from statistics import geometric_mean

from harness import TimedRun, benchmark_program, run_flatsat, yardstick_rate


@dataclass(frozen=True)
class Program:
    """A benchmark program, and the state in which it must end."""

    name: str
    # The 1802 program that the yardstick runs in turn with this one.
    yardstick_program: str
    instructions: int
    # The final values of registers, by the register's number.
    registers: dict[int, int]


PROGRAMS = {
    "cdp1802": [
        Program("sieve", "sieve", 117_301_518, {15: 0x2DD4}),
        Program("crc16", "crc16", 125_074_155, {15: 0xC542}),
        Program("calls", "calls", 111_390_569, {15: 0x2680}),
    ],
    "mil1750a": [
        Program("int", "sieve", 52_134_982, {0: 0x99E8}),
        Program("float", "crc16", 59_880_152, {}),
        Program("sort", "calls", 50_986_568, {0: 0x8EEB}),
    ],
}


def check_result(program: Program, run: TimedRun) -> None:
    """Ends the script if the program went wrong, since its time then means nothing."""
    end = run.json()
    if end["instructions"] != program.instructions:
        sys.exit(f"{program.name} ran {end['instructions']} instructions")
    for number, expected in program.registers.items():
        found = end["registers"]["r"][number]
        if found != expected:
            sys.exit(f"{program.name} left {found:#x} in R{number}, not {expected:#x}")


def ratio_to_yardstick(cpu: str, program: Program, engine: str, repeats: int) -> float:
    image = benchmark_program(cpu, program.name)
    best_flatsat = 0.0
    best_yardstick = 0.0
    for _ in range(repeats):
        run = run_flatsat("exec", "--cpu", cpu, image, "--json", "--engine", engine)
        check_result(program, run)
        best_flatsat = max(best_flatsat, program.instructions / run.seconds)
        best_yardstick = max(best_yardstick, yardstick_rate(program.yardstick_program))
    ratio = best_flatsat / best_yardstick
    print(
        f"{program.name:6} {best_flatsat / 1e6:5.0f} M instructions/s, "
        f"yardstick {best_yardstick / 1e6:4.0f} M/s, ratio {ratio:.2f}"
    )
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpu", choices=PROGRAMS)
    parser.add_argument("--engine", default="translator", help="Flatsat's --engine")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each program")
    options = parser.parse_args()
    ratios = [
        ratio_to_yardstick(options.cpu, program, options.engine, options.repeats)
        for program in PROGRAMS[options.cpu]
    ]
    print(f"{options.cpu}: {geometric_mean(ratios):.2f} times the yardstick")


if __name__ == "__main__":
    main()
