"""Failures provoked from the real compiler, linkers, loader and Python.

The library is a miniature with a few of TensorFlow's names.
"""

import os
import shutil
import subprocess
import sys

import pytest

from tests.explain.support import kinds
from tests.generator.support import write_files

HEADER = """
#include <bits/c++config.h>
#include <bits/stringfwd.h>
namespace absl { struct string_view {}; }
namespace std { template <class, class> class basic_string_view {}; }
#if __cplusplus >= 201703L
using Piece = std::basic_string_view<char, std::char_traits<char>>;
#else
using Piece = absl::string_view;
#endif
#ifndef EXTRA
#define EXTRA
#endif
#ifndef BODY
#define BODY
#endif
namespace tensorflow {
struct Tensor { Tensor(); };
void Describe(const std::string*) BODY;
void Find(Piece) BODY;
void Run(int EXTRA) BODY;
struct Scope { static void NewRootScope(); };
}
"""
FILES = {
    "tf.h": HEADER,
    "framework.cc": '#define BODY {}\n#include "tf.h"\ntensorflow::Tensor::Tensor() {}\n',
    "cc.cc": '#include "tf.h"\nvoid tensorflow::Scope::NewRootScope() { Tensor(); }\n',
    "hide.lds": "{ local: *; };",
    "main.cc": """
        #include "tf.h"
        using namespace tensorflow;
        int main() { Tensor(); Describe(nullptr); Find({}); Run(1); Scope::NewRootScope(); }
    """,
}
BOTH = "-Llib -ltensorflow_cc -ltensorflow_framework"
PROGRAMS = {
    "good": "-std=c++17",
    "abi": "-std=c++17 -D_GLIBCXX_USE_CXX11_ABI=0",
    "standard": "-std=c++14",
    "release": "-std=c++17 '-DEXTRA=,bool=false'",
}
MISMATCHES = [
    ("abi", "cxx11-abi-mismatch"),
    ("standard", "cxx-standard-mismatch"),
    ("release", "header-library-mismatch"),
]


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """Runs a command line beside the miniature, and gives its log, with the line first."""
    folder = tmp_path_factory.mktemp("miniature")
    write_files(folder, FILES)

    def run(command, *, fails=True, **env):
        result = subprocess.run(
            ["sh", "-c", command],
            cwd=folder,
            env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "en", **env},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert bool(result.returncode) == fails, result.stdout.decode()
        return f"+ {command}\n".encode() + result.stdout

    shared = "g++ -std=c++17 -shared -fPIC"
    for command in (
        "mkdir lib hidden",
        f"{shared} framework.cc -o lib/libtensorflow_framework.so",
        f"{shared} cc.cc -Llib -ltensorflow_framework -o lib/libtensorflow_cc.so",
        f"{shared} cc.cc -Wl,--version-script=hide.lds -o hidden/libtensorflow_cc.so",
        *(f"g++ -c -fPIC {flags} main.cc -o {name}.o" for name, flags in PROGRAMS.items()),
    ):
        run(command, fails=False)
    return run


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        *((f"{name}.o {BOTH}", kind) for name, kind in MISMATCHES),
        ("good.o -Llib -ltensorflow_cc -Wl,-rpath-link,lib", "framework-not-linked"),
        ("good.o -ltensorflow_cc", "library-not-found"),
        (f"good.o -Lhidden {BOTH}", "symbol-not-exported"),
        ("good.o -Llib -ltensorflow_framework", "library-not-linked"),
    ],
)
def test_linkers(shell, linker, arguments, kind):
    assert kinds(shell(f"g++ -fuse-ld={linker} {arguments} -o program")) == [kind]


@pytest.mark.parametrize("language", ["es", "fr", "it", "ja", "pt_BR", "ru", "zh_CN"])
def test_the_linker_in_other_languages(shell, language):
    log = shell(f"g++ -fuse-ld=bfd abi.o {BOTH} -o program", LANGUAGE=language)
    if b"undefined reference" in log:
        pytest.skip(f"this machine's linker does not speak {language}")
    assert kinds(log) == ["cxx11-abi-mismatch"]
    log = shell("g++ -fuse-ld=bfd good.o -ltensorflow_cc -o program", LANGUAGE=language)
    assert kinds(log) == ["library-not-found"]


