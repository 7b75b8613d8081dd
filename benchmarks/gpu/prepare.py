"""Builds the program and exports the models: `python -m benchmarks.gpu.prepare FOLDER COMPUTE`.

It needs no GPU. FOLDER then holds all that `python -m benchmarks.gpu FOLDER` needs.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from benchmarks.gpu.traffic import LIBRARY, MINILM
from benchmarks.programs import TIMING, measured
from benchmarks.traffic.works import exporters_python
from tests.real.cuda_support import link_with_runtime
from tests.real.support import export_models, link
from tests.workspaces import workspace_in

NETWORKS = ("resnet50", "mobilenet", "bert")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu.prepare")
    parser.add_argument("folder", type=Path)
    parser.add_argument("compute", help="the GPU's capability, as for `tflibs gen --compute`")
    parser.add_argument("networks", nargs="*", default=NETWORKS, help="of tests/real/networks.py")
    args = parser.parse_args()
    names = [name + suffix for name in args.networks for suffix in ("", "_half")]
    folder = export_models(args.folder.absolute(), *names)
    if not (folder / MINILM).exists():
        measured(
            [exporters_python(), Path(__file__).with_name("export_minilm.py"), folder / MINILM]
        )
    models = [word for name in [*names, MINILM] for word in ("--model", folder / name)]
    with tempfile.TemporaryDirectory() as scratch, workspace_in(Path(scratch)) as workspace:
        workspace.gen(*models, "--compute", args.compute, device="--cuda")
        workspace.bazel(
            "build", "//tf_targets:libtensorflow_gpu_static", "//tf_targets:libtensorflow"
        )
        measured(["strip", workspace.outputs / LIBRARY, "-o", folder / LIBRARY])
        flags = ["-O2", "-s", "-Wl,--gc-sections"]
        link(workspace, folder / "timing", TIMING, *flags, archive="libtensorflow_gpu.a")
        source = Path(__file__).with_name("device_memory.cc")
        link_with_runtime(workspace, folder / source.stem, source, *flags)


if __name__ == "__main__":
    main()
