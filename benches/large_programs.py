"""Times the default engine against the interpreter, on large programs with no hot spot.

Each program is generated from a fixed seed. A cyclic executive runs all of its routines
in each frame, so the time is spread over thousands of instructions.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from harness import run_flatsat, write_scratch_file

Lines = list[str]

# So many routines make up a task, and call each other. All tasks share the leaves.
ROUTINES_PER_TASK = 8
LEAVES = 16


def scattered(count: int, random: Random) -> list[int]:
    """The order of the routines in memory. A callee seldom lies near its caller."""
    return random.sample(range(count), count)


def callees(routine: int, count: int) -> list[int]:
    """The routines that one calls. Those of a task form a binary tree."""
    position = routine % ROUTINES_PER_TASK
    first = routine - position
    children = [2 * position + 1, 2 * position + 2]
    in_task = [first + child for child in children if child < ROUTINES_PER_TASK]
    return [callee for callee in in_task if callee < count]


def statement_1750a(random: Random, label: str) -> Lines:
    a, b = random.sample(range(1, 9), 2)
    variable = 0xF000 + random.randrange(512)
    return random.choice(
        [
            [f" l r{a},{variable}", f" xorr r{b},r{a}", f" slc r{b},3"],
            [f" l r{a},{variable},r10", f" andm r{a},255", f" aisp r{a},7"],
            [f" lr r{a},r{b}", f" srl r{a},2", f" st r{a},{variable}"],
            [f" ar r{a},r{b}", f" st r{a},{variable},r10"],
            [f" cim r{a},31000", f" ble {label}", f" lim r{a},31000", label],
            [" tbr 15,r10", f" bez {label}", f" xbr r{a}", label],
        ]
    )


def compiled_1750a(size: int, random: Random) -> Lines:
    """Small functions with loops and calls, as a compiler would make them."""
    count = size // 21
    lines = [" org 0x100", "start lim r15,0xfff0", "frame"]
    lines += [f" sjs r15,f{task}" for task in range(0, count, ROUTINES_PER_TASK)]
    lines += [" j frame"]
    for routine in scattered(count, random):
        lines += [f"f{routine} pshm r10,r11"]
        lines += statement_1750a(random, f"p{routine}")
        lines += [f" lim r10,{random.randint(1, 6)}", f"l{routine}"]
        for number in range(random.randint(2, 6)):
            lines += statement_1750a(random, f"s{routine}x{number}")
        lines += [f" soj r10,l{routine}", f" sjs r15,leaf{random.randrange(LEAVES)}"]
        lines += [f" sjs r15,f{callee}" for callee in callees(routine, count)]
        lines += [" popm r10,r11", " urs r15"]
    for leaf in range(LEAVES):
        lines += [f"leaf{leaf}"]
        for number in range(random.randint(1, 3)):
            lines += statement_1750a(random, f"t{leaf}x{number}")
        lines += [" urs r15"]
    return [*lines, " end start"]


def statement_1802(random: Random, label: str) -> Lines:
    """R7 points into a page of variables, R8 to R11 hold values, and R12 counts."""
    a, b = random.sample(range(8, 12), 2)
    point = [f" ldi {random.randrange(255)}", " plo 7"]
    return random.choice(
        [
            [*point, " lda 7", f" phi {a}", " ldn 7", f" plo {a}"],
            [*point, f" glo {a}", " str 7"],
            [f" glo {a}", " str 2", f" glo {b}", " add", f" plo {b}"],
            [f" glo {a}", " shl", f" plo {a}", f" ghi {a}", " shlc", f" phi {a}"],
            [f" ghi {a}", " smi 250", f" lbnf {label}", f" phi {a}", label],
            [" glo 12", " ani 1", f" lbz {label}", f" inc {a}", label],
        ]
    )


def start_1802(registers: dict[int, str]) -> Lines:
    """Gives registers their first values, and goes on with R3 as the program counter."""
    lines = [" org 0", " dis", " byte 0"]
    for number, value in {2: "0ffffh", 7: "0f000h", **registers}.items():
        lines += [f" ldi high {value}", f" phi {number}"]
        lines += [f" ldi low {value}", f" plo {number}"]
    return [*lines, " sex 2", " sep 3"]


def instructions(text: str) -> Lines:
    return [f" {instruction}" for instruction in text.split(", ")]


def subroutines_1802(size: int, random: Random) -> Lines:
    """Routines that use RCA's standard call and return technique."""
    count = size // 32
    lines = start_1802({3: "frame", 4: "docall", 5: "doret"})
    lines += [" sep 3", "docall"]
    lines += instructions("sex 2, ghi 6, stxd, glo 6, stxd, ghi 3, phi 6, glo 3, plo 6")
    lines += instructions("lda 6, phi 3, lda 6, plo 3, br docall-1")
    lines += [" sep 3", "doret"]
    lines += instructions("ghi 6, phi 3, glo 6, plo 3, sex 2, irx, ldxa, plo 6, ldx")
    lines += [" phi 6", " br doret-1", "frame"]
    for task in range(0, count, ROUTINES_PER_TASK):
        lines += [" sep 4", f" word f{task}"]
    lines += [" lbr frame"]
    for routine in scattered(count, random):
        lines += [f"f{routine}", *statement_1802(random, f"p{routine}")]
        lines += [f" ldi {random.randint(1, 6)}", " plo 12", f"l{routine}"]
        for number in range(random.randint(2, 6)):
            lines += statement_1802(random, f"s{routine}x{number}")
        lines += [" dec 12", " glo 12", f" lbnz l{routine}"]
        lines += [" sep 4", f" word leaf{random.randrange(LEAVES)}"]
        for callee in callees(routine, count):
            lines += [" sep 4", f" word f{callee}"]
        lines += [" sep 5"]
    for leaf in range(LEAVES):
        lines += [f"leaf{leaf}"]
        for number in range(random.randint(1, 3)):
            lines += statement_1802(random, f"t{leaf}x{number}")
        lines += [" sep 5"]
    return [*lines, " end"]


