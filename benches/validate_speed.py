"""Times `flatsat validate` on a long sequence that has a command every 15 s.

A pace of 1 is the time that the yardstick needs for the instructions that the craft's
processors would run if they never idled. The best run of either side counts.
The yardstick is the bare CDP1802 interpreter in yardstick.c.
"""

import argparse
import resource
import sys
from dataclasses import dataclass
from typing import Any

from harness import run_flatsat, write_scratch_file, yardstick_rate


@dataclass(frozen=True)
class Craft:
    # What all of its processors run together, if they never idle.
    instructions_per_second: int
    # The share of that rate which a busy run must reach. A 1750A's rate depends on its
    # mix of instructions, so its share is lower.
    least_busy_share: float
    has_scan_platform: bool


CRAFTS = {
    "galileo": Craft(604_800, least_busy_share=0.8, has_scan_platform=True),
    "cassini": Craft(4_000_000, least_busy_share=0.6, has_scan_platform=False),
}

OPENING = ['R1 POWER "CAMERA" "ON"', 'R1 POWER "RECORDER" "ON"', "R60 NO_OP"]
OBSERVATION = [
    'RECORDER "RECORD"',
    "SCAN_SLEW 100 10",
    "CAMERA_SHUTTER 500",
    'RECORDER "STOP"',
    'RECORDER "PLAYBACK"',
    "SCAN_SLEW 90 0",
    "CAMERA_SHUTTER 500",
    'RECORDER "STOP"',
]
OBSERVATIONS_PER_HOUR = 30


def sequence_lines(craft: Craft, hours: int) -> list[str]:
    lines = OPENING.copy()
    for command in OBSERVATION * OBSERVATIONS_PER_HOUR * hours:
        can_be_flown = craft.has_scan_platform or not command.startswith("SCAN_SLEW")
        lines.append(f"R15 {command}" if can_be_flown else "R15 NO_OP")
    return lines


def check_processors_were_busy(craft: Craft, report: Any) -> None:
    never_idle = craft.instructions_per_second * report["simulated_seconds"]
    if report["instructions"] < craft.least_busy_share * never_idle:
        sys.exit(f"Only {report['instructions']} instructions ran in a busy flight.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--craft", choices=CRAFTS, default="galileo")
    parser.add_argument("--hours", type=int, default=24, help="the flight's length")
    parser.add_argument("--busy", action="store_true", help="never let processors idle")
    parser.add_argument("--dynamics", action="store_true", help="fly in closed loop")
    parser.add_argument("--repeats", type=int, default=3, help="runs of the flight")
    options = parser.parse_args()

    craft = CRAFTS[options.craft]
    lines = sequence_lines(craft, options.hours)
    sequence = write_scratch_file("long.seqn", "\n".join(lines) + "\n")
    arguments = ["validate", options.craft, sequence, "--json"]
    if options.busy:
        # The processors then checksum their code whenever they would idle.
        arguments += ["--set", "scrub=true"]
    if options.dynamics:
        arguments += ["--set", "dynamics=true"]

    times_real_time = 0.0
    best_yardstick = 0.0
    for _ in range(options.repeats):
        # Only a pass exits with 0, so every command has been flown.
        run = run_flatsat(*arguments)
        report = run.json()
        if options.busy:
            check_processors_were_busy(craft, report)
        speed = report["simulated_seconds"] / run.seconds
        times_real_time = max(times_real_time, speed)
        best_yardstick = max(best_yardstick, yardstick_rate("sieve"))

    # The pace is the yardstick's time divided by the flight's, so higher is faster.
    pace = times_real_time * craft.instructions_per_second / best_yardstick
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"{options.craft}: pace {pace:.1f}, "
        f"{times_real_time:.0f} times real time, {megabytes:.0f} MB"
    )


if __name__ == "__main__":
    main()
