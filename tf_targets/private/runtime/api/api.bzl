"""Adds the model API to TensorFlow's headers. It uses nothing that Bazel 0.17 lacks."""

load("@tflibs_cc//:rules.bzl", "cc_library")
load("//tf_targets/private:common.bzl", "INTERNAL")

MODEL_API = Label("//tf_targets/private/runtime/api:api")

def with_model_api(name, headers):
    """Defines a library with the headers of the target `headers` and ours, and returns its name."""
    cc_library(name = name, deps = [headers, MODEL_API], **INTERNAL)
    return name