def threaded_1802(size: int, random: Random) -> Lines:
    """Direct-threaded code. R4 runs the inner interpreter, and R13 is its pointer."""
    count = size // 30
    lines = start_1802({3: "boot", 4: "next", 13: "frame"})
    lines += ["boot sep 4", " sep 3", "next"]
    lines += instructions("lda 13, phi 3, lda 13, plo 3, br next-1")
    lines += ["nest"]
    lines += instructions("ghi 13, stxd, glo 13, stxd, ghi 14, phi 13, glo 14, plo 13")
    lines += [" sep 4", "unnest"]
    lines += instructions("irx, ldxa, plo 13, ldx, phi 13, sep 4")
    lines += ["again", *instructions("ldi high frame, phi 13, ldi low frame, plo 13")]
    lines += [" sep 4", "frame"]
    tasks = range(0, count, ROUTINES_PER_TASK)
    lines += [f" word task{task}" for task in tasks]
    lines += [" word again"]
    for task in tasks:
        lines += [f"task{task} ldi high body{task}", " phi 14"]
        lines += [f" ldi low body{task}", " plo 14", " lbr nest", f"body{task}"]
        for word in range(task, min(task + ROUTINES_PER_TASK, count)):
            lines += [f" word w{word}", f" word leaf{random.randrange(LEAVES)}"]
        lines += [" word unnest"]
    for word in scattered(count, random):
        lines += [f"w{word} inc 12"]
        for number in range(random.randint(3, 9)):
            lines += statement_1802(random, f"s{word}x{number}")
        lines += [" sep 4"]
    for leaf in range(LEAVES):
        lines += [f"leaf{leaf}", *statement_1802(random, f"t{leaf}"), " sep 4"]
    return [*lines, " end"]


# The processor and the generator of each kind of program.
KINDS: dict[str, tuple[str, Callable[[int, Random], Lines]]] = {
    "compiled": ("mil1750a", compiled_1750a),
    "subroutines": ("cdp1802", subroutines_1802),
    "threaded": ("cdp1802", threaded_1802),
}


def write_program(kind: str, size: int) -> Path:
    """Writes the source of a program of about `size` instructions."""
    _, generate = KINDS[kind]
    lines = generate(size, Random(size))
    return write_scratch_file(f"{kind}{size}.asm", "\n".join(lines) + "\n")


def compare(kind: str, size: int, options: argparse.Namespace) -> None:
    cpu, _ = KINDS[kind]
    command: list[object] = ["exec", "--cpu", cpu, write_program(kind, size), "--json"]
    command += ["--max-instructions", options.millions * 1_000_000]
    if options.threads:
        command += ["--threads", options.threads]
    translated = interpreted = float("inf")
    for _ in range(options.repeats):
        run = run_flatsat(*command)
        reference = run_flatsat(*command, "--engine", "interpreter")
        if run.output != reference.output:
            sys.exit(f"the engines disagree on {kind} at {size} instructions")
        translated = min(translated, run.seconds)
        interpreted = min(interpreted, reference.seconds)
    print(
        f"{kind:11} {size:6} instructions: {translated:.2f} s, "
        f"interpreter {interpreted:.2f} s, ratio {interpreted / translated:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[3000, 10000, 30000])
    parser.add_argument(
        "--millions", type=int, default=1000, help="millions of instructions to run"
    )
    parser.add_argument("--threads", type=int, help="passed on to flatsat")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for kind in options.kinds:
        for size in options.sizes:
            compare(kind, size, options)


if __name__ == "__main__":
    main()
