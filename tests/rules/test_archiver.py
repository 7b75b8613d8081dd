"""The archiver alone, on objects that Bazel's small builds do not give."""

import random
import subprocess

import pytest

from tests.workspaces import run
from tflibs.support.resources import rules_dir


@pytest.fixture(scope="module")
def archiver(tmp_path_factory):
    program = tmp_path_factory.mktemp("archiver") / "archiver"
    sources = sorted((rules_dir() / "private/archive").glob("*.cc"))
    checks = [
        "-Wall",
        "-Wextra",
        "-Werror",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover",
    ]
    run("c++", "-std=c++11", *checks, *sources, "-o", program)

    def call(command, output, names, inputs):
        job = output.with_suffix(".job")
        job.write_text("".join(f"{word}\n" for word in [*names, "--", *inputs]))
        env = {"ASAN_OPTIONS": "detect_leaks=0:exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}
        return subprocess.run([program, command, output, job], capture_output=True, env=env)

    return call


def compiled(folder, name, text):
    (folder / name).write_text(text)
    run("cc", "-c", folder / name, "-o", (folder / name).with_suffix(".o"))
    return (folder / name).with_suffix(".o")


def test_objects_with_more_sections_than_elf_can_count(archiver, tmp_path):
    text = "".join(
        f'.section .data.v{i},"aw"\n.globl v{i}\nv{i}: .long {i}\n' for i in range(66_000)
    )
    text += '.data\n.globl kept\nkept: .quad v65999\n.section .note.GNU-stack,""\n'
    big = compiled(tmp_path, "big.s", text)
    anchor = compiled(tmp_path, "anchor.c", "int anchor = 1;")
    user = "extern int* kept;\nint main() { return *kept != 65999; }"
    main = compiled(tmp_path, "main.c", user)

    assert archiver("merge", tmp_path / "merged.a", ["anchor"], [anchor, big]).returncode == 0
    assert archiver("hide", tmp_path / "hidden.a", ["kept"], [big]).returncode == 0
    for name in ("merged", "hidden"):
        run("cc", "-fuse-ld=lld", main, tmp_path / f"{name}.a", "-o", tmp_path / name)
        run(tmp_path / name)
    assert " anchor\n" in run("nm", tmp_path / "merged")
    assert run("nm", "-gj", tmp_path / "hidden.a").split()[-1:] == ["kept"]
    assert "v65999" not in run("nm", "-g", tmp_path / "hidden.a")


def test_damaged_archives_give_an_error_and_never_a_crash(archiver, tmp_path):
    member = compiled(tmp_path, "a_member_with_a_long_name.c", "int g();\nint f() { return g(); }")
    run("ar", "rc", tmp_path / "good.a", member)
    good = (tmp_path / "good.a").read_bytes()
    rng = random.Random(2)
    codes = set()
    for _ in range(150):
        damaged = bytearray(good[: rng.choice([len(good), rng.randrange(len(good))])])
        for _ in range(rng.randrange(12) if damaged else 0):
            damaged[rng.randrange(len(damaged))] = rng.choice([0, 1, 255, rng.randrange(256)])
        (tmp_path / "damaged.a").write_bytes(damaged)
        command = rng.choice(["check", "hide", "merge", "roots"])
        result = archiver(command, tmp_path / "out", ["f"], [member, tmp_path / "damaged.a"])
        assert result.returncode in (0, 1), result.stderr.decode(errors="replace")
        assert result.stderr.startswith(b"tflibs: ") == (result.returncode == 1)
        codes.add(result.returncode)
    assert codes == {0, 1}


@pytest.mark.parametrize("section", [".init_array", ".ctors", ".ctors.65434"])
def test_constructors_survive_the_partial_link(archiver, tmp_path, section):
    code = f"""
    static int registered;
    static void add(void) {{ registered = 1; }}
    static void (*entry)(void) __attribute__((used, section("{section}"))) = add;
    int kept(void) {{ return registered; }}
    """
    library, roots = compiled(tmp_path, "library.c", code), tmp_path / "roots"
    main = compiled(tmp_path, "main.c", "int kept(void);\nint main() { return !kept(); }")
    assert archiver("roots", roots, ["kept"], [library]).returncode == 0
    assert ("--no-gc-sections" in roots.read_text()) == section.startswith(".ctors")
    run("ld", "-r", "-d", "--gc-sections", f"@{roots}", library, "-o", tmp_path / "joined.o")
    run("cc", main, tmp_path / "joined.o", "-o", tmp_path / "main")
    run(tmp_path / "main")
