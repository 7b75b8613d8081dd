"""What choosing the files of a lean 2.14.1 build needs to know."""

load(":file_map.bzl", "FILES")
load(":gpu.bzl", "GPU_FAMILIES", "GPU_LIBRARIES", "HOST_OPS", "VARIABLE_OPS", "VARIABLE_TYPE_ATTRS", "VARIABLE_WORDS")
load(":gpu_map.bzl", "GPU_FILES", "GPU_OPS")
load(":gpu_preambles.bzl", "GPU_PREAMBLES")
load(":op_map.bzl", "OPS")
load(":runtime.bzl", "COMPANIONS", "FAMILIES", "HEADER_PREAMBLES", "RUNTIME_OPS", "TEMPLATES")

RELEASE = {
    "companions": COMPANIONS,
    "families": FAMILIES,
    "files": FILES,
    "gpu": {
        "families": GPU_FAMILIES,
        "files": GPU_FILES,
        "host_ops": HOST_OPS,
        "libraries": GPU_LIBRARIES,
        "ops": GPU_OPS,
        "preambles": GPU_PREAMBLES,
        "variable_ops": VARIABLE_OPS,
        "variable_type_attrs": VARIABLE_TYPE_ATTRS,
        "variable_words": VARIABLE_WORDS,
    },
    "header_preambles": HEADER_PREAMBLES,
    "ops": OPS,
    "runtime_ops": RUNTIME_OPS,
    "templates": TEMPLATES,
    "version": "2.14.1",
}
