"""The stand-in for nvcc's host compiler, in front of the real one."""

import os
import random
import re
import subprocess

import pytest

from tests.workspaces import run
from tflibs.support.resources import rules_dir

TEMPLATES = """
template <class T, int N> struct Relu { void run(T) {} template <class U> void as(U) {} };
template <class T, int N> struct Elu { void run(T) {} };
template <class T> bool Sum(T, double) { Relu<T, 9>().template as<double>(0); return true; }
"""
# None is an explicit instantiation, and a lexer could trip over each.
NOISE = [
    'const char* s{} = "; template struct Elu<double, 0>;";',
    'const char* r{} = R"x(")"; template struct Elu<double, 0>;)x";',
    "char q{} = '\"';",
    "int n{} = 1'000;",
    "struct Other{}; extern template struct Elu<double, 99>;",
    "namespace deduced{} {{ template <class T> void f(T) {{}} template void f(Elu<float, 7>*); }}",
    "namespace empty{} {{}}",
]


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    program = tmp_path_factory.mktemp("filter") / "filter"
    source = rules_dir() / "private/cuda/instantiation_filter.cc"
    run("c++", "-std=c++11", "-Wall", "-Werror", "-fsanitize=undefined", source, "-o", program)

    def call(words, *arguments):
        env = {**os.environ, "TFLIBS_HOST_COMPILER": "c++", "TFLIBS_DROPPED_WORDS": " ".join(words)}
        return subprocess.run([program, *arguments], env=env, capture_output=True, text=True)

    return call


@pytest.mark.parametrize("seed", range(6))
def test_exactly_the_instantiations_with_a_dropped_word_go(compiler, tmp_path, seed):
    rng = random.Random(seed)
    dropped = rng.sample(["Relu", "Elu", "Sum", "float", "double", "bool"], 2)
    lines, expected = [TEMPLATES], set()
    for index, (name, kind) in enumerate(
        (n, k) for n in ("Relu", "Elu", "Sum") for k in ("float", "double")
    ):
        gap = rng.choice([" ", "\n", "\n" * 12])
        text = (
            f"bool Sum<{kind}>({kind}, double)"
            if name == "Sum"
            else f"struct {name}<{kind},{gap}1>"
        )
        lines += [rng.choice(NOISE).format(index), f"template{gap}{text};"]
        if name not in dropped and kind not in dropped:
            expected.add((name, kind))
    source, filtered = tmp_path / "a.cc", tmp_path / "a.ii"
    source.write_text("\n".join(lines))
    assert compiler(dropped, "-E", source, "-o", filtered).returncode == 0
    assert compiler(dropped, "-c", filtered, "-o", tmp_path / "a.o").returncode == 0
    symbols = run("nm", "--demangle", "--defined-only", tmp_path / "a.o")
    assert set(re.findall(r"(\w+)<(\w+)(?:, 1>::run|>\(\w+, double)", symbols)) == expected
    assert symbols.count("::f<Elu") == source.read_text().count("namespace deduced")
    plain = run("c++", "-E", source)
    assert [line for line in plain.split("\n") if '"' in line] == [
        line for line in filtered.read_text().split("\n") if '"' in line
    ]


def test_the_compilers_failure_comes_through(compiler, tmp_path):
    result = compiler(["float"], "-E", tmp_path / "absent.cc", "-o", tmp_path / "a.ii")
    assert (result.returncode, "absent.cc" in result.stderr) == (1, True)
