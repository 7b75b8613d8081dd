"""All that the lean rules know of TensorFlow 2.14.1."""

load(":apis.bzl", "ABSENT_HEADERS", "APIS", "CC_OP_GENERATOR", "CC_OP_HEADERS", "GRADIENTS")
load(":components.bzl", "COMPONENTS")
load(":file_map.bzl", "FILES")
load(":gpu.bzl", "GPU_COMPANIONS", "GPU_DEVICE", "GPU_FAMILIES", "GPU_LIBRARIES", "GPU_RUNTIME", "HOST_OPS", "VARIABLE_OPS", "VARIABLE_TYPE_ATTRS", "VARIABLE_WORDS")
load(":gpu_map.bzl", "GPU_FILES", "GPU_OPS")
load(":gpu_preambles.bzl", "GPU_PREAMBLES")
load(":op_map.bzl", "OPS")
load(":runtime.bzl", "COLD_RUNTIME", "COMPANIONS", "DEVICE_RUNTIME", "FAMILIES", "HEADER_PREAMBLES", "HOT_RUNTIME", "PRIVATE_NAMES", "RUNTIME_OPS", "TEMPLATES")
load(":sources.bzl", "SOURCES")
load(":windows.bzl", "POSIX_RUNTIME", "WINDOWS_RUNTIME")

RELEASE = {
    "absent_headers": ABSENT_HEADERS,
    "apis": APIS,
    "cc_op_generator": CC_OP_GENERATOR,
    "cc_op_headers": CC_OP_HEADERS,
    "cold_runtime": COLD_RUNTIME,
    "companions": COMPANIONS,
    "components": COMPONENTS,
    "device_runtime": DEVICE_RUNTIME,
    "families": FAMILIES,
    "files": FILES,
    "gpu": {
        "companions": GPU_COMPANIONS,
        "device": GPU_DEVICE,
        "families": GPU_FAMILIES,
        "files": GPU_FILES | {path: {} for path in GPU_COMPANIONS},
        "host_ops": HOST_OPS,
        "libraries": GPU_LIBRARIES,
        "ops": GPU_OPS,
        "preambles": GPU_PREAMBLES,
        "runtime": GPU_RUNTIME,
        "variable_ops": VARIABLE_OPS,
        "variable_type_attrs": VARIABLE_TYPE_ATTRS,
        "variable_words": VARIABLE_WORDS,
    },
    "gradients": GRADIENTS,
    "header_preambles": HEADER_PREAMBLES,
    "hot_runtime": HOT_RUNTIME,
    "ops": OPS,
    "package": "//tf_targets/private/lean/v2_14_1",
    "posix_runtime": POSIX_RUNTIME,
    "private_names": PRIVATE_NAMES,
    "runtime_ops": RUNTIME_OPS,
    "sources": SOURCES,
    "templates": TEMPLATES,
    "version": "2.14.1",
    "windows_runtime": WINDOWS_RUNTIME,
}
