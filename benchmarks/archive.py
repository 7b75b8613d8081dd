"""Times the steps of `static_archive` on synthetic libraries, beside copying them.

    python benchmarks/archive.py [--json] [FOLDER]

FOLDER needs 7 GB. The libraries are shaped like a full CUDA build's: 800 of them, 2 GB in all,
seven in ten alwayslink, with repeated member names. A run with a tenth of them comes first.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from tflibs.support.resources import rules_dir

LIBRARIES = 800
MEMBERS = 4
FUNCTIONS = 200
FUNCTION_BYTES = 2850
PLACEHOLDER = "XXXXXX"


@dataclass(frozen=True)
class Measure:
    """One step at one size."""

    libraries: int
    megabytes: int
    step: str
    seconds: float
    times_copy: float
    peak_mebibytes: int


def run(*command: str | Path) -> tuple[float, int]:
    """A command's wall time, and its peak resident memory in MiB."""
    os.sync()  # Or it would wait for the disk to take the last step's output.
    start = time.perf_counter()
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command[0]} exited with {process.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss // 1024


def make_libraries(folder: Path, count: int) -> list[Path]:
    """Archives of copies of one object, in which a number replaces the placeholder."""
    names = [f"_ZN10tensorflow13{PLACEHOLDER}Fn{index:05}Ev" for index in range(FUNCTIONS)]
    lines = [f'.section .init_array,"aw"\n.quad {names[0]}']
    for name, following in zip(names, [*names[1:], "TF_Shared"], strict=True):
        lines.append(f'.section .text.{name},"ax"\n.globl {name}\n{name}:')
        lines.append(f".quad {following}\n.fill {FUNCTION_BYTES}")
    lines.append('.section .text.shared,"axG",@progbits,TF_Shared,comdat')
    lines.append('.weak TF_Shared\nTF_Shared: .byte 0\n.section .note.GNU-stack,""\n')
    (folder / "template.s").write_text("\n".join(lines), encoding="utf-8")
    subprocess.run(["cc", "-c", "template.s"], cwd=folder, check=True)
    template = (folder / "template.o").read_bytes()

    libraries = [folder / f"lib{index}.a" for index in range(count)]
    members = [folder / f"member{index}.o" for index in range(MEMBERS)]
    for index, library in enumerate(libraries):
        for number, member in enumerate(members, index * MEMBERS):
            member.write_bytes(template.replace(PLACEHOLDER.encode(), b"N%05d" % number))
        subprocess.run(["ar", "rcsD", library, *members], check=True)
    return libraries


def measure(archiver: Path, folder: Path, count: int) -> list[Measure]:
    """Runs each step with the command line that the rule gives it."""
    libraries = make_libraries(folder, count)
    always, on_demand = libraries[: count * 7 // 10], libraries[count * 7 // 10 :]
    output, joined, copies = folder / "output", folder / "joined.o", folder / "copies"

    def archive(command: str, names: list[str], inputs: list[Path]) -> tuple[float, int]:
        job = folder / "job"
        job.write_text("".join(f"{word}\n" for word in [*names, "--", *inputs]), encoding="utf-8")
        output.unlink(missing_ok=True)
        return run(archiver, command, output, job)

    copies.mkdir()
    steps = {"copy": run("cp", "--reflink=never", *libraries, copies)}
    subprocess.run(["rm", "-r", copies], check=True)
    steps["check"] = archive("check", ["*tensorflow::*"], libraries)
    link = ["ld", "-r", "--defsym=anchor=0", "--whole-archive"]
    steps["partial link"] = run(*link, *always, "-o", joined)
    steps["merge"] = archive("merge", ["anchor"], [joined, *on_demand])
    steps["hide"] = archive("hide", ["TF_*"], [joined])
    megabytes = sum(library.stat().st_size for library in libraries) // 10**6
    return [
        Measure(count, megabytes, step, round(took, 2), round(took / steps["copy"][0], 1), peak)
        for step, (took, peak) in steps.items()
    ]


def main() -> None:
    """Prints a table, or JSON."""
    parser = argparse.ArgumentParser(description="Times the steps of static_archive.")
    parser.add_argument("folder", nargs="?", help="where to work (default: the temporary folder)")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    measures = []
    with tempfile.TemporaryDirectory(dir=args.folder) as name:
        archiver = Path(name, "archiver")
        sources = (rules_dir() / "private" / "archive").glob("*.cc")
        subprocess.run(["c++", "-O1", *sources, "-o", archiver], check=True)
        for count in (LIBRARIES // 10, LIBRARIES):
            with tempfile.TemporaryDirectory(dir=name) as folder:
                measures += measure(archiver, Path(folder), count)
    if args.json:
        print(json.dumps([asdict(each) for each in measures], indent=2))
        return
    print("libraries     MB  step          seconds  x copy  peak MiB")
    for each in measures:
        print("{:9} {:6}  {:12} {:8.2f} {:7.1f} {:9}".format(*asdict(each).values()))


if __name__ == "__main__":
    main()
