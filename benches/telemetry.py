"""Times `flatsat telemetry` in turn with space_packet_parser, and compares their values. Best of three.

Usage: telemetry.py FLATSAT XTCE PACKETS
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import space_packet_parser  # type: ignore[import-untyped]

# Flatsat's time includes its start, its dictionary and its output, so it gets a longer file.
COPIES = 100


def ours(flatsat: str, xtce: str, packets: Path) -> tuple[float, float]:
    """Seconds, and megabytes of memory."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [flatsat, "telemetry", packets, "--xtce", xtce, "--json"],
        stdout=subprocess.DEVNULL,
    )
    peak = 0.0
    while os.waitpid(child.pid, os.WNOHANG) == (0, 0):
        lines = Path(f"/proc/{child.pid}/status").read_text().splitlines()
        peak = next(
            (int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")),
            peak,
        )
        time.sleep(0.005)
    return time.perf_counter() - start, peak


def main(flatsat: str, xtce: str, packets: str) -> None:
    data, definition = Path(packets).read_bytes(), space_packet_parser.load_xtce(xtce)
    own, theirs, megabytes = float("inf"), float("inf"), 0.0
    with tempfile.TemporaryDirectory() as folder:
        long_file = Path(folder) / "long.pkts"
        long_file.write_bytes(data * COPIES)
        for _ in range(3):
            seconds, megabytes = ours(flatsat, xtce, long_file)
            start = time.perf_counter()
            expected = [
                dict(definition.parse_bytes(it))
                for it in space_packet_parser.ccsds_generator(data)
            ]
            own, theirs = (
                min(own, seconds / COPIES),
                min(theirs, time.perf_counter() - start),
            )
    lines = subprocess.check_output(
        [flatsat, "telemetry", packets, "--xtce", xtce, "--json"]
    ).splitlines()
    assert [json.loads(line)["values"] for line in lines] == expected
    print(
        f"{theirs / own:.0f} times as fast: {len(lines) / own:.0f} packets a second, in {megabytes:.0f} MB"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
