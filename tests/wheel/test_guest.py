"""The rules in a repository with targets and flags of its own, and as a registry's module."""

import base64
import hashlib
import json
import platform
import re
import shutil
import tarfile
from pathlib import Path

import pytest
import yaml

from tests.generator.support import CHECKOUT, write_files
from tests.wheel.support import CC_LIBRARY, INCLUDE, generate, wheel_name
from tests.workspaces import Bazel, run
from tflibs import __version__
from tflibs.support.files import text_or_empty

TEMPLATES = CHECKOUT / ".bcr"
PRESUBMIT = yaml.safe_load((TEMPLATES / "presubmit.yml").read_text())["bcr_test_module"]
SMOKE = CHECKOUT / PRESUBMIT["module_path"]
NAME = wheel_name(cpu=platform.machine())
# Stand-ins for the user's own copies of two libraries that TensorFlow has too.
OTHERS = {"absl": "Abseil", "protobuf_lite": "protobuf"}
FILES = {
    "plain/BUILD": 'cc_binary(name = "plain", srcs = ["plain.cc"])',
    "plain/plain.cc": "int main() {}",
    "app/BUILD": """
load("//tf_targets:defs.bzl", "tflibs_op_library")
CC_API = ["//tf_targets:cc_api"]
cc_binary(name = "default", srcs = ["main.cc"], deps = CC_API)
cc_binary(name = "newer", srcs = ["main.cc"], copts = ["-std=c++20"], deps = CC_API)
tflibs_op_library(name = "op", srcs = ["op.cc"])
cc_binary(name = "with_op", srcs = ["main.cc"], deps = [":op"])
cc_binary(name = "in_c", srcs = ["main.c"], deps = [":op"])
""",
    "app/main.cc": """#include <cstdio>
extern "C" {
#include "tensorflow/c/c_api.h"
}
int main() { std::printf("C++%ld %d", __cplusplus / 100 % 100, TF_Kernels()); }
""",
    "app/main.c": """#include <stdio.h>
#include "tensorflow/c/c_api.h"
int main(void) { printf("C %d", TF_Kernels()); }
""",
    "app/op.cc": """
extern "C" int kernels;
inline int registered = kernels += __cplusplus / 100 % 100;
""",
    "mixed/BUILD": f"""
[
    cc_binary(name = api + "_" + name, deps = ["//tf_targets:" + api] + others)
    for api in ["c_api", "cc_api"]
    for name, others in [("alone", [])] + [(x, ["@%s//:code" % x]) for x in {list(OTHERS)!r}]
]
""",
}
# The wheel registers 7 kernels, and the op as many as its standard's year.
PRINTED = {"default": "C++17 7", "newer": "C++20 7", "with_op": "C++17 24", "in_c": "C 24"}


def system(version, name, *marks):
    return pytest.param((version, name == "bzlmod"), id=f"{version}-{name}", marks=marks)


SYSTEMS = [
    system("6.5.0", "workspace"),
    system("6.5.0", "bzlmod", pytest.mark.long),
    system("7.7.1", "workspace", pytest.mark.long),
    system("7.7.1", "bzlmod", pytest.mark.long),
    system("8.7.0", "workspace", pytest.mark.long),
    system("8.7.0", "bzlmod", pytest.mark.real),
]


def users_repository(version, bzlmod):
    files = {**FILES, ".bazelversion": version, ".bazelignore": "others", "WORKSPACE": ""}
    if bzlmod:
        files["MODULE.bazel"] = 'module(name = "user")\n'
    for name in OTHERS:
        files |= {
            f"others/{name}/BUILD": 'cc_library(name = "code", srcs = ["code.cc"], '
            'visibility = ["//visibility:public"])',
            f"others/{name}/MODULE.bazel": f'module(name = "{name}")',
            f"others/{name}/WORKSPACE": "",
            f"others/{name}/code.cc": "",
        }
        if bzlmod:
            files["MODULE.bazel"] += f'bazel_dep(name = "{name}")\n'
            files["MODULE.bazel"] += (
                f'local_path_override(module_name = "{name}", path = "others/{name}")\n'
            )
        else:
            files["WORKSPACE"] += f'local_repository(name = "{name}", path = "others/{name}")\n'
    return files


def plain_actions(bazel):
    """But for the list of the module's repositories, which any `use_repo` makes longer."""
    query = 'mnemonic("^(?!RepoMappingManifest).*", //plain)'
    return sorted(bazel.bazel("aquery", query).splitlines())


@pytest.fixture(scope="module", params=SYSTEMS)
def server(request, tmp_path_factory, miniature):
    """A Bazel that also knows what the repository was like before `gen`, and what that wrote."""
    version, bzlmod = request.param
    folder = tmp_path_factory.mktemp("guest")
    root = folder / "workspace"
    write_files(root, users_repository(version, bzlmod))
    with Bazel(version, root, folder / "output", bzlmod=bzlmod) as bazel:
        bazel.flags.append("--disk_cache=")
        bazel.actions_before = plain_actions(bazel)
        generate(root, "--cpu", "--from", miniature.write(root / NAME))
        bazel.generated_rc = (root / ".bazelrc").read_text()
        yield bazel


