"""The libraries of a full build of 1.8 to 1.13, whose Bazels have no `CcInfo`."""

load("//tf_targets/private:shared_files.bzl", "link_with_cc_binary", "shared_files")
load("//tf_targets/private/archive:legacy_archive.bzl", "legacy_archive")
load("//tf_targets/private/runtime/api:api.bzl", "MODEL_API")
load("//tf_targets/private/sdk:legacy_sdk.bzl", "legacy_sdk")
load(":labels.bzl", "PUBLIC", "full_labels")
load(":sdk.bzl", "full_sdk")

def legacy_libraries(name, version, cuda = False, os = "linux", xla = False, labels = [], op_libraries = [], origin = "", toolkit = {}):
    """Like `full_libraries`, but only the SDK copies headers, and only `c_api` and `cc_api` can stand in `deps`.

    Those two are TensorFlow's own graph, so through them an op library needs `alwayslink`.

    Args:
      name: As there.
      version: Likewise.
      cuda: Likewise.
      os: "linux" or "macos".
      xla: As there.
      labels: Likewise.
      op_libraries: Likewise.
      origin: Likewise.
      toolkit: Likewise.
    """
    if os == "windows":
        fail("TensorFlow %s has no DLL targets. Fix: run `tflibs gen --tf 1.14`." % version)
    apis = full_labels(name, version, cuda, os, xla, labels, op_libraries)
    plan = {"labels": labels, "op_libraries": op_libraries, "origin": origin, "xla": xla}
    full_sdk(name, legacy_sdk, version, os, apis, plan, toolkit if cuda else None)
    for api in apis:
        shared_files(
            name = api.stem,
            stem = api.stem,
            deps = api.deps,
            version = version,
            exports = api.exports,
            os = os,
            link = link_with_cc_binary,
            checks = api.checks,
            visibility = PUBLIC,
        )
        if os == "linux":
            legacy_archive(**api.archive)
        native.cc_library(name = api.name, data = api.checks, deps = api.deps + [MODEL_API], visibility = PUBLIC)
