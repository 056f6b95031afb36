"""Checks that pychapter10 reads a recording back whole, word for word. Usage: read_back.py FLATSAT"""

import struct
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Any

from chapter10 import C10  # type: ignore[import-untyped]

# The data types of packets.
SETUP = 0x01
TIME = 0x11
MIL1553 = 0x19

TICKS_PER_SECOND = 10_000_000
# The library's name for each error flag, and the name that Flatsat's log gives it.
ERRORS = {
    "timeout": "response_timeout",
    "fe": "format_error",
    "le": "word_count_error",
    "se": "sync_error",
    "we": "invalid_word",
}


def as_logged(message: Any) -> str:
    """Formats a message as the bus's own log prints it."""
    words = [f"{word:04X}" for (word,) in struct.iter_unpack("<H", message.data)]
    errors = [name for flag, name in ERRORS.items() if getattr(message, flag)]
    # `me` is the flag for any error, and `ipts` is the message's time stamp.
    assert bool(message.me) == bool(errors)
    time = f"{message.ipts / TICKS_PER_SECOND:.9f}"
    return " ".join([time, "bus", "AB"[message.bus], *words, *errors])


def check(recording: Path, log: list[str]) -> None:
    with recording.open("rb") as file:
        packets = list(C10(file))
    # The library passes over a bad packet in silence.
    assert sum(packet.packet_length for packet in packets) == recording.stat().st_size
    assert [packet.data_type for packet in packets[:2]] == [SETUP, TIME]
    # The setup record gives the data type of channel 2 as MIL-STD-1553 input.
    assert packets[0]["R-1\\CDT-2"] == {b"R-1\\CDT-2": b"1553IN"}

    time_packets = [packet for packet in packets if packet.data_type == TIME]
    assert len(time_packets) > 1
    for second, packet in enumerate(time_packets):
        assert packet.rtc == second * TICKS_PER_SECOND
        assert packet.time - time_packets[0].time == timedelta(seconds=second)

    bus_packets = [packet for packet in packets if packet.data_type == MIL1553]
    messages = [message for packet in bus_packets for message in packet]
    assert [as_logged(message) for message in messages] == log
    # The second message is a transfer between terminals that answer in 4.5 and 11 us.
    assert messages[1].rt2rt
    # The gap word has a byte for each response time, in tenths of a microsecond.
    assert messages[1].gap_time == 110 << 8 | 45


def main(flatsat: str) -> None:
    script = Path(__file__).with_name("traffic.rhai")
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "traffic.c10")
        command = [flatsat, "run", str(script), "--record", str(recording)]
        log = subprocess.check_output(command, text=True).splitlines()
        check(recording, log)
    print(f"pychapter10 read back all {len(log)} messages")


if __name__ == "__main__":
    main(sys.argv[1])
