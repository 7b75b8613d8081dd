"""The Bazel workspace in which the survey compiles its candidates."""

from __future__ import annotations

import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path

from maintain.survey.candidates import Candidate
from maintain.survey.sampling import SAMPLED_ATTRS
from tflibs.bazel import bazel_command
from tflibs.config import Kernels
from tflibs.support.errors import TflibsError
from tflibs.workspace.generate import generate

# Symbols and registrations do not depend on these, and Clang is the quickest at Eigen's templates.
# A `--lean` build with the same flags finds every object in the disk cache.
QUICK_FLAGS = ["--repo_env=CC=clang-16", "--copt=-O0", "--copt=-DEIGEN_DONT_VECTORIZE"]

_BUILD = """\
load("//tf_targets/private/archive:static_archive.bzl", "static_archive")
load("//tf_targets/private/lean:compiles.bzl", "lean_compiles")
load("//tf_targets/private/lean:grouping.bzl", "EVERYTHING", "recorded_with_float_only")
load("//tf_targets/private/lean:releases.bzl", "lean_release")

SAMPLED = {sampled!r}

FLOAT_ONLY = recorded_with_float_only({attrs!r})

lean_compiles(
    name = "tflibs",
    release = lean_release({version!r}),
    units = {{
        path[:-len(".cc")]: {{
            "cold": False,
            "libraries": libraries,
            "paths": [path],
            "preamble": FLOAT_ONLY if path in SAMPLED else EVERYTHING,
        }}
        for path, libraries in {libraries!r}.items()
    }},
)

static_archive(name = "runtime", deps = [":tflibs_runtime", ":tflibs_cpu_runtime"])
"""


_GPU_BUILD = """\
load("//tf_targets/private/archive:static_archive.bzl", "static_archive")
load("//tf_targets/private/lean:compiles.bzl", "lean_compiles")
load("//tf_targets/private/lean/cuda:compiles.bzl", "cuda_compiles")
load("//tf_targets/private/lean:releases.bzl", "lean_release")

RELEASE = lean_release({version!r})

lean_compiles("tflibs", RELEASE, units = {{}})

cuda_compiles("tflibs", RELEASE, {{}}, {{}}, compute = ["compute_90"], cpu_copts = [])

static_archive(name = "runtime", deps = [":tflibs_runtime", ":tflibs_gpu_runtime"])

cc_library(
    name = "headers",
    deps = [
        "//tf_targets/private/lean:preludes",
        "@tflibs_lean//:cuda_headers",
        "@tflibs_lean//:gemmlowp",
    ],
)
"""
_FLAGS = """\
def format(target):
    context = providers(target)["CcInfo"].compilation_context
    folders = context.includes.to_list() + context.system_includes.to_list()
    return "\\n".join(["-D" + each for each in context.defines.to_list()] + folders)
"""


class SurveyWorkspace:
    """A generated workspace in `root`, whose targets the survey replaces with its own."""

    def __init__(self, root: Path, version: str) -> None:
        self._root = root
        self._version = version
        choices = {"tf": version, "origin": "debian", "device": "cpu"}
        generate(root, {**choices, "kernels": Kernels(portable=True)}, write=True)
        self._command, self._env = bazel_command((root / ".bazelversion").read_text().strip())

    def fetch_source(self) -> Path:
        """The folder that holds `tensorflow/`."""
        self._bazel("query", "@tflibs_lean//:headers")
        return Path(self._bazel("info", "output_base"), "external", "tflibs_lean")

    def compile(
        self, candidates: Mapping[str, Candidate], sampled: Collection[str]
    ) -> tuple[Path, dict[str, Path]]:
        """The runtime's archive, and the object of each candidate that compiles."""
        libraries = {path: list(each.libraries) for path, each in candidates.items()}
        build_file = self._root / "tf_targets" / "BUILD.bazel"
        text = _BUILD.format(
            libraries=libraries, sampled=sorted(sampled), attrs=SAMPLED_ATTRS, version=self._version
        )
        build_file.write_text(text, encoding="utf-8")
        self._bazel("build", *QUICK_FLAGS, "//tf_targets:runtime")
        targets = [f"//tf_targets:tflibs/{path.removesuffix('.cc')}" for path in candidates]
        # Exit code 1 says that some did not compile, which is one of the findings.
        self._bazel("build", *QUICK_FLAGS, "--keep_going", *targets, accept=(0, 1))
        outputs = self._root / "bazel-bin" / "tf_targets"
        return outputs / "libruntime.a", {
            path: compiled
            for path in candidates
            for compiled in (outputs / "_units" / "tflibs" / path.removesuffix(".cc")).glob("*.o")
        }

    def build_for_gpu(self) -> tuple[Path, Path, list[str]]:
        """The archive of a CUDA build's runtime, the toolkit, and the flags for the headers."""
        (self._root / "tf_targets" / "BUILD.bazel").write_text(
            _GPU_BUILD.format(version=self._version), encoding="utf-8"
        )
        (self._root / "flags.cquery").write_text(_FLAGS, encoding="utf-8")
        self._bazel("build", "//tf_targets:runtime", "//tf_targets/private/lean:preludes")
        query = ["//tf_targets:headers", "--output=starlark", "--starlark:file=flags.cquery"]
        self._bazel("build", query[0])
        base, outputs = (
            Path(self._bazel("info", "output_base")),
            self._bazel("info", "execution_root"),
        )

        def flag(word: str) -> str:
            root = base if word.startswith("external/") else outputs
            return word if word.startswith("-D") else f"-isystem{root}/{word}"

        flags = [flag(word) for word in self._bazel("cquery", *query).splitlines()]
        runtime = self._root / "bazel-bin/tf_targets/libruntime.a"
        return runtime, base / "external/tflibs_cuda", flags

    def close(self) -> None:
        """Removes the outputs, which the disk cache has too, and stops Bazel's server."""
        self._bazel("clean", "--expunge")

    def _bazel(self, *args: str, accept: tuple[int, ...] = (0,)) -> str:
        result = subprocess.run(
            [*self._command, *args],
            cwd=self._root,
            env=self._env,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if result.returncode not in accept:
            raise TflibsError(f"`bazel {args[0]}` failed in {self._root}", "see its output above")
        return result.stdout.strip()
