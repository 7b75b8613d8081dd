"""What `gen` writes, and refuses, for a lean build with CUDA."""

import pytest

from tests.generator.support import write_files
from tests.model import protos as p
from tflibs.cli import main

LEAN = ["gen", "--tf", "2.14", "--from", "debian", "--ops", "ops.txt"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "ops.txt").write_text("MatMul T=float\nRelu T=half|int16\nRestoreV2\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", "https://user:secret@mirror.example")
    return tmp_path


def test_the_default_toolkit_is_the_one_that_can_be_downloaded(folder, capsys):
    assert main([*LEAN, "--compute", "A100,9.0"]) == 0
    build = (folder / "tf_targets/BUILD.bazel").read_text()
    assert all(text in build for text in ('"sm_80"', '"compute_90"'))
    assert 'cuda_version = "12.2"' in (folder / "WORKSPACE.bazel").read_text()
    warnings = capsys.readouterr().err
    assert "will run on the CPU: Relu T=int16 (" in warnings
    assert "has no CUDA" not in warnings


@pytest.mark.parametrize(
    ("flags", "toolkit"),
    [
        ("--cuda 12.8 --compute 12.0", "12.8"),
        ("--compute 8.0,12.0", "12.8"),
        ("--compute GB10", "12.9"),
    ],
)
def test_blackwell_gets_a_toolkit_that_is_downloaded(folder, capsys, flags, toolkit):
    assert main([*LEAN, *flags.split()]) == 0
    assert f'cuda_version = "{toolkit}"' in (folder / "MODULE.bazel").read_text()
    assert "untested" not in capsys.readouterr().err


def test_a_conda_mirror_reaches_no_file(folder, monkeypatch):
    assert main([*LEAN, "--cuda"]) == 0
    texts = [file.read_bytes() for file in folder.rglob("*") if file.is_file()]
    assert not [text for text in texts if b"user:secret" in text or b"mirror.example" in text]
    assert "TFLIBS_CONDA_PYTHON=" in (folder / "tf_targets/machine.bazelrc").read_text()
    monkeypatch.setattr("tflibs.host.machine.conda_mirror", lambda: "")
    assert main([*LEAN, "--cuda"]) == 0
    assert "TFLIBS_CONDA_CHANNEL=https://" in (folder / "tf_targets/machine.bazelrc").read_text()


def test_cudnns_ops_need_cuda(folder, capsys):
    (folder / "ops.txt").write_text("CudnnRNNV3 T=float\n")
    assert main([*LEAN, "--cpu"]) == 2
    assert "only a GPU runs: CudnnRNNV3. Fix: use --cuda" in capsys.readouterr().err
    assert main([*LEAN, "--cuda"]) == 0
    assert "CPU" not in capsys.readouterr().err


def test_a_model_in_half_precision_leaves_nothing_to_the_cpu(folder, capsys):
    half = p.dtype(p.Enum(19, "DT_HALF"))
    nodes = [p.node(op, op, T=half) for op in ("Conv2D", "BiasAdd", "Relu", "MatMul", "Squeeze")]
    nodes.append(p.node("narrow", "Cast", SrcT=p.dtype(p.FLOAT), DstT=half))
    # Shapes are computed in int32.
    nodes += [p.node(op, op, T=p.dtype(p.INT32)) for op in ("Pack", "StridedSlice")]
    write_files(folder, {"half.pb": p.binary(p.graph(*nodes))})
    assert main([*LEAN[:-2], "--cuda", "--model", "half.pb"]) == 0
    assert "Conv2D T=half" in (folder / "tf_targets/BUILD.bazel").read_text()
    assert "CPU" not in capsys.readouterr().err


def test_an_installed_toolkit_is_found_where_the_build_looks(folder, capsys, monkeypatch):
    assert main([*LEAN, "--cuda", "12.4"]) == 0
    assert "has no CUDA 12.4" in capsys.readouterr().err
    write_files(folder / "kit", {"include/cuda.h": "#define CUDA_VERSION 12040\n"})
    monkeypatch.setenv("CUDA_PATH", str(folder / "kit"))
    assert main(["gen"]) == 0
    assert "has no CUDA" not in capsys.readouterr().err


def test_an_installed_toolkit_needs_no_conda(folder, capsys):
    assert main([*LEAN, "--cuda", "12.4", "--cuda-path", "/opt/my cuda"]) == 0
    local = (folder / "tf_targets/machine.bazelrc").read_text()
    assert "TFLIBS_CUDA_PATH=/opt/my cuda" in local
    assert "CONDA" not in local
    assert "untested with CUDA 12.4" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--cuda 12.2 --compute 12.0", "cannot compile for 12.0. Fix: use --cuda 12.8"),
        ("--compute 3.5", "cannot compile for 3.5. Fix: give --compute another capability (5.0 to"),
        ("--compute 11.0", "cannot compile for 11.0. Fix: give --compute another"),
        ("--host-compiler gcc-13", "GCC 13 is too new for the nvcc of CUDA 12.2"),
        ("--cuda 13.0", "cannot use CUDA 13.0. Fix: use --cuda 12.2"),
        ("--cudnn 9.3", "cannot compile against cuDNN 9.3. Fix: use --cudnn 8.9"),
        ("--tensorrt", "--tensorrt needs a full build"),
    ],
)
def test_what_cannot_work_is_refused(folder, capsys, flags, message):
    assert main([*LEAN, *flags.split()]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in folder.iterdir()] == ["ops.txt"]
