"""The public labels of a lean build."""

load("//tf_targets/private:common.bzl", "INTERNAL", "OWN_RUNTIME", "unavailable")
load("//tf_targets/private:header_tree.bzl", "header_tree")
load("//tf_targets/private:shared_library.bzl", "shared_library")
load("//tf_targets/private/archive:static_archive.bzl", "static_archive")
load("//tf_targets/private/archive:steps.bzl", "TENSORFLOW_SYMBOLS")
load("//tf_targets/private/compile:units.bzl", "cc_units")
load("//tf_targets/private/lean/cuda:compiles.bzl", "cuda_compiles")
load("//tf_targets/private/lean/cuda:placement.bzl", "place", "with_gpu_ops")
load("//tf_targets/private/lean/cuda:selection.bzl", "cuda_units")
load("//tf_targets/private/lean/windows:dll.bzl", "dll")
load("//tf_targets/private/ops:cuda.bzl", "api_with_cuda")
load("//tf_targets/private/runtime/api:embed.bzl", "embedded_models")
load(":apis.bzl", "lean_apis")
load(":compiles.bzl", "lean_compiles")
load(":engine.bzl", "lean_engine", "lean_regions")
load(":grouping.bzl", "group_files")
load(":kernel_check.bzl", "kernel_check")
load(":platforms.bzl", "NOT_ON_WINDOWS", "by_system")
load(":releases.bzl", "lean_release")
load(":sdk.bzl", "lean_sdk")
load(":selection.bzl", "certain_part", "every_op", "needed_ops", "op_line", "parse_ops", "select_files")

_PUBLIC = ["//visibility:public"]

# The dependencies are built from source too, so they must be whole as well.
_MUST_DEFINE = TENSORFLOW_SYMBOLS + ["*Eigen::*", "*absl::*", "*google::protobuf::*", "*nsync::*", "*re2::*", "cu[A-Z]*", "cublas*", "cuda*", "cudnn*", "tflibs::*"]