def test_the_loader_and_a_healthy_run(shell):
    link = f"g++ good.o {BOTH} -o program && ./program"
    assert kinds(shell(link)) == ["library-not-found"]
    assert kinds(shell(link, fails=False, LD_LIBRARY_PATH="lib")) == []


@pytest.mark.parametrize(("name", "kind"), [*MISMATCHES, ("good", "framework-not-linked")])
def test_python_loads_a_library(shell, name, kind):
    # Without the framework, the loader names just one of the symbols that it lacks.
    source = f"{name}.o {BOTH}" if name != "good" else "-x c++ -fPIC tensor.txt"
    shell("echo '#include \"tf.h\"\ntensorflow::Tensor tensor;' > tensor.txt", fails=False)
    shell(f"g++ -shared {source} -o op.so", fails=False)
    load = f"{sys.executable} -S -c 'import ctypes; ctypes.CDLL(\"./op.so\")'"
    assert kinds(shell(load, LD_LIBRARY_PATH="lib")) == [kind]


def test_an_old_libstdcxx(shell):
    library = "g++ -shared -fPIC -nostdlib -x c++"
    for folder, version in (("new", "GLIBCXX_3.4.99"), ("old", "GLIBCXX_3.4")):
        shell(
            f"mkdir {folder} && echo '{version} {{ global: *; }};' > {folder}/map && "
            f"echo 'void f() {{}}' | {library} - -Wl,--version-script={folder}/map "
            f"-Wl,-soname,libstdc++.so.6 -o {folder}/libstdc++.so.6",
            fails=False,
        )
    shell(
        f"echo 'void f(); void g() {{ f(); }}' | {library} - -Lnew -l:libstdc++.so.6 "
        "-o old/libtensorflow.so",
        fails=False,
    )
    log = shell("LD_PRELOAD=old/libtensorflow.so LD_LIBRARY_PATH=old /bin/true")
    assert kinds(log) == ["libstdcxx-too-old"]


@pytest.mark.parametrize("colour", ["never", "always"])
@pytest.mark.parametrize(
    ("place", "code", "flags", "expected"),
    [
        ("tensorflow/core/a.h", "std::optional<int> x;", "-std=c++14", ["cxx-standard-mismatch"]),
        (
            "external/ruy/a.cc",
            "int x = std::numeric_limits<int>::max;",
            "",
            ["toolchain-too-new"],
        ),
        ("tensorflow/lite/a.cc", "uint32_t x;", "", ["toolchain-too-new"]),
        ("external/upb/a.c", "void f() { int x; }", "-Wall -Werror", ["toolchain-too-new"]),
        ("src/mine.cc", "uint32_t x;", "", []),
        ("src/mine.cc", "std::optional<int> x;", "-std=c++14", []),
    ],
)
def test_the_compiler(shell, place, code, flags, expected, colour):
    source = f'namespace std {{}}\n#line 9 "{place}"\n{code}'
    compiler = f"g++ -fsyntax-only -fdiagnostics-color={colour} {flags} -x c++ -"
    assert kinds(shell(f'echo "$SOURCE" | {compiler}', SOURCE=source)) == expected


def test_a_killed_compiler_and_a_full_disk(shell):
    kill = "g++ -c main.cc -o unused.o -wrapper sh,-c,'kill -9 $$'"
    assert kinds(shell(kill)) == ["build-resources-exhausted"]
    assert kinds(shell("g++ -c main.cc -o /dev/full")) == ["build-resources-exhausted"]


def test_nvcc(shell):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not installed")
    log = shell("nvcc -x cu -c main.cc -gencode arch=compute_11,code=sm_11")
    assert kinds(log) == ["cuda-compute-capability"]


def test_a_build_that_fails_and_is_fixed(shell):
    if not shutil.which("make"):
        pytest.skip("make is not installed")
    shell("printf 'all:\\n\\tg++ $(O).o $(L) -o program\\n' > Makefile", fails=False)
    failed = shell(f"make O=abi L='{BOTH}'")
    fixed = shell(f"make O=good L='{BOTH}'", fails=False)
    assert kinds(failed) == ["cxx11-abi-mismatch"]
    assert kinds(failed + b"$" + fixed.removeprefix(b"+")) == []
