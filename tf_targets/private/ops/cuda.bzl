"""Compiles an op's CUDA files, with this machine's nvcc or that of a lean build."""

load("@tflibs_cc//:api.bzl", "CcInfo")
load("//tf_targets/private:cc_compat.bzl", "cc_rule", "configure_cc", "merged_cc_info")
load("//tf_targets/private/cuda:nvcc.bzl", "NvccInfo", "installed_nvcc", "run_nvcc")

CudaInfo = provider(
    doc = "What an op's CUDA files are built with.",
    fields = {
        "compute": "Each is sm_NN for machine code, or compute_NN for that and PTX.",
        "problem": "Why they cannot be built, with the fix, or nothing.",
        "runtime": "The `CcInfo` of CUDA's headers, and of its static runtime unless TensorFlow brings that.",
        "toolkit": "An `NvccInfo`.",
    },
)

def _installed_cuda_impl(ctx):
    attr = ctx.attr
    toolkit = installed_nvcc(attr.nvcc, attr.capabilities, attr.version)
    return [CudaInfo(compute = attr.compute, problem = attr.problem, runtime = attr.runtime[CcInfo], toolkit = toolkit)]

installed_cuda = rule(
    implementation = _installed_cuda_impl,
    doc = "What find_nvcc.bzl found.",
    attrs = {
        "capabilities": attr.string_list(),
        "compute": attr.string_list(),
        "nvcc": attr.string(),
        "problem": attr.string(),
        "runtime": attr.label(providers = [CcInfo]),
        "version": attr.string(),
    },
)

def _api_with_cuda_impl(ctx):
    attr = ctx.attr
    headers = CcInfo(compilation_context = attr.headers[CcInfo].compilation_context)
    return [
        DefaultInfo(files = attr.library[DefaultInfo].files),
        attr.library[CcInfo],
        CudaInfo(compute = attr.compute, problem = "", runtime = headers, toolkit = attr.nvcc[NvccInfo]),
    ]

api_with_cuda = rule(
    implementation = _api_with_cuda_impl,
    doc = "A TensorFlow that holds CUDA's runtime. A program can have only one, so its ops need the same toolkit.",
    attrs = {
        "compute": attr.string_list(),
        "headers": attr.label(providers = [CcInfo]),
        "library": attr.label(providers = [CcInfo]),
        "nvcc": attr.label(providers = [NvccInfo]),
    },
)

def _cuda_objects_impl(ctx):
    if CudaInfo not in ctx.attr.host:
        # `cc_library` refuses a source that gives no file.
        nothing = ctx.actions.declare_file("_cuda/%s/nothing.h" % ctx.label.name)
        ctx.actions.write(nothing, "")
        return [DefaultInfo(files = depset([nothing]))]
    cuda, cc = ctx.attr.host[CudaInfo], configure_cc(ctx)
    context = merged_cc_info([ctx.attr.host] + ctx.attr.deps).compilation_context
    objects = []
    for index, source in enumerate(ctx.files.srcs):
        objects.append(ctx.actions.declare_file("_cuda/%s/%d/%s.o" % (ctx.label.name, index, source.basename)))
        message = "Compiling %s with nvcc" % source.short_path
        run_nvcc(ctx, cc, cuda.toolkit, cuda.compute, source, objects[-1], context, ctx.attr.copts, ctx.files.hdrs, message)
    return [DefaultInfo(files = depset(objects))]

cuda_objects = cc_rule(
    implementation = _cuda_objects_impl,
    attrs = {
        "copts": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "hdrs": attr.label_list(allow_files = True),
        "host": attr.label(providers = [CcInfo], doc = "Without a `CudaInfo`, nothing is compiled."),
        "srcs": attr.label_list(allow_files = True),
    },
)
