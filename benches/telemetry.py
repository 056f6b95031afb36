"""Times `flatsat telemetry` in turn with space_packet_parser, and compares the values.

The best run of either side counts. It reads memory use from /proc, so it needs Linux.
"""

import argparse
import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import space_packet_parser
from harness import FLATSAT, SCRATCH, run_flatsat

# Flatsat's time includes its start-up, reading the dictionary and writing its output.
# So that those count for little, it decodes this many copies of the packets.
COPIES = 100


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def peak_megabytes(process_id: int) -> float:
    """The most memory that a process has had resident, or 0 once it has ended."""
    for line in Path(f"/proc/{process_id}/status").read_text().splitlines():
        if line.startswith("VmHWM:"):
            return int(line.split()[1]) / 1024
    return 0.0


def time_flatsat(dictionary: Path, packets: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(
        [FLATSAT, "telemetry", packets, "--dictionary", dictionary, "--json"],
        stdout=subprocess.DEVNULL,
    )
    megabytes = 0.0
    while process.poll() is None:
        megabytes = max(megabytes, peak_megabytes(process.pid))
        time.sleep(0.005)
    return Cost(time.perf_counter() - start, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionary", type=Path, help="an XTCE file")
    parser.add_argument("packets", type=Path, help="space packets, back to back")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each decoder")
    options = parser.parse_args()

    decoded = run_flatsat(
        "telemetry", options.packets, "--dictionary", options.dictionary, "--json"
    )
    values = [json.loads(line)["values"] for line in decoded.output.splitlines()]
    packet_bytes = options.packets.read_bytes()
    long_file = SCRATCH / "long.pkts"
    long_file.write_bytes(packet_bytes * COPIES)
    definition = space_packet_parser.load_xtce(options.dictionary)

    flatsat_costs = []
    peer_seconds = []
    for _ in range(options.repeats):
        flatsat_costs.append(time_flatsat(options.dictionary, long_file))
        start = time.perf_counter()
        peer_values = [
            dict(definition.parse_bytes(packet))
            for packet in space_packet_parser.ccsds_generator(packet_bytes)
        ]
        peer_seconds.append(time.perf_counter() - start)
        if peer_values != values:
            sys.exit("The two decoders gave different values.")

    best = min(flatsat_costs, key=lambda cost: cost.seconds)
    seconds_per_copy = best.seconds / COPIES
    print(
        f"{min(peer_seconds) / seconds_per_copy:.0f} times as fast: "
        f"{len(values) / seconds_per_copy:.0f} packets a second, "
        f"in {best.megabytes:.0f} MB"
    )


if __name__ == "__main__":
    main()
