"""The C++ headers and exports of a full build, as a user's own code meets them."""

import pytest

from tests.eras.project import project_in
from tests.generator.support import write_files
from tests.workspaces import run

# tests/sdk has the quick form of these.
pytestmark = pytest.mark.long

ERAS = [("1.8.0", "0.17.2"), ("1.14.0", "0.24.1"), ("2.21.0", "8.7.0")]

# Prints the count that the library set, whether its own `assert` ran, and the version.
FILES = {
    "main.cc": """
#include <stdio.h>
#include "tensorflow/cc/client/client_session.h"
#include "tensorflow/core/public/version.h"
#if !TENSORFLOWS_PNG || !TENSORFLOWS_ZLIB
#error The header did not get its own dependencies
#endif
int main() {
  tensorflow::RefCounted* object = tensorflow::NewRefCounted();
  int asserts = 0;
  assert(++asserts);
  printf("%d %d %s", object->count, asserts, tf_git_version());
  delete object;
}
""",
    "own_png.cc": """
#include <png.h>
static_assert(USERS_PNG, "");
""",
    "system/png.h": "#define USERS_PNG 1\n",
    "BUILD": """
cc_binary(name = "main", srcs = ["main.cc"], copts = ["-UNDEBUG"], deps = ["//tf_targets:cc_api"])
cc_library(
    name = "own_png",
    srcs = ["own_png.cc", "system/png.h"],
    copts = ["-isystem", "user/system"],
    deps = ["//tf_targets:cc_api"],
)
""",
}


@pytest.fixture(scope="module", params=ERAS, ids="-".join)
def built(request, tmp_path_factory):
    release, bazel = request.param
    with project_in(tmp_path_factory.mktemp("headers"), bazel) as project:
        project.publish(release)
        write_files(project.root / "user", FILES)
        project.gen("--cpu")
        project.build("//tf_targets:libtensorflow_cc", "//tf_targets:sdk")
        yield project


@pytest.fixture(params=["include_cc", "sdk/include"])
def include(built, request):
    if built.release == "1.8.0" and request.param == "include_cc":
        pytest.skip("the oldest Bazels copy headers only for the SDK")
    return f"-I{built.outputs / request.param}"


@pytest.mark.parametrize(("flag", "asserts"), [("-UNDEBUG", 1), ("-DNDEBUG", 0)])
def test_a_program_agrees_with_the_library_and_keeps_its_own_asserts(
    built, include, tmp_path, flag, asserts
):
    rc_words = (built.root / ".bazelrc").read_text().split()
    flags = [word.partition("=")[2] for word in rc_words if word.startswith("--cxxopt=")]
    flags += [flag, include, f"-L{built.outputs}", f"-Wl,-rpath,{built.outputs}"]
    run("c++", built.root / "user/main.cc", *flags, "-ltensorflow_cc", "-o", tmp_path / "main")
    assert run(tmp_path / "main") == f"1 {asserts} miniature"


def test_no_dependency_hides_a_header_of_the_users(built, include):
    user = built.root / "user"
    run("c++", "-fsyntax-only", include, "-isystem", user / "system", user / "own_png.cc")


def test_both_hold_through_cc_api(built):
    if built.release == "1.8.0":
        pytest.skip("there, cc_api is TensorFlow's own graph")
    built.build("//user:all")
    assert run(built.root / "bazel-bin/user/main") == "1 1 miniature"
