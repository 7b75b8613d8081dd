"""`static_archive`, with real Bazel and real linkers, on small libraries."""

import shutil

import pytest

from tests.generator.support import write_files
from tests.workspaces import run, workspace_in

# The registry lives in a header, so no symbol leads from the API's object to a registration.
FILES = {
    "registry.h": """
#include <set>
#include <string>
inline std::set<std::string>& Registry() { static std::set<std::string> names; return names; }
int Shared();
""",
    "api.cc": """
#include <cstdio>
#include "registry.h"
extern "C" void API_Print() {
  for (const auto& name : Registry()) std::printf("%s ", name.c_str());
  std::printf("%d\\n", Shared());
}
""",
    "one/op.cc": '#include "registry.h"\nstatic bool on = Registry().insert("one").second;\n',
    "two/op.cc": '#include "registry.h"\nstatic bool on = Registry().insert("two").second;\n',
    "one/util.cc": "int Deeper();\nint Shared() { return Deeper(); }\n",
    "two/util.cc": "int Deeper() { return 42; }\n",
    "lacking.cc": "namespace tensorflow { int Gone(int); }\nint f = tensorflow::Gone(1);",
    "reaching.cc": "extern int f;\nint* reached = &f;\n",
    "main.c": "void API_Print(void);\nint main(void) { API_Print(); return 0; }\n",
    "user.c": "void API_Print(void);\nvoid User(void) { API_Print(); }\n",
    "indirect.c": "void User(void);\nint main(void) { User(); return 0; }\n",
    # It has the same inline registry and the same function, with other contents.
    "rival.cc": """
#include "registry.h"
extern "C" void API_Print();
int Shared() { return -1; }
int main() { Registry().insert("rival"); API_Print(); return Registry().size() != 1; }
""",
    "counted.c": "extern int count;\n__attribute__((constructor)) static void add() { ++count; }\n",
    "count.c": "int count;\n",
    "print_count.c": '#include <stdio.h>\nextern int count;\nint main() { printf("%d", count); }\n',
    "BUILD.bazel": """
load("//tf_targets:defs.bzl", "static_archive")
cc_library(name = "registry", hdrs = ["registry.h"], linkopts = ["-lm"])
[cc_library(name = n + "_op", srcs = [n + "/op.cc"], deps = [":registry"], alwayslink = True)
 for n in ["one", "two"]]
cc_library(name = "two_util", srcs = ["two/util.cc"])
cc_library(name = "one_util", srcs = ["one/util.cc"], deps = [":two_util"])
cc_library(name = "api", srcs = ["api.cc"], deps = [":one_op", ":two_op", ":one_util"])
static_archive(name = "open", deps = [":api"])
static_archive(name = "closed", deps = [":api"], exports = ["API_*"], link_last = True)
static_archive(name = "plain", deps = [":one_util"])
static_archive(name = "nested", deps = [":closed"])
[cc_binary(name = "with_" + n, srcs = ["main.c"], deps = [n]) for n in ["open", "closed"]]

cc_library(name = "lacking", srcs = ["lacking.cc"])
static_archive(name = "incomplete", deps = [":lacking"], tags = ["manual"])
static_archive(name = "tolerant", deps = [":api", ":lacking"], check_unused = False)
cc_library(name = "reaching", srcs = ["reaching.cc"], deps = [":lacking"], alwayslink = True)
static_archive(name = "reached", deps = [":reaching"], check_unused = False, tags = ["manual"])
cc_library(name = "lto", srcs = ["two/util.cc"], copts = ["-flto"])
static_archive(name = "of_lto", deps = [":lto"], tags = ["manual"])
static_archive(name = "no_match", deps = [":api"], exports = ["X_*"], tags = ["manual"])

cc_library(name = "count", srcs = ["count.c"])
LONG = glob(["long/**/*.a"], allow_empty = True)
[cc_import(name = "i%d" % i, static_library = p, alwayslink = True) for i, p in enumerate(LONG)]
static_archive(name = "many", deps = [":count"] + [":i%d" % i for i in range(len(LONG))])
""",
}
EXPECTED = "one two 42\n"
LINKERS = ["bfd", "gold", "lld"]


def build_in(workspace):
    write_files(workspace.root, FILES)
    workspace.gen("--lean")
    # No cache: the comparison of two folders must see two real runs.
    workspace.bazel("build", "--disk_cache=", ":all")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_in(tmp_path_factory.mktemp("archive")) as workspace:
        build_in(workspace)
        yield workspace


def archive(workspace, name):
    return workspace.root / f"bazel-bin/lib{name}.a"


@pytest.mark.parametrize("name", ["open", "closed", "nested", "tolerant"])
@pytest.mark.parametrize("linker", LINKERS)
def test_registrations_survive_without_whole_archive(workspace, tmp_path, name, linker):
    flags = [archive(workspace, name), "-lstdc++", f"-fuse-ld={linker}", "-Wl,--gc-sections"]
    run("cc", workspace.root / "main.c", *flags, "-o", tmp_path / "direct")
    assert run(tmp_path / "direct") == EXPECTED

    library = tmp_path / "libuser.so"
    run("cc", "-shared", "-fPIC", workspace.root / "user.c", *flags, "-Wl,-z,defs", "-o", library)
    run("cc", workspace.root / "indirect.c", library, "-o", tmp_path / "indirect")
    assert run(tmp_path / "indirect") == EXPECTED


@pytest.mark.parametrize("name", ["open", "closed"])
def test_it_stands_in_deps(workspace, name):
    assert run(workspace.root / f"bazel-bin/with_{name}") == EXPECTED


