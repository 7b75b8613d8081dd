"""The libraries of a full build, for Bazel 0.24 and later."""

load("//tf_targets/private:header_tree.bzl", "header_tree")
load("//tf_targets/private:shared_files.bzl", "INTERNAL")
load("//tf_targets/private:shared_library.bzl", "shared_library")
load("//tf_targets/private/archive:static_archive.bzl", "static_archive")
load("//tf_targets/private/runtime/api:api.bzl", "with_model_api")
load("//tf_targets/private/sdk:sdk.bzl", "sdk")
load(":headers.bzl", "api_headers")
load(":labels.bzl", "PUBLIC", "full_labels")
load(":sdk.bzl", "full_sdk")
load(":windows.bzl", "windows_library")

# A DLL can export 65,535 symbols. This is TensorFlow's own choice of them.
_CC_DEF_FILE = "@org_tensorflow//tensorflow:tensorflow_filtered_def_file"

def _shared(api, version, os, hdrs):
    shared_library(
        name = api.stem,
        hdrs = hdrs,
        checks = api.checks,
        experimental = True,
        exports = api.exports,
        os = os,
        version = version,
        visibility = PUBLIC,
        deps = api.deps,
    )

def _linux(api, version, hdrs):
    header_tree(
        name = hdrs + "_tree",
        flags_file = "" if api.is_c else "libtensorflow_cc.flags",
        folder = "include" if api.is_c else "include_cc",
        language = "c" if api.is_c else "cc",
        library = hdrs,
        **INTERNAL
    )
    _shared(api, version, "linux", hdrs + "_tree")

    # The C++ archive has the C API too. A program that depends on both gets one TensorFlow.
    static_archive(hdrs = hdrs + "_tree", link_last = api.is_c, **api.archive)
    native.alias(name = api.name, actual = api.archive["name"], visibility = PUBLIC)

def _macos(api, version, hdrs):
    _shared(api, version, "macos", hdrs)
    native.alias(name = api.name, actual = api.stem, visibility = PUBLIC)

def _windows(api, _version, hdrs):
    windows_library(api.stem, api.name, api.deps, hdrs, api.checks, None if api.is_c else _CC_DEF_FILE, PUBLIC)

_DEFINE = {"linux": _linux, "macos": _macos, "windows": _windows}

def full_libraries(name, version, cuda = False, os = "linux", xla = False, labels = [], op_libraries = [], origin = "", toolkit = {}):
    """Defines TensorFlow's libraries over its own targets in @org_tensorflow, with every kernel.

    Args:
      name: The prefix of the internal targets. The public ones have fixed names.
      version: The release that @org_tensorflow holds, such as "1.14.0".
      cuda: Whether the build flags turn CUDA on.
      os: "linux", "macos" or "windows".
      xla: Whether to link XLA's JIT compilers.
      labels: Further targets of TensorFlow's to link.
      op_libraries: Your own `cc_library` targets that register ops. They need no `alwayslink`.
      origin: For the SDK's manifest: where the source comes from, such as "upstream".
      toolkit: For the SDK's manifest: CUDA's `version`, `cudnn` and `capabilities`.
    """
    apis = full_labels(name, version, cuda, os, xla, labels, op_libraries)
    headers = {api.name: "%s_%s_headers" % (name, api.name) for api in apis}
    for api in apis:
        api_headers(name = headers[api.name] + "_own", c_only = api.is_c, deps = api.deps, **INTERNAL)
        with_model_api(headers[api.name], headers[api.name] + "_own")
        define = _DEFINE[os]
        define(api, version, headers[api.name])
    plan = {"labels": labels, "op_libraries": op_libraries, "origin": origin, "xla": xla}
    full_sdk(name, sdk, version, os, apis, plan, toolkit if cuda else None, headers)
