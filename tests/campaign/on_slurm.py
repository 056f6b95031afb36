"""Flies the sample campaign on the Slurm at hand, with a task cancelled, and holds its results to one machine's.

Usage: on_slurm.py FLATSAT
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "scripts/campaigns/sample.rhai"


def lines(folder):
    return sorted(
        line
        for file in folder.glob("*.jsonl")
        for line in file.read_bytes().splitlines()
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def main(flatsat, scratch):
    def start(out, *options):
        command = [
            flatsat,
            "campaign",
            SAMPLE,
            "--runs=150",
            "--no-shrink",
            "--out",
            out,
            *options,
        ]
        return subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            cwd=scratch,
        )

    def cancel_first_task(out):
        part = out / "runs-0-of-3.jsonl"
        wait_for(lambda: part.exists() and part.stat().st_size > 0)
        subprocess.run(
            ["scancel", f"{(out / 'slurm/job').read_text().strip()}_0"], check=True
        )

    start(scratch / "here").communicate()
    expected = lines(scratch / "here")
    assert len(expected) == 150

    out = scratch / "it's $(touch taken) 100%j"
    follower = start(out, "--slurm", "--tasks=3", "--partition=main", "--time=10")
    cancel_first_task(out)
    summary, log = follower.communicate()
    assert "submitted task(s) 0 again" in log and "of 150 runs passed" in summary, log
    assert lines(out) == expected and not (scratch / "taken").exists()

    # With no retry the summary says what is missing. A follower that is killed takes up its job again.
    out = scratch / "short"
    follower = start(out, "--slurm", "--tasks=3", "--retries=0")
    cancel_first_task(out)
    summary, log = follower.communicate()
    assert (
        follower.returncode == 1 and "not flown" in summary and "did not finish" in log
    ), log
    follower = start(out, "--slurm", "--tasks=3", "--sbatch=--begin=now+3")
    assert "submitted task(s) 0 " in follower.stderr.readline()
    follower.kill()
    summary, log = start(out, "--slurm", "--tasks=3").communicate()
    assert (
        "following job" in log and "submitted" not in log and lines(out) == expected
    ), log

    follower = start(scratch / "refused", "--slurm", "--partition=none")
    assert "Slurm has refused" in follower.communicate()[1] and follower.returncode == 2
    print("Slurm gives the same results")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
