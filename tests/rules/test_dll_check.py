"""check_kernels.awk, on notes as the prelude for Windows leaves them."""

import random
import subprocess

import pytest

from tflibs.support.resources import rules_dir

TYPES = ["float", "double", "int32", "uint8", "int16"]


def lacks(notes, *lines):
    script = rules_dir() / "private/lean/windows/check_kernels.awk"
    result = subprocess.run(
        ["awk", "-v", f"types={' '.join(TYPES)}", "-f", script],
        input="".join(f"{line}\n" for line in (*(f"tflibs-note {x}" for x in notes), *lines)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (int(bool(result.stdout)), "")
    return [line.split("build ")[1].split(". Fix")[0] for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Cast", []),
        ("Cast DstT=float|int32 SrcT=double T=", []),
        ("Cast T=int16", []),
        ("Cast DstT=double", ["has no CPU kernel for the op Cast with DstT=double"]),
        ("Cast SrcT=int16", ["has no CPU kernel for the op Cast with SrcT=int16"]),
        ("Add", ["has no CPU kernel for the op Add"]),
        ("Mul", ["does not define the op Mul"]),
    ],
)
def test_a_line_needs_its_op_and_a_kernel_for_each_type(line, expected):
    kernels = ["K Cast DstT=01 SrcT=001", "K Cast DstT=0001 SrcT=01", "K Mul"]
    assert lacks(["O Cast", "O Add", *kernels], line) == expected


def test_a_type_passes_just_where_some_kernel_has_it():
    rng, notes, lines, expected = random.Random(1), [], [], []
    for op in (f"Op{index}" for index in range(200)):
        masks = [rng.randrange(1, 32) << 1 for _ in range(rng.randint(1, 2))]
        notes += [f"O {op}", *(f"K {op} T={f'{mask:b}'[::-1]} U=111111" for mask in masks)]
        number, name = rng.choice(list(enumerate(TYPES, 1)))
        lines.append(f"{op} T={name}")
        if not any(mask >> number & 1 for mask in masks):
            expected.append(f"has no CPU kernel for the op {op} with T={name}")
    assert expected and lacks(notes, *lines) == expected
