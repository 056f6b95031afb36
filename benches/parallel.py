"""Times busy processors on one thread and on two.

They are six unconnected 1802s, or those of a built-in craft. The result is the ratio
of the best times. Every run must print the same, and that includes its digest, which
is the hash of the whole simulated state.
"""

import argparse
import json
import sys

from harness import benchmark_program, run_flatsat, write_scratch_file

PROGRAMS = ["sieve", "crc16", "calls"] * 2

# All three programs are still running after this much simulated time.
SIMULATED_SECONDS = 1000


def craft_script() -> str:
    lines = []
    for number, program in enumerate(PROGRAMS):
        image = json.dumps(str(benchmark_program("cdp1802", program)))
        lines += [
            f'create("cdp1802", "cpu{number}", #{{ clock: "1.6128 MHz" }});',
            f'create("ram", "ram{number}", #{{ size: 65536 }});',
            f'splice("cpu{number}.memory", "ram{number}.bus");',
            f'load("ram{number}", {image});',
        ]
    lines += [f'run_for("{SIMULATED_SECONDS} s");', "print(digest());"]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    # A slice is the longest simulated time for which the processors run apart.
    parser.add_argument("--slice", default="1/15 s", help="--slice for the six 1802s")
    parser.add_argument("--craft", help="a built-in craft, in place of the six 1802s")
    parser.add_argument("--repeats", type=int, default=4, help="runs of each case")
    options = parser.parse_args()

    if options.craft:
        # With `scrub`, the processors checksum their code whenever they would idle.
        arguments = ["validate", options.craft, "--set", "scrub=true", "--json"]
        arguments += ["--for", f"{SIMULATED_SECONDS} s"]
    else:
        script = write_scratch_file("six.rhai", craft_script())
        arguments = ["run", str(script), "--slice", options.slice]

    seconds_by_threads: dict[int, list[float]] = {1: [], 2: []}
    outputs = set()
    for _ in range(options.repeats):
        for threads, times in seconds_by_threads.items():
            run = run_flatsat(*arguments, "--threads", threads)
            times.append(run.seconds)
            outputs.add(run.output)
    if len(outputs) != 1:
        sys.exit("The runs printed different results.")

    one_thread = SIMULATED_SECONDS / min(seconds_by_threads[1])
    two_threads = SIMULATED_SECONDS / min(seconds_by_threads[2])
    print(f"one thread {one_thread:.0f} times real time, two threads {two_threads:.0f}")
    print(f"two threads give {two_threads / one_thread:.2f} times one")


if __name__ == "__main__":
    main()
