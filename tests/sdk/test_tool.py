"""sdk_tool alone, beside the compiler and GNU tar."""

import gzip
import posixpath
import random

import pytest

from tests.generator.support import write_files
from tests.workspaces import run
from tflibs.support.resources import rules_dir

ROOTS = {"external/tf": "quote", "external/m~1~a/src": "any", "bazel-out/k8/bin/gen": "any"}
NAMES = ["config.h", "x/config.h", "x/y/z.h", "tensorflow/a.h", "tensorflow/b/config.h"]


@pytest.fixture(scope="module")
def tool(workspace):
    (program,) = workspace.root.glob("bazel-out/*/bin/tf_targets/private/sdk/sdk_tool")

    def call(command, folder, steps):
        (folder / "job").write_text("".join("\t".join(step) + "\n" for step in steps))
        run(program, command, "job", "an output's name", cwd=folder)
        return folder / "an output's name"

    return call


def random_headers(generator):
    """Each names itself, and includes later ones in every way. Many names have several files."""
    files = [(root, name) for root in ROOTS for name in NAMES]
    generator.shuffle(files)
    texts = {}
    for index, (root, name) in enumerate(files):
        lines = [f"#ifndef G{index}", f"#define G{index}", f"file{index}"]
        for other_root, other in generator.sample(files, 3):
            forms = [f'"{other}"'] + [f"<{other}>"] * (ROOTS[other_root] == "any")
            if other_root == root:
                forms.append(f'"./{posixpath.relpath(other, posixpath.dirname(name) or ".")}"')
            start = generator.choice(["#include ", " #\tinclude", "# include  "])
            lines.append(start + generator.choice(forms))
        texts[f"{root}/{name}"] = "\n".join([*lines, "#endif"])
    return texts


@pytest.mark.parametrize("seed", range(10))
def test_each_include_of_the_copy_finds_the_file_that_it_found_before(tool, tmp_path, seed):
    texts = random_headers(random.Random(seed))
    write_files(tmp_path, texts)
    steps = [["root", "cc", kind, root] for root, kind in ROOTS.items()]
    steps += [["header", "cc", path] for path in texts]
    copy = tool("headers", tmp_path, [*steps, ["offer", "cc", "tensorflow/"]])
    assert {path.name for path in copy.iterdir()} <= {"tensorflow", "tflibs"}

    def seen(*flags):
        source = '#include "tensorflow/a.h"\n#include "tensorflow/b/config.h"\n'
        return run("cc", "-E", "-P", *flags, "-", input=source, cwd=tmp_path).split()

    before = seen(*(("-I" if kind == "any" else "-iquote") + root for root, kind in ROOTS.items()))
    assert len(before) > 2 and seen(f"-I{copy}") == before


def test_a_package_has_the_bytes_of_gnu_tar(tool, tmp_path):
    top = "tensorflow-sdk-2.0"
    names = {"n" * length: "x" * (length * 6) for length in range(78, 90)}
    write_files(tmp_path / top, {**names, "manifest.json": '{\n  "version": "2.0",', "a b/é": ""})
    (tmp_path / top / "link").symlink_to("l" * 101)
    plain = ["--owner=root:0", "--group=root:0", "--mode=a=,u+rw,go+r,a+X", "--mtime=@946684800"]
    run("tar", "-cf", "gnu.tar", "--format=gnu", "--sort=name", *plain, top, cwd=tmp_path)
    packed = tool("tar", tmp_path, [["fact", "", "sdk", top]])
    assert gzip.decompress(packed.read_bytes()) == (tmp_path / "gnu.tar").read_bytes()


def test_it_is_plain_cxx11():
    sources = sorted((rules_dir() / "private/sdk/tool").glob("*.cc"))
    unit = "".join(f'#include "{source}"\n' for source in sources)
    flags = ["-std=c++11", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    run("c++", *flags, "-xc++", "-", input=unit)