@pytest.fixture
def bazel(server):
    (server.root / ".bazelrc").write_text(server.generated_rc)
    return server


def built_programs_print(bazel):
    bazel.run("build", "//app:all")
    assert (bazel.root / "bazel-bin/app/op.so").is_file()
    return {name: run(bazel.root / "bazel-bin/app" / name) for name in PRINTED}


def test_an_unrelated_target_keeps_its_actions(bazel):
    assert any("plain.cc" in line for line in bazel.actions_before)
    assert plain_actions(bazel) == bazel.actions_before


def test_cc_api_brings_its_standard_and_a_newer_one_is_kept(bazel):
    assert built_programs_print(bazel) == PRINTED


def test_no_rc_file_is_needed(bazel):
    (bazel.root / ".bazelrc").unlink()
    assert built_programs_print(bazel) == PRINTED


def test_only_cc_api_beside_another_copy_gets_the_warning(bazel):
    log = bazel.run("build", "--nobuild", "//mixed:all").stderr
    warned = re.findall(r"WARNING: \S*//mixed:(\w+) links .* beside another (\w+) .* c_api", log)
    assert sorted(warned) == [(f"cc_api_{name}", library) for name, library in OTHERS.items()]


@pytest.mark.parametrize(("supplied", "raised"), [("c++14", True), ("c++20", False)])
def test_a_toolchains_standard_is_raised_but_never_lowered(bazel, supplied, raised):
    toolchain = f"--repo_env=BAZEL_CXXOPTS=-std={supplied}"
    command = bazel.bazel("aquery", toolchain, "mnemonic(CppCompile, //app:default)")
    assert re.findall(r"-std=([\w+]+)", command)[-1] == supplied
    assert ("_cxx_standard" in command) == raised


def test_the_released_rc_file_still_builds(bazel):
    (bazel.root / ".bazelrc").write_text(Path(__file__).with_name("released.bazelrc").read_text())
    assert built_programs_print(bazel) == PRINTED


def filled(name):
    text = (TEMPLATES / f"{name}.template.json").read_text()
    values = {"REPO": "tflibs", "VERSION": __version__}
    return json.loads(re.sub(r"\{([A-Z]+)\}", lambda found: values.get(found[1], found[1]), text))


def publish(registry):
    """Adds the checkout, with an archive on this disk in the place of the release's."""
    source = filled("source")
    registry.mkdir()
    archive = registry / source["url"].rpartition("/")[2]
    with tarfile.open(archive, "w:gz", compresslevel=1) as tar:
        for name in ("BUILD.bazel", "LICENSE", "MODULE.bazel", "WORKSPACE", "tf_targets"):
            tar.add(CHECKOUT / name, f"{source['strip_prefix']}/{name}")
    digest = base64.b64encode(hashlib.sha256(archive.read_bytes()).digest()).decode()
    source |= {"url": archive.as_uri(), "integrity": f"sha256-{digest}"}
    entry = {
        "metadata.json": json.dumps(filled("metadata") | {"versions": [__version__]}),
        f"{__version__}/MODULE.bazel": (CHECKOUT / "MODULE.bazel").read_text(),
        f"{__version__}/source.json": json.dumps(source),
    }
    write_files(registry / "modules/tflibs", entry)
    write_files(registry, {"bazel_registry.json": "{}"})


@pytest.mark.parametrize(
    "version",
    [pytest.param("7.7.1", marks=pytest.mark.long), pytest.param("8.7.0", marks=pytest.mark.real)],
)
def test_the_smoke_workspace_runs_from_a_registry(miniature, tmp_path, version):
    root = shutil.copytree(SMOKE, tmp_path / "smoke", ignore=shutil.ignore_patterns("bazel-*"))
    code = 'const char* TF_Version(void) { return "miniature"; }'
    changes = {
        CC_LIBRARY: miniature.library(CC_LIBRARY, code),
        INCLUDE + "tensorflow/c/c_api.h": "const char* TF_Version(void);\n",
    }
    wheel = miniature.write(root / wheel_name("2.22.0", platform.machine()), changes)
    module = (root / "MODULE.bazel").read_text()
    module = re.sub(r"local_path_override\(.*?\)", "", module, flags=re.DOTALL)
    module = module.replace('origin = "wheel",', f'origin = "wheel", path = "{wheel.name}",')
    (root / "MODULE.bazel").write_text(module)
    publish(tmp_path / "registry")

    with Bazel(version, root, tmp_path / "output", bzlmod=True) as bazel:
        # The first registry that has a module supplies it, and the other has only stand-ins.
        bazel.flags.insert(0, f"--registry={(tmp_path / 'registry').as_uri()}")
        (target,) = PRESUBMIT["tasks"]["smoke"]["run_targets"]
        assert bazel.bazel("run", "--lockfile_mode=update", target) == "TensorFlow miniature\n"
    # A reproducible extension stays out of the lock file, and Bazel writes none that is empty.
    assert "extensions.bzl%tflibs" not in text_or_empty(root / "MODULE.bazel.lock")
