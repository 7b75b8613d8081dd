"""What choosing the files of a lean 2.14.1 build needs to know."""

load(":file_map.bzl", "FILES")
load(":op_map.bzl", "OPS")
load(":runtime.bzl", "COMPANIONS", "RUNTIME_OPS")

RELEASE = {"companions": COMPANIONS, "files": FILES, "ops": OPS, "runtime_ops": RUNTIME_OPS, "version": "2.14.1"}
