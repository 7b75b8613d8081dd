"""A user's workspace over a miniature TensorFlow, with a real Bazel."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests import stand_ins
from tests.eras.miniature import HELPERS, pack, write_miniature
from tests.sdk.consumers import build_examples, moved_sdk
from tests.workspaces import Bazel, pinned, serve
from tflibs.cli import main
from tflibs.config import CONFIG_NAME
from tflibs.support.versions import parse_version, within
from tflibs.workspace.layout import MACHINE_CONFIG, MACHINE_RC

PROGRAMS = Path(__file__).with_name("programs")


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def write_python(folder, modules=("distutils", "numpy", "six")):
    """A `python` that can import these modules, and no installed package."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in modules:
        (folder / f"{name}.py").touch()
    return write_program(
        folder / "python", f'PYTHONPATH="{folder}" exec "{sys.executable}" -S "$@"'
    )


def write_toolkit(folder, cuda, cudnn):
    """A CUDA toolkit that can tell its versions, and nothing else."""
    write_program(folder / "bin/nvcc", f"echo 'Cuda compilation tools, release {cuda}, V{cuda}.1'")
    (folder / "lib64").mkdir(exist_ok=True)
    return write_cudnn(folder, cudnn)


def write_cudnn(folder, major):
    (folder / "include").mkdir(parents=True, exist_ok=True)
    (folder / "include/cudnn.h").write_text(f"#define CUDNN_MAJOR {major}\n")
    return folder


def write_compiler(path, major):
    """This machine's GCC, which claims another version. Named clang, it claims to be that."""
    clang = ("__clang_major__", "__clang_minor__")
    names = clang if "clang" in path.name else ("__GNUC__", "__GNUC_MINOR__")
    claim = f"echo '#define {names[0]} {major}'; echo '#define {names[1]} 0'"
    real = shutil.which("gcc")
    return write_program(path, f'case "$*" in -dM*) {claim} ;; *) exec {real} "$@" ;; esac')


def hide_machine_tools(project):
    """As on Ubuntu 24.04, there is no `python`. Nor may the machine's compiler run."""
    broken = project.folder / "broken"
    project.bazel.env["PATH"] = os.pathsep.join([str(broken), "/usr/bin", "/bin"])
    for name in ("gcc", "g++", "cc", "ar", "ld", "python", "nvcc", "zstd"):
        write_program(broken / name, "exit 1")


class Project:
    def __init__(self, folder, url, bazel_version, launcher):
        self.folder = folder
        self.url = url
        self.root = folder / "workspace"
        self.outputs = self.root / "bazel-bin/tf_targets"
        self.helpers = folder / "helpers"
        self.root.mkdir()
        python = write_python(folder / "python")
        env = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
        self.bazel = Bazel(bazel_version, self.root, folder / "output", env=env, launcher=launcher)
        # Old Bazels crash on two overrides of one name.
        ours = {f"--override_repository={name}=": self.helpers / name for name in HELPERS}
        others = [flag for flag in self.bazel.flags if not flag.startswith(tuple(ours))]
        self.bazel.flags = [*others, *(f"{start}{folder}" for start, folder in ours.items())]
        self.origin = []
        self.release = self.source = None

    def publish(self, version):
        """Puts a release's miniature on the server."""
        self.release = version
        source = self.source = self.folder / f"tensorflow-{version}"
        stand_ins.write_repositories(parse_version(self.bazel.version)[0], self.helpers)
        write_miniature(version, source, self.helpers)
        sha256 = pack(source, self.folder / f"served/{version}.tar.gz")
        self.origin = [
            "--tf",
            version,
            "--from",
            f"{self.url}/{version}.tar.gz",
            "--sha256",
            sha256,
        ]

    def gen_with_defaults(self, *flags):
        """Runs `tflibs gen` with these choices and no stored ones."""
        for stored in (CONFIG_NAME, MACHINE_CONFIG, MACHINE_RC):
            (self.root / stored).unlink(missing_ok=True)
        assert main(["gen", "--out", str(self.root), *self.origin, *map(str, flags)]) == 0
        # That file names the user's own disk cache, which would hide the actions under test.
        machine = self.root / MACHINE_RC
        lines = machine.read_text().splitlines(keepends=True)
        machine.write_text("".join(x for x in lines if not re.search("disk_cache|_COMPILERS", x)))

    def gen(self, *flags):
        """The same, where 1.14 and 1.15 download no tools unless the flags ask for them."""
        if within(self.release, "1.14..1.15"):
            device = () if {"--cpu", "--cuda"} & set(flags) else ("--cuda", "10.0")
            flags = ("--toolchain", "host", *device, *flags)
        self.gen_with_defaults(*flags)

    def add_user_package(self):
        shutil.copytree(PROGRAMS, self.root / "user", dirs_exist_ok=True)
        (self.root / "user/user.BUILD").rename(self.root / "user/BUILD")

    def build(self, *arguments):
        return self.bazel.run("build", *arguments).stderr

    def error(self, *arguments, verb="build"):
        """What a command that must fail says."""
        result = self.bazel.run(verb, *arguments, check=False)
        assert result.returncode, result.stderr
        return result.stderr

    def actions(self, label, *flags):
        """The command lines of all that a label needs, as one text."""
        return self.bazel.run("aquery", *flags, f"deps({label})").stdout

    def external(self, path):
        """The text of a file that a repository rule wrote."""
        (file,) = self.folder.glob(f"output/*/external/{path}")
        return file.read_text()

    def sdk_programs(self, tool, folder, **options):
        """Builds run_ops.c and session.cc on a moved copy of the SDK."""
        sources = {"predict.c": "run_ops.c", "bundle.cc": "session.cc"}
        texts = {name: (PROGRAMS / source).read_text() for name, source in sources.items()}
        sdk = moved_sdk(self.outputs / "sdk", folder)
        return build_examples(tool, sdk, folder, sources=texts, **options)

    def link(self, source, *arguments, include="include"):
        """Builds one of the programs without Bazel, and returns it."""
        # The oldest Bazels copy no headers.
        includes = [self.outputs / include]
        if not includes[0].exists():
            includes = [self.source, self.source / "third_party/vendored/protobuf_archive/src"]
        program = self.folder / "program"
        flags = [f"-I{folder}" for folder in includes]
        run("cc", *flags, PROGRAMS / source, *arguments, "-o", program)
        return program


@contextlib.contextmanager
def project_in(folder, bazel_version, launcher=pinned):
    (folder / "served").mkdir()
    with serve(folder / "served") as url:
        project = Project(folder, url, bazel_version, launcher)
        with project.bazel:
            yield project
