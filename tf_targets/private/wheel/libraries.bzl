"""The public labels of a build on a wheel."""

load("//tf_targets/private:cxx_standard.bzl", "with_cxx_standard")
load("//tf_targets/private:header_tree.bzl", "header_tree")
load("//tf_targets/private:shared_files.bzl", "INTERNAL")
load("//tf_targets/private:unavailable.bzl", "unavailable")
load("//tf_targets/private/runtime/api:api.bzl", "with_model_api")
load("//tf_targets/private/sdk:sdk.bzl", "component", "sdk", "sdk_api")
load(":c_library.bzl", "wheel_c_library")
load(":import.bzl", "wheel_api", "wheel_import")

_PUBLIC = ["//visibility:public"]

def wheel_libraries(name, wheel, source_version = "", cuda_version = ""):
    """Defines TensorFlow's shared libraries and their SDK from a wheel. Nothing of it is compiled.

    Args:
      name: The prefix of the internal targets. The public ones have fixed names.
      wheel: `WHEEL` of @tflibs_wheel//:wheel.bzl.
      source_version: The release to offer for a static library, where the wheel's has no source.
      cuda_version: The CUDA that the wheel runs on, for the SDK's manifest.
    """
    files = wheel.files | {key: with_model_api("%s_wheel_%s" % (name, key), wheel.files[key]) for key in ["c_headers", "cc_headers"]}
    wheel_import(name = name + "_import", libraries = files["libraries"], **INTERNAL)
    header_tree(name = name + "_c_headers", folder = "include", library = files["c_headers"], **INTERNAL)
    header_tree(
        name = name + "_cc_headers",
        facts = {"ndebug": "1"},
        flags = ["-std=c++17"],
        flags_file = "libtensorflow_cc.flags",
        folder = "include_cc",
        language = "cc",
        library = files["cc_headers"],
        **INTERNAL
    )
    with_cxx_standard(name = name + "_cc_standard", headers = name + "_cc_headers", year = 17, **INTERNAL)
    common = {"cuda": wheel.cuda, "libraries": name + "_import", "visibility": _PUBLIC}
    wheel_api(name = "libtensorflow", headers = name + "_c_headers", **common)
    wheel_api(name = "libtensorflow_cc", headers = name + "_cc_standard", **common)
    native.alias(name = "c_api", actual = "libtensorflow", visibility = _PUBLIC)
    native.alias(name = "cc_api", actual = "libtensorflow_cc", visibility = _PUBLIC)

    wheel_c_library(name = name + "_c_library", libraries = files["libraries"])
    sdk(
        name = name + "_sdk",
        abi = 1,
        c_api = sdk_api(headers = [files["c_headers"]], shared = ["libtensorflow.so"]),
        cc_api = sdk_api(headers = [files["cc_headers"]], shared = ["libtensorflow_cc.so", "libtensorflow_framework.so"]),
        compiler = "that of " + wheel.file,
        components = [component("tensorflow", wheel.version, "Apache-2.0", wheel.purl, wheel.sha256)],
        cuda = ({"version": cuda_version} if cuda_version else {}) if wheel.cuda else None,
        cxx_standard = 17,
        files = {files["licenses"]: "licenses/tensorflow", name + "_c_library": "lib"},
        libraries = [files["libraries"]],
        ndebug = 1,
        plan = {"kernels": "prebuilt", "origin": "wheel", "wheel": wheel.file},
        version = wheel.version,
    )

    for stem in ["libtensorflow", "libtensorflow_cc"]:
        for infix, device in [("", "--cpu"), ("_gpu", "--cuda")]:
            unavailable(
                name = "%s%s_static" % (stem, infix),
                cause = "is a static library, and a wheel has only shared ones",
                fix = "build %s, or run `tflibs gen --tf %s --from upstream %s`" % (stem, source_version or wheel.version, device),
            )
