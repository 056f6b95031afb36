"""The examples in the manual run."""

import subprocess
import sys
from pathlib import Path

import pytest

from flatsat._program import command_line

DOCS = Path(__file__).parents[2] / "docs"


def examples(page: str, language: str) -> list[str]:
    blocks = (DOCS / page).read_text().split("```")
    return [block.removeprefix(language) for block in blocks if block.startswith(f"{language}\n")]


def python(source: str) -> str:
    return subprocess.run([sys.executable, "-c", source], stdout=subprocess.PIPE, check=True, text=True).stdout


@pytest.mark.parametrize("page", ["cosimulation.md", "python.md"])
def test_a_node_serves_the_plant(page: str, tmp_path: Path) -> None:
    (tmp_path / "plant.rhai").write_text(examples("cosimulation.md", "rhai")[0])
    arguments = [*command_line("run", parameters=None), "plant.rhai", "--hub", "0"]
    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert run.stderr is not None
        address = run.stderr.readline().strip().removeprefix("hub: tcp://")
        python(examples(page, "python")[-1].replace("127.0.0.1:5555", address))
        # The script prints the speed of 2 kg that 4 N has pushed for a second.
        assert float(run.communicate()[0]) == pytest.approx(2.0)


def test_the_first_example_logs_a_heartbeat() -> None:
    counts = [int(word) for word in python(examples("python.md", "python")[0]).strip("[] \n").split()]
    # The example samples four times a second for two seconds, and the heartbeat counts eight times a second.
    assert len(counts) == 9 and counts[-1] - counts[-2] == 2