def test_members_of_the_same_name_are_all_kept(workspace):
    assert run("ar", "t", archive(workspace, "plain")).split() == ["util.pic.o", "util.pic.o"]
    assert run("ar", "t", archive(workspace, "open")).split().count("util.pic.o") == 2


def test_the_index_is_the_one_that_ranlib_makes(workspace, tmp_path):
    def index(path):
        return run("nm", "--print-armap", path).partition("\n\n")[0]

    copy = shutil.copyfile(archive(workspace, "open"), tmp_path / "copy.a")
    run("ranlib", copy)
    assert "API_Print in api.pic.o" in index(copy)
    assert index(archive(workspace, "open")) == index(copy)


@pytest.mark.parametrize("linker", LINKERS)
def test_exports_hide_everything_else(workspace, tmp_path, linker):
    closed = archive(workspace, "closed")
    assert run("nm", "--extern-only", "--defined-only", "-j", closed).split()[-1:] == ["API_Print"]
    assert run("nm", "--extern-only", "--defined-only", closed).count(" ") == 2
    run("c++", workspace.root / "rival.cc", closed, f"-fuse-ld={linker}", "-o", tmp_path / "rival")
    assert run(tmp_path / "rival") == EXPECTED


@pytest.mark.parametrize(
    ("target", "messages"),
    [
        (":incomplete", ["tensorflow::Gone(int)", "liblacking.a(lacking.pic.o)"]),
        (":reached", ["tensorflow::Gone(int)", "liblacking.a(lacking.pic.o)"]),
        (":of_lto", ["liblto.a(util.pic.o)", "Fix: build it with -fno-lto"]),
        (":no_match", ["no symbol matches `exports`"]),
    ],
)
def test_a_faulty_archive_fails_the_build_with_its_cause(workspace, target, messages):
    error = workspace.bazel_error("build", "--disk_cache=", target)
    assert all(message in error for message in messages), error
    assert not archive(workspace, target[1:]).exists()


def test_more_libraries_than_a_command_line_holds(workspace, tmp_path):
    run("cc", "-fPIC", "-c", workspace.root / "counted.c", "-o", tmp_path / "counted.o")
    run("ar", "rc", tmp_path / "one.a", tmp_path / "counted.o")
    folder = workspace.root.joinpath("long", *["d" * 250] * 13)
    folder.mkdir(parents=True)
    count = 700  # Linux allows 2 MiB of arguments.
    for index in range(count):
        shutil.copyfile(tmp_path / "one.a", folder / f"lib{index}.a")
    workspace.bazel("build", "--disk_cache=", ":many")
    run(
        "cc", workspace.root / "print_count.c", archive(workspace, "many"), "-o", tmp_path / "count"
    )
    assert run(tmp_path / "count") == str(count)


def test_another_folder_gives_the_same_bytes(workspace, tmp_path):
    with workspace_in(tmp_path) as other:
        build_in(other)
        for name in ("open", "closed", "plain"):
            assert archive(other, name).read_bytes() == archive(workspace, name).read_bytes()


# Like the toolchain that TensorFlow downloads from 2.20 on: `ld` is a wrapper around lld.
WRAPPED_LINKER = {
    "ld": '#!/bin/sh\nexec "$LD_PATH" "$@"\n',
    "config.bzl": """
load(
    "@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl",
    "env_entry", "env_set", "feature", "tool_path",
)
def _impl(ctx):
    tools = {n: "/usr/bin/" + n for n in ["ar", "cpp", "gcc", "gcov", "nm", "objdump", "strip"]}
    link = env_set(["c++-link-executable"], [env_entry("LD_PATH", LLD)])
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx, compiler = "gcc", target_cpu = "k8", target_libc = "glibc",
        target_system_name = "local", toolchain_identifier = "wrapped",
        cxx_builtin_include_directories = ["/usr"],
        tool_paths = [tool_path(*each) for each in dict(tools, ld = "ld").items()],
        features = [
            feature("supports_pic", enabled = True),
            feature("paths", enabled = True, env_sets = [link]),
        ],
    )
config = rule(_impl)
""",
    "BUILD": """
load(":config.bzl", "config")
config(name = "config")
filegroup(name = "files", srcs = ["ld"])
cc_toolchain(
    name = "cc", toolchain_config = "config", all_files = "files", compiler_files = "files",
    dwp_files = "files", linker_files = "files", objcopy_files = "files", strip_files = "files",
)
cc_toolchain_suite(name = "suite", toolchains = {"k8": "cc", "aarch64": "cc"})
""",
}


@pytest.mark.long
def test_a_linker_that_needs_the_toolchains_environment(workspace, tmp_path):
    config = f"{WRAPPED_LINKER['config.bzl']}LLD = {shutil.which('ld.lld')!r}\n"
    write_files(workspace.root / "wrapped", WRAPPED_LINKER | {"config.bzl": config})
    (workspace.root / "wrapped/ld").chmod(0o755)
    host = "--host_crosstool_top=@bazel_tools//tools/cpp:toolchain"
    workspace.bazel("build", "--crosstool_top=//wrapped:suite", host, ":open", ":closed")
    for name, source in (("open", "main.c"), ("closed", "main.c"), ("closed", "rival.cc")):
        built = archive(workspace, name)
        for linker in LINKERS:
            flags = [built, "-lstdc++", f"-fuse-ld={linker}", "-o", tmp_path / "program"]
            run("cc", workspace.root / source, *flags)
            assert run(tmp_path / "program") == EXPECTED
