"""Checks Flatsat's running of FMUs against FMPy, an independent simulator.

An FMU is a simulation model that is packaged by the FMI standard, version 2 or 3. Each is built
both with and without the ability to save its state. In a script, FILE stands for the FMU's file,
and KEPT for the megabytes of inputs that are kept so that a model can be run again from its start.
A digest is a hash of a craft's whole state.

Usage: against_fmpy.py FLATSAT
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np
from fmpy import simulate_fmu

FLATSAT = Path(sys.argv[1]).resolve()
LIBPYTHON = Path(*sysconfig.get_config_vars("LIBDIR", "INSTSONAME"))
# An FMU that is written in Python needs Python to be loaded in Flatsat's process.
PYTHON = {"LD_PRELOAD": str(LIBPYTHON), "PYTHONPATH": sysconfig.get_path("purelib")}
STEP, STEPS = 1 / 64, 192
OUTPUTS = ["x", "v", "count", "ahead", "clock"]
# The time, force, stride and brake. Each change is at a communication point.
INPUTS = [(0.0, 1.0, 1, 0), (1.0, -2.0, -3, 0), (2.0, 0.25, 7, 1)]

PLANT = """
create("fmu", "plant", #{ file: "FILE", step: "64 Hz", start: #{ mass: 2.5 }, locals: ["clock"],
    units: #{ force: "m", x: "m" }, vectors: #{ motion: ["v", "v"] } });
"""
# The plant feeds a second model and is fed by it. With HALTS, an unconnected clock halts the run
# between their steps.
LOOP = (
    PLANT
    + """
create("fmu", "other", #{ file: "FILE", step: "100 Hz", start: #{ force: 3 }, input_megabytes: KEPT,
    units: #{ force: "m", x: "m" } });
create("clock", "clock", #{ period: "333 ms" });
splice("other.x", "plant.force", #{ latency: "1 ms" });
splice("plant.ahead", "other.brake", #{ latency: "1 ms" });
fn run_to(seconds) { while !run_until(`${seconds} s`) {} }
"""
)
HALTS = 'on_change("clock.ticks", |n| halt());'
CHANGE = 'poke("plant.mass", 1.5); poke("other.force", -1); run_to(4); print(digest());'


def build(folder: Path, version: int, *flags: str, model: str = "spring") -> Path:
    module = "pythonfmu3" if version == 3 else "pythonfmu"
    source = Path(__file__).with_name(f"{model}{version}.py")
    command = [
        sys.executable,
        "-m",
        module,
        "build",
        "-f",
        str(source),
        "-d",
        str(folder),
    ]
    subprocess.run([*command, *flags], check=True)
    return folder / f"{model.title()}{version}.fmu"


def run(fmu: Path, script: str, *options: str, status: int = 0, kept: int = 64) -> str:
    """Gives what a script prints, or its messages if it is to fail."""
    path, unpacked = fmu.with_name("a.rhai"), fmu.with_name("temporary folder")
    unpacked.mkdir(exist_ok=True)
    path.write_text(script.replace("FILE", fmu.name).replace("KEPT", str(kept)))
    done = subprocess.run(
        [str(FLATSAT), "run", str(path), *options],
        env=os.environ | PYTHON | {"TMPDIR": str(unpacked)},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == status, (script, done)
    assert not list(unpacked.iterdir()), "an unpacked FMU was left behind"
    return done.stderr if status else done.stdout


def agrees_with_fmpy(fmu: Path) -> None:
    script = PLANT
    # A port takes unsigned words, so a negative stride goes in as its two's complement.
    for time, force, stride, brake in INPUTS:
        script += f"""at("{time} s", || {{ inject("plant.force", {force});
            inject("plant.stride", {stride % 2**32}); inject("plant.brake", {brake}) }});"""
    # A step lasts 15625 us, and the outputs are read 1 us after each.
    script += f"""for n in 1..={STEPS} {{ run_until(`${{n * 15625 + 1}} us`);
        for name in {str(OUTPUTS).replace("'", '"')} {{ print(peek("plant." + name)) }} }}"""
    ours = np.array(run(fmu, script).split(), dtype=float).reshape(STEPS, -1)

    # FMPy interpolates between rows, so there is one for each point.
    times = [n * STEP for n in range(STEPS + 1)]
    rows = [(time, *INPUTS[min(int(time), 2)][1:]) for time in times]
    columns = [("time", "f8"), ("force", "f8"), ("stride", "i4"), ("brake", "?")]
    result = simulate_fmu(
        str(fmu),
        validate=False,
        stop_time=STEPS * STEP,
        output_interval=STEP,
        start_values={"mass": 2.5},
        input=np.array(rows, dtype=columns),
        output=OUTPUTS,
    )
    theirs = np.array([result[name][1:] for name in OUTPUTS], dtype=float).T
    # Every output varies, so that agreement means something.
    assert np.ptp(theirs, axis=0).min() > 0.1
    assert np.array_equal(ours, theirs), np.abs(ours - theirs).max(axis=0)


def has_one_answer(fmu: Path) -> str:
    """Asserts that threads, halts and going back leave the digest as it is, and returns it."""
    plain = run(fmu, LOOP + "run_to(2);" + CHANGE, "--threads", "1")
    halted = LOOP + HALTS + "run_to(2);" + CHANGE
    assert run(fmu, halted, "--threads", "2", "--slice", "7ms") == plain
    back = 'keep_history("700 ms"); run_to(3); go_to("2 s");'
    assert run(fmu, LOOP + back + CHANGE, "--threads", "2") == plain
    return plain


def reports_failure(fmu: Path, version: int) -> None:
    # In this mode the model fails its first step that starts after 0.3 s, which ends at 21/64 s.
    said = run(fmu, PLANT + 'poke("plant.mode", "raise"); run_for("1 s");', status=2)
    for part in [
        "`plant` at 0.328125 s",
        f"fmi{version}DoStep gave",
        "the spring snapped",
    ]:
        assert part in said, said
    said = run(fmu, PLANT + 'poke("plant.stride", 1 << 31); run_for("1 s");', status=2)
    assert "signed integer of 32 bits" in said, said


def carries_arrays_and_wide_integers(folder: Path) -> None:
    script = """
    create("fmu", "a", #{ file: "FILE", step: "1 s",
        start: #{ rate_in: [1, -2.5, 3], wide_in: -5000000000, mask_in: 1 << 62 } });
    create("fmu", "b", #{ file: "FILE", step: "1 s", start: #{ wide_in: 7 } });
    for name in ["rate", "wide", "mask"] { splice(`a.${name}_out`, `b.${name}_in`) }
    fn show() { print(["rate", "wide", "mask"].map(|name| peek(`b.${name}_out`))) }
    run_for("1.5 s"); show(); run_for("1 s"); show();
    """
    fmu = build(folder, 3, model="echo")
    said = run(fmu, script).splitlines()
    assert said == [
        "[[0.0, 0.0, 0.0], 0, 0]",
        f"[[1.0, -2.5, 3.0], -5000000000, {1 << 62}]",
    ], said
    said = run(
        fmu,
        script
        + 'create("orbit", "o", #{ mu: 1 }); splice("a.rate_out", "o.acceleration");',
        status=2,
    ).splitlines()
    assert "vector of 3 (rad/s)" in "".join(said), said
    said = run(fmu, script + 'run_for("1 min"); assert(false);', status=1).splitlines()
    # The two models warn at each step, and only the first 20 warnings of each are shown.
    assert sum("stepped from" in line for line in said) == 2 * 20, said


def check(folder: Path, version: int) -> None:
    fmu = build(folder / "saves", version, "--handle-state", "--serialize-state")
    agrees_with_fmpy(fmu)
    reports_failure(fmu, version)
    answer = has_one_answer(fmu)
    save = 'keep_history(); run_to(3); go_to("2 s"); save("a.ckpt");'
    assert run(fmu, LOOP + save + CHANGE) == answer
    restore = 'fn run_to(seconds) { run_until(`${seconds} s`) } restore("a.ckpt");'
    assert run(fmu, restore + CHANGE) == answer

    fmu = build(folder / "stateless", version)
    assert has_one_answer(fmu) == answer
    said = run(fmu, LOOP + save, status=2)
    assert "`plant`: its FMU cannot get and set its state" in said, said
    assert run(fmu, LOOP + "run_to(2);" + CHANGE, kept=0) == answer
    said = run(
        fmu,
        LOOP + 'keep_history(); run_to(3); go_to("2 s");' + CHANGE,
        status=2,
        kept=0,
    )
    # With no inputs kept, `other` fails at its first step after the return to 2 s.
    assert "`other` at 2.01 s" in said and "cannot be taken back" in said, said
    print(
        f"FMI {version}: {STEPS} steps equal FMPy's; halts, history and checkpoints hold"
    )


if __name__ == "__main__":
    for fmi_version in (2, 3):
        with tempfile.TemporaryDirectory() as scratch:
            check(Path(scratch), fmi_version)
    with tempfile.TemporaryDirectory() as scratch:
        carries_arrays_and_wide_integers(Path(scratch))
