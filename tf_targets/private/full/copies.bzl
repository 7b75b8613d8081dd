"""Gives inputs to the rules with which TensorFlow copies an installed toolkit. It loads in any Bazel.

Those name absolute paths and declare none of them. So neither Bazel nor its caches would notice a
toolkit, a cuDNN or a TensorRT that is upgraded in place.
"""

load("//tf_targets/private/fetch:exact_text.bzl", "text_of")

# For each repository of ours, the BUILD file of TensorFlow's whose sources it links.
_COPIED_BY = {
    "tflibs_copied_cuda": "@local_config_cuda//cuda:BUILD",
    "tflibs_copied_tensorrt": "@local_config_tensorrt//:BUILD",
}

_BUILD = """
filegroup(name = "files", srcs = glob(["WORKSPACE", "files/**"]), visibility = ["//visibility:public"])
filegroup(name = "compiler", srcs = glob(["BUILD", "compiler/**"]), visibility = ["//visibility:public"])
"""

def _copied_impl(repository_ctx):
    text = text_of(repository_ctx, repository_ctx.path(Label(repository_ctx.attr.build_file)))

    # Later releases quote their paths, and end a folder's with /.
    words = [word[:-len("/.")] if word.endswith("/.") else word for word in text.split('"') + text.split(" ")]
    sources = {word: None for word in words if word.startswith("/") and word[1:2] not in ["", "/"] and repository_ctx.path(word).exists}.keys()
    for index, source in enumerate(sources):
        repository_ctx.symlink(source, "files/%d" % index)

    # Each release copies libdevice, which lies in TOOLKIT/nvvm/.
    for root in {source.partition("/nvvm")[0]: None for source in sources if "/nvvm" in source}.keys()[:1]:
        for name in ["bin/nvcc", "bin/ptxas", "nvvm/bin/cicc"]:
            if repository_ctx.path(root + "/" + name).exists:
                repository_ctx.symlink(root + "/" + name, "compiler/" + name)
    repository_ctx.file("BUILD", _BUILD)

_copied = repository_rule(implementation = _copied_impl, attrs = {"build_file": attr.string()})

# buildifier: disable=unnamed-macro
def declare_copied():
    for name, build_file in _COPIED_BY.items():
        _copied(name = name, build_file = build_file)

def cuda_genrule(name, outs, cmd, srcs = [], **kwargs):
    """Stands for `genrule` in TensorFlow's BUILD file for CUDA.

    Args:
      name: As for `genrule`.
      outs: Likewise.
      cmd: Likewise.
      srcs: Likewise.
      **kwargs: Likewise.
    """
    if name == "cuda-include":
        # The headers are inputs of each compile with nvcc, and nvcc is not. So one of them tells which it is.
        stamp, compiler = "cuda/include/tflibs_compiler.h", "@tflibs_copied_cuda//:compiler"
        outs, srcs = outs + [stamp], srcs + [compiler]
        cmd = "(%s\n) && cat $(locations %s) | cksum >$(location %s)" % (cmd, compiler, stamp)
    native.genrule(name = name, outs = outs, cmd = cmd, srcs = srcs + ["@tflibs_copied_cuda//:files"], **kwargs)

def tensorrt_genrule(name, srcs = [], **kwargs):
    native.genrule(name = name, srcs = srcs + ["@tflibs_copied_tensorrt//:files"], **kwargs)
