# BEGIN tflibs
# Written by `tflibs gen` from tflibs.yaml. It replaces edits between the markers.

# On a machine that cannot build this, the build stops here, with the cause.
load("//tf_targets:preflight.bzl", "tflibs_preflight")

tflibs_preflight(
    name = "tflibs_preflight",
    cuda = "12.2",
    ported = True,
)

load("@tflibs_preflight//:passed.bzl", "preflight_passed")

preflight_passed()

# What the build runs. It is installed where tf_targets/machine.bazelrc says.
load("//tf_targets:toolchain.bzl", "tflibs_cuda12", "tflibs_toolchain")

tflibs_toolchain(
    name = "tflibs_toolchain",
    parts = [
        "gcc-7.5",
        "python-3.6",
        "cuda-12.2",
        "cudnn-8.9-headers",
    ],
)

load("@tflibs_toolchain//:installed.bzl", "toolchain_installed")

toolchain_installed()

# The toolkit, in the form that this release can configure.
tflibs_cuda12(
    name = "tflibs_cuda12",
    version = "12.2",
)

load("@tflibs_cuda12//:installed.bzl", "cuda_installed")

cuda_installed()

load("//tf_targets:source.bzl", "tflibs_cub", "tflibs_eigen", "tflibs_source")

# TensorFlow 1.14.0. Its own files use this name.
# This rule edits it for today's Linux.
tflibs_source(
    name = "org_tensorflow",
    cuda = True,
    cuda12 = True,
    sha256 = "aa2a6a1daafa3af66807cfe0bc77bfe1144a9a53df9a96bab52e3e575b3047ed",
    strip_prefix = "tensorflow-1.14.0",
    urls = ["https://github.com/tensorflow/tensorflow/archive/v1.14.0.tar.gz"],
    version = "1.14.0",
)

load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")

# TensorFlow's workspace.bzl loads from what follows.
http_archive(
    name = "io_bazel_rules_closure",
    sha256 = "e0a111000aeed2051f29fcc7a3f83be3ad8c6c93c186e64beb1ad313f0c7f9f9",
    strip_prefix = "rules_closure-cf1e44edb908e9616030cc83d085989b8e6cd6df",
    urls = ["https://github.com/bazelbuild/rules_closure/archive/cf1e44edb908e9616030cc83d085989b8e6cd6df.tar.gz"],
)

http_archive(
    name = "bazel_skylib",
    sha256 = "2ef429f5d7ce7111263289644d233707dba35e39696377ebab8b0bc701f7818e",
    urls = ["https://github.com/bazelbuild/bazel-skylib/releases/download/0.8.0/bazel-skylib.0.8.0.tar.gz"],
)

# TensorFlow's dependencies, and the repositories that find CUDA and Python.
load("@org_tensorflow//tensorflow:workspace.bzl", "tf_workspace")

tf_workspace(
    path_prefix = "",
    tf_repo_name = "org_tensorflow",
)

tflibs_eigen()

tflibs_cub()
# END tflibs