def lean_libraries(name, ops = [], portable = False, cpu_copts = [], compute = [], origin = "", version = "", embed = False, apis = [], engine = True, all_ops = False, types = []):
    """Defines TensorFlow's libraries, with the portable runtime and only the chosen kernels.

    Args:
      name: The prefix of the internal targets. The public ones have fixed names.
      ops: The lines that `tflibs ops` prints, such as "MatMul T=float". A bare op has every type.
      portable: Whether to add every portable kernel.
      cpu_copts: Flags that choose the instruction set, such as ["-march=x86-64-v3"].
      compute: For a CUDA build, the capabilities, such as ["sm_80", "compute_90"]. The latter form adds PTX.
      origin: For the SDK's manifest, where the source comes from.
      version: The release, as `tflibs_repositories` has it. Default: 2.14.1.
      embed: Whether the libraries hold the models that `tflibs_repositories` has as `embed`.
      apis: "eager" adds the eager C API, and "graph" adds `Scope`, `ClientSession` and the classes of the ops.
      engine: Whether the CPU runs regions with XNNPACK. Otherwise each op runs on TensorFlow's kernel.
      all_ops: Whether to take every op that a lean build accepts, and both `apis`, in the place of `ops` and `portable`.
      types: With `all_ops`, the only types beside float, int32, int64, bool and string, such as ["half"]. Default: every type.
    """
    if all_ops == bool(ops or portable):
        fail("The kernels must be chosen in one way. Fix: give either `ops`, or `all_ops = True`.")
    if types and not all_ops:
        fail('`types` is for `all_ops`. Fix: name the types in the lines of `ops`, as in "MatMul T=half".')
    if portable and compute:
        fail("A CUDA build cannot have just the portable kernels. Fix: give `all_ops = True`, or `ops` alone.")
    release = with_gpu_ops(lean_release(version)) if compute else lean_release(version)
    wanted, types = every_op(release["ops"], types) if all_ops else (parse_ops(ops, release["ops"]), None)
    apis = sorted(release["apis"]) if all_ops else apis
    types, files = select_files(release, wanted, portable, types)
    on_gpu = place(release, wanted, types, all_used = not all_ops)[0] if compute else {}
    if compute:
        units, host, device = cuda_units(release, on_gpu, types, files)
        cuda_compiles(name, release, on_gpu, host, device, compute, cpu_copts)

        # nvcc turns Eigen's vector code off for the host, so its copies of inline functions come last.
        parts = ["_kernels", "_gpu_kernels", "_runtime", "_gpu_runtime", "_device_code"]
    else:
        units = group_files(release, types, files)
        parts = ["_kernels", "_runtime", "_cpu_runtime"]
    lean_compiles(name = name, cpu_copts = cpu_copts, release = release, units = units)
    lean_regions(name + "_regions", name + "_prelude", name + "_cold_prelude")
    lean_engine(name + "_engine", name + "_cold_prelude", cpu_copts)
    parts += (["_regions"] if engine or compute else []) + (["_engine"] if engine else [])
    lines = needed_ops(release, wanted, portable)
    cc_units(
        name = name + "_op_list",
        srcs = [Label("//tf_targets/private/lean:op_list.cc")],
        alwayslink = True,
        preamble = '#define TFLIBS_OPS "%s\\n"' % "\\n".join(lines),
        **INTERNAL
    )
    code = [name + suffix for suffix in parts + ["_op_list"]]
    kernel_files = {line: release["ops"][line.partition(" ")[0]]["kernels"] for line in lines}
    checked = [line for line, paths in kernel_files.items() if paths]
    checked += ["GPU:" + op_line(op, {name: attrs[name] for name in wanted[op]}) for op, attrs in on_gpu.items() if op in wanted]
    kernel_check(
        name = name + "_kernel_check",
        ops = [certain_part(release, line) for line in checked] if all_ops else checked,
        prelude = name + "_prelude",
        deps = code,
        **INTERNAL
    )

    added = lean_apis(name, release, apis, code, files, gradients = all_ops)
    dll_code = code + added.c_code
    code = [name + "_gradient_runtime" if all_ops and each == name + "_runtime" else each for each in code] + added.code
    probe = name + "_probe"
    cc_units(name = probe, srcs = [Label("//tf_targets/private/sdk:probe.cc")], **INTERNAL)
    header_tree(name = name + "_c_headers", folder = "include", library = added.c_headers, **INTERNAL)
    header_tree(
        name = name + "_cc_headers",
        cxx_standard = 17,
        flags_file = "libtensorflow_cc.flags",
        folder = "include_cc",
        language = "cc",
        library = added.cc_headers,
        probe = probe,
        **INTERNAL
    )
    models = [embedded_models(name + "_models")] if embed else []
    common = {"checks": [name + "_kernel_check"], "deps": code + models, "visibility": _PUBLIC} | NOT_ON_WINDOWS
    c_api = dict(common, exports = added.exports + (["tflibs_embedded_files"] if embed else []), features = [OWN_RUNTIME], hdrs = name + "_c_headers")
    cc_api = dict(common, hdrs = name + "_cc_headers")
    gpu = "_gpu" if compute else ""
    static_archive(
        name = "libtensorflow%s_static" % gpu,
        out = "libtensorflow%s.a" % gpu,
        # The C++ archive has the C API too. A program that depends on both gets one TensorFlow.
        link_last = True,
        must_define = _MUST_DEFINE,
        **c_api
    )
    static_archive(name = "libtensorflow_cc%s_static" % gpu, out = "libtensorflow_cc%s.a" % gpu, must_define = _MUST_DEFINE, **cc_api)
    shared_library(name = name + "_so", stem = "libtensorflow", version = release["version"], **(c_api | INTERNAL))
    if compute or embed:
        unavailable(name + "_dll", "can hold neither CUDA nor a model", "run `tflibs gen --cpu --no-embed`")
    else:
        # What is below c/ registers through the C API, whatever the selection, and leaves no note.
        noted = [line for line, paths in kernel_files.items() if [path for path in paths if not path.startswith("c/")]]
        dll(name = name + "_dll", exports = added.exports, hdrs = name + "_c_headers", ops = noted, stem = "tensorflow", deps = dll_code, **INTERNAL)
    native.alias(name = "libtensorflow", actual = by_system(name + "_so", name + "_dll"), visibility = _PUBLIC)

    # A C++ program calls protobuf and Abseil too.
    shared_library(name = "libtensorflow_cc", exports = ["*"], version = release["version"], **cc_api)
    native.alias(name = "c_api", actual = by_system("libtensorflow%s_static" % gpu, name + "_dll"), visibility = _PUBLIC)
    if compute:
        api_with_cuda(
            name = "cc_api",
            compute = compute,
            headers = "@tflibs_lean//:cuda_headers",
            library = "libtensorflow_cc_gpu_static",
            nvcc = "@tflibs_lean//:nvcc",
            visibility = _PUBLIC,
        )
    else:
        native.alias(name = "cc_api", actual = "libtensorflow_cc_static", visibility = _PUBLIC)
    lean_sdk(
        name = name + "_sdk",
        code = struct(all = code, dll = dll_code),
        compute = compute,
        headers = added,
        ops = lines,
        plan = {"cpu_copts": cpu_copts, "origin": origin, "portable": portable} | ({"apis": apis} if apis else {}) | ({} if engine else {"engine": False}),
        probe = probe,
        release = release,
    )

    for stem in ["libtensorflow", "libtensorflow_cc"]:
        if compute:
            unavailable(stem + "_static", "is for the CPU, and this workspace is generated for CUDA", "build %s_gpu_static, or run `tflibs gen --cpu`" % stem)
        else:
            unavailable(stem + "_gpu_static", "needs CUDA, and this workspace is generated for the CPU", "build %s_static, or run `tflibs gen --cuda`" % stem)
