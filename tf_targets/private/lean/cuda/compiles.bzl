"""The compiles that a lean build adds for CUDA."""

load("@tflibs_cc//:rules.bzl", "cc_library")
load("//tf_targets/private:common.bzl", "INTERNAL")
load("//tf_targets/private/compile:prelude.bzl", "cc_prelude")
load("//tf_targets/private/compile:units.bzl", "cc_units")
load("//tf_targets/private/lean:compiles.bzl", "COPTS", "OWN_HEADERS", "kernel_unit", "own_files", "own_units", "runtime_unit", "tensorflow_files")

_BATCHED_PRODUCTS = ["BatchMatMul", "BatchMatMulV2", "Einsum"]

def _capabilities(compute):
    """C++ that says what the build has device code for."""
    numbers = {name: name.partition("_")[2] for name in compute}
    if [name for name, number in numbers.items() if not number.isdigit()]:
        fail('compute is %r. Fix: give names such as "sm_80", or "compute_90" for PTX too.' % compute)
    with_ptx = [int(number) for name, number in numbers.items() if name.startswith("compute")]
    return "#define TF_CUDA_COMPUTE_CAPABILITIES %s\n#define TFLIBS_OLDEST_PTX %d" % (
        ", ".join(numbers.values()),
        min(with_ptx) if with_ptx else 1000,
    )

def cuda_compiles(name, release, ops, host, device, compute, cpu_copts):
    """Defines the libraries NAME_gpu_kernels, NAME_gpu_runtime and NAME_device_code.

    Args:
      name: The prefix of the targets.
      release: The result of `lean_release`.
      ops: Those that run on the GPU.
      host: The units that the host's compiler compiles with CUDA.
      device: The units for nvcc.
      compute: The capabilities, such as "sm_80". "compute_90" adds PTX.
      cpu_copts: As for `lean_compiles`.
    """
    prelude = name + "_gpu_prelude"
    headers = ["@tflibs_lean//:cuda_headers", Label("//tf_targets/private/lean:preludes")]
    cc_prelude(name = prelude, hdr = Label("//tf_targets/private/lean/cuda:prelude.h"), copts = COPTS + cpu_copts, deps = headers, **INTERNAL)

    runtime = [
        runtime_unit(release, "%s_gpu_runtime_%d" % (name, index), paths, prelude)
        for index, paths in enumerate([release["device_runtime"]] + release["gpu"]["runtime"])
    ]
    cc_units(
        name = name + "_gpu_device",
        srcs = tensorflow_files(release["gpu"]["device"]) + [Label("//tf_targets/private/lean/cuda:machine.cc")],
        alwayslink = True,
        files_per_unit = 2,
        preamble = _capabilities(compute),
        prelude = prelude,
        deps = [Label("//tf_targets/private/cuda:loader")],
        **INTERNAL
    )
    files = own_files("tf", "choose_implementations") + own_files("cuda", "backend capture capture_stream launches region_op")
    files += own_files("cuda", "attention_launch fused_launch gemm_launch ptx softmax_attention")
    files += own_files("cuda", "dlpack gpu_run program_stream")
    own_units(name + "_gpu_regions", files, prelude, deps = ["@tflibs_lean//:dlpack"])
    cc_units(
        name = name + "_gpu_attention",
        srcs = own_files("cuda", "attention_kernels.cu"),
        alwayslink = True,
        compute = compute,
        copts = COPTS + ["-fexceptions", "-DNDEBUG"],
        nvcc = "@tflibs_lean//:nvcc",
        private_hdrs = OWN_HEADERS,
        deps = ["@tflibs_lean//:cuda_headers", "@tflibs_lean//:cutlass"],
        **INTERNAL
    )

    # CUTLASS takes half a minute for each capability.
    has_attention = "Softmax" in ops and [op for op in _BATCHED_PRODUCTS if op in ops]
    cc_library(
        name = name + "_gpu_runtime",
        deps = runtime + ([name + "_gpu_attention"] if has_attention else []) + [name + "_gpu_device", name + "_gpu_regions", "@tflibs_lean//:cuda_runtime"],
        **INTERNAL
    )

    for key, unit in device.items():
        cc_units(
            name = name + "_device/" + key,
            srcs = tensorflow_files(unit["paths"]),
            alwayslink = True,
            compute = compute,
            # Thrust does not compile without exceptions.
            copts = COPTS + ["-fexceptions"],
            dropped = unit["dropped"],
            files_per_unit = len(unit["paths"]),
            nvcc = "@tflibs_lean//:nvcc",
            preamble = unit["preamble"],
            private_names = release["private_names"],
            deps = headers,
            **INTERNAL
        )

    kernels = [kernel_unit(release, name + "_host/" + key, unit, prelude) for key, unit in host.items()]
    cc_library(name = name + "_gpu_kernels", deps = kernels, **INTERNAL)
    cc_library(name = name + "_device_code", deps = [name + "_device/" + key for key in device], **INTERNAL)
