"""The facts and values that the entries of `flags.yaml` depend on."""

from __future__ import annotations

from dataclasses import asdict

from tflibs.config.choices import LINUX
from tflibs.plan.compilers import CLANG, named_compiler
from tflibs.plan.cuda import NVCC
from tflibs.plan.plan import Plan
from tflibs.releases.toolkits import has_feature

# MSVC has no switch for an older standard.
_OLDEST_MSVC_STANDARD = 14
# The folder of programs in each kind of pinned part.
_ON_PATH = {"gcc": "bin", "python": "shim"}


def facts_of(plan: Plan) -> frozenset[str]:
    """The words that hold: the build's own (`cuda`, `linux`, ...), its route's, and those below."""
    choices, cuda = plan.choices, plan.cuda
    host = named_compiler(choices.host_compiler) if choices.host_compiler else cuda and cuda.host
    facts = {
        "clang_host": host and host.family == CLANG,
        "cuda_clang": cuda and cuda.compiler != NVCC,
        "downloaded_cuda": cuda and cuda.hermetic,
        "downloader_config": plan.rewritten_mirrors,
        "labels": choices.labels,
        "nccl": cuda and cuda.nccl,
        "nvcc": cuda and cuda.compiler == NVCC,
        "onednn": choices.onednn,
        "pinned": plan.toolchain,
        "pinned_python": "python" in plan.toolchain,
        "remote": choices.remote_cache or choices.remote_executor,
        "tensorrt": cuda and cuda.tensorrt,
        "xla": choices.xla,
    }
    return plan.build.words | plan.facts | {name for name, holds in facts.items() if holds}


def values_of(plan: Plan) -> dict[str, str | None]:
    """What each `{name}` stands for: a choice, one of these, or its route's. None is not set."""
    choices, cuda = plan.choices, plan.cuda
    root = plan.machine.get("toolchains")
    parts = {kind: f"{root}/{part}" for kind, part in plan.toolchain.items() if root}
    # Where TensorFlow does not search, it would take cuDNN from /usr/local/cuda.
    beside = None if has_feature(plan.release, "searches") else choices.cuda_path
    cudnn_path = choices.cudnn_path or parts.get("cudnn") or beside
    path = [f"{parts[kind]}/{folder}" for kind, folder in _ON_PATH.items() if kind in parts]
    # Packages put cuDNN, and some versions of cuBLAS, under /usr.
    folders = (choices.cuda_path, cudnn_path, "/usr" if plan.os == LINUX else None)
    return {
        **asdict(choices),
        "abi": plan.release.wheel_cxx11_abi if choices.cxx11_abi == "wheel" else choices.cxx11_abi,
        "capabilities": ",".join(cuda.capabilities) if cuda else None,
        "chosen_capabilities": ",".join(cuda.capabilities) if cuda and choices.compute else None,
        "cuda_compiler": cuda.compiler if cuda else None,
        "cuda_search_path": choices.cuda_path and ",".join(dict.fromkeys(filter(None, folders))),
        "cuda_version": cuda.version if cuda else None,
        "conda_channel": plan.machine.get("conda_channel") or None,
        "cudnn_path": cudnn_path,
        "cudnn_version": cuda.cudnn_request if cuda else None,
        "msvc_std": plan.cxx_standard if int(plan.cxx_standard) >= _OLDEST_MSVC_STANDARD else None,
        "pinned_gcc": parts.get("gcc"),
        "pinned_path": root and ":".join([*path, plan.machine["path"]]),
        "pinned_python": parts.get("python"),
        "rules": plan.rules_package,
        "toolchains": root,
        "nccl_version": cuda.toolkit.nccl if cuda else None,
        "nvshmem_version": cuda.toolkit.nvshmem if cuda else None,
        "std": plan.cxx_standard,
        **plan.values,
    }
