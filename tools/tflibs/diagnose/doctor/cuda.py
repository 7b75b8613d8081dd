"""The toolkit, cuDNN, the driver and the GPUs, against a plan."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tflibs.binary.fatbin import DeviceCode
from tflibs.diagnose.doctor.device import NO_GPU, check_device_code, check_driver
from tflibs.host.gpu import find_gpus
from tflibs.plan import Plan
from tflibs.plan.cuda import Cuda
from tflibs.support.findings import Check, Finding, Note
from tflibs.support.versions import major
from tflibs.workspace.machine_check import CUDA_SETUP, toolkit_folders

_CUDNN_HEADERS = [f"{x}/cudnn*.h" for x in ("include", ".", "include/*-linux-gnu", "include/cuda")]
_CUDNN_VERSION = re.compile(rb"#define CUDNN_MAJOR (\d+)\s+#define CUDNN_MINOR (\d+)")


def check_toolkit(plan: Plan) -> Check:
    """`machine_findings` has reported a toolkit that is not there."""
    cuda, choices = plan.cuda, plan.choices
    if not cuda or not plan.needs.compiles:
        return
    folders = toolkit_folders(plan, cuda)
    fitting = [folder for folder, version in folders.items() if version == cuda.toolkit.version]
    complete = [folder for folder in fitting if any(Path(folder).glob("bin/nvcc*"))]
    if cuda.hermetic and not choices.cuda_path:
        yield Note("CUDA", f"the build downloads {cuda.version}")
    elif complete:
        yield Note("CUDA", f"{cuda.toolkit.version}, in {complete[0]}")
    elif fitting:
        cause = f"{fitting[0]} has the headers of CUDA {cuda.toolkit.version}, but no bin/nvcc"
        yield Finding(
            CUDA_SETUP, cause, "install the whole toolkit, or give --cuda-path its folder"
        )
    if cuda.downloads_cudnn and not choices.cudnn_path:
        yield Note("cuDNN", f"the build downloads {cuda.cudnn}")
    else:
        named = choices.cudnn_path or os.environ.get("CUDNN_INSTALL_PATH")
        yield _check_cudnn(cuda, [named] if named else [*folders, "/usr", "/usr/local/cudnn"])


def _check_cudnn(cuda: Cuda, folders: Sequence[str]) -> Finding | Note:
    wanted = major(cuda.cudnn)
    found = dict(_cudnn_headers(folders))
    for header, version in found.items():
        if major(version) == wanted:
            return Note("cuDNN", f"{version}, by {header}")
    evidence = tuple(f"{header} is cuDNN {version}" for header, version in found.items())
    return Finding(
        CUDA_SETUP,
        f"this machine has no cuDNN {wanted}",
        "install it, or name its folder with `tflibs gen --cudnn-path`",
        evidence or (f"searched: {', '.join(dict.fromkeys(folders))}",),
    )


def _cudnn_headers(folders: Iterable[str]) -> Iterator[tuple[Path, str]]:
    for folder in folders:
        for header in (path for each in _CUDNN_HEADERS for path in Path(folder).glob(each)):
            readable = header.is_file() and os.access(header, os.R_OK)
            if readable and (match := _CUDNN_VERSION.search(header.read_bytes())):
                yield header, f"{match[1].decode()}.{match[2].decode()}"


def check_gpus(plan: Plan) -> Check:
    if not plan.cuda:
        return
    gpus = find_gpus()
    if not gpus:
        yield Note("GPU", f"{NO_GPU}; the build needs neither")
    # A wheel's device code is not the plan's to choose.
    chosen = plan.cuda.capabilities if plan.needs.compiles else ()
    codes = {code for name in chosen for code in _built_for(name)}
    for gpu in gpus:
        yield check_driver(gpu, plan.cuda.toolkit, codes)
        if codes:
            yield check_device_code(gpu, codes, "this plan")


def _built_for(name: str) -> Iterator[DeviceCode]:
    """`sm_75` gives machine code; `compute_75`, and the `7.5` of old releases, PTX as well."""
    capability = divmod(int(re.sub(r"\D", "", name)), 10)
    yield DeviceCode(capability, ptx=False)
    if not name.startswith("sm_"):
        yield DeviceCode(capability, ptx=True)
