# BEGIN tflibs
# Written by `tflibs gen` from tflibs.yaml. It replaces edits between the markers.

# On a machine that cannot build this, the build stops here, with the cause.
load("//tf_targets:preflight.bzl", "tflibs_preflight")

tflibs_preflight(
    name = "tflibs_preflight",
    cuda = "10.0",
    cudnn = "7.4",
    installer = "get NVIDIA's runfile from https://developer.nvidia.com/compute/cuda/10.0/Prod/local_installers/cuda_10.0.130_410.48_linux, unpack it without root or driver by `sh FILE --silent --override --toolkit --toolkitpath=$HOME/cuda-10.0`, and run `tflibs gen --cuda-path ~/cuda-10.0`",
    max_clang = "6",
    max_gcc = "7",
    max_glibc = "2.40",
    pinned = "--toolchain pinned",
    programs = ["python"],
)

load("@tflibs_preflight//:passed.bzl", "preflight_passed")

preflight_passed()

load("//tf_targets:source.bzl", "tflibs_eigen", "tflibs_source")

# TensorFlow 1.14.0. Its own files use this name.
# This rule edits it for today's Linux.
tflibs_source(
    name = "org_tensorflow",
    cuda = True,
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
# END tflibs
