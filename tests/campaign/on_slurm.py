"""Checks `flatsat campaign --slurm` against the real Slurm that this machine has.

The sample campaign must give the same results there as on one machine, even if a task is cancelled
or the program that follows the job is killed.

A campaign flies one craft many times, and stores a record of each run as a line of JSON. On Slurm,
a batch scheduler, the runs are shared among the tasks of one job.

Usage: on_slurm.py FLATSAT
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "scripts/campaigns/sample.rhai"
RUNS = 150
TIME_LIMIT_SECONDS = 120


def start_campaign(flatsat, results, *options):
    # `--no-shrink` skips the search for a simpler form of a failing run.
    command = [flatsat, "campaign", SAMPLE, f"--runs={RUNS}", "--no-shrink"]
    return subprocess.Popen(
        [*command, "--out", results, *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=results.parent,
    )


def records_in(results):
    records = []
    for file in results.glob("*.jsonl"):
        records += file.read_bytes().splitlines()
    return sorted(records)


def cancel_first_task(results):
    """Cancels the first of three tasks, once it has stored a record."""
    file = results / "runs-0-of-3.jsonl"
    deadline = time.monotonic() + TIME_LIMIT_SECONDS
    while not file.exists() or file.stat().st_size == 0:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    job = (results / "slurm/job").read_text().strip()
    subprocess.run(["scancel", f"{job}_0"], check=True)


def check_cancelled_task_is_submitted_again(flatsat, scratch, expected):
    # The name must reach Slurm and the tasks' shell as it is.
    results = scratch / "it's $(touch taken) 100%j"
    options = ["--slurm", "--tasks=3", "--partition=main", "--time=10"]
    campaign = start_campaign(flatsat, results, *options)
    cancel_first_task(results)
    summary, log = campaign.communicate()
    assert "submitted task(s) 0 again" in log, log
    assert f"of {RUNS} runs passed" in summary, log
    assert records_in(results) == expected
    assert not (scratch / "taken").exists()


def check_missing_runs_are_reported(flatsat, results):
    campaign = start_campaign(flatsat, results, "--slurm", "--tasks=3", "--retries=0")
    cancel_first_task(results)
    summary, log = campaign.communicate()
    assert campaign.returncode == 1, log
    assert "not flown" in summary, log
    assert "did not finish" in log, log


def check_job_of_killed_program_is_followed(flatsat, unfinished_results, expected):
    options = ["--slurm", "--tasks=3"]
    delay = "--sbatch=--begin=now+3"
    campaign = start_campaign(flatsat, unfinished_results, *options, delay)
    assert "submitted task(s) 0 " in campaign.stderr.readline()
    campaign.kill()

    _, log = start_campaign(flatsat, unfinished_results, *options).communicate()
    assert "following job" in log, log
    assert "submitted" not in log, log
    assert records_in(unfinished_results) == expected, log


def check_refusal_is_reported(flatsat, results):
    campaign = start_campaign(flatsat, results, "--slurm", "--partition=none")
    _, log = campaign.communicate()
    assert "Slurm has refused" in log, log
    assert campaign.returncode == 2, log


def main(flatsat, scratch):
    start_campaign(flatsat, scratch / "here").communicate()
    expected = records_in(scratch / "here")
    assert len(expected) == RUNS

    check_cancelled_task_is_submitted_again(flatsat, scratch, expected)
    check_missing_runs_are_reported(flatsat, scratch / "short")
    check_job_of_killed_program_is_followed(flatsat, scratch / "short", expected)
    check_refusal_is_reported(flatsat, scratch / "refused")
    print("Slurm gives the same results")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
