"""Each switch reaches the actions, or the variables that TensorFlow's CUDA set-up reads."""

import pytest

from tests.eras.project import project_in, write_compiler, write_cudnn, write_toolkit

GPU = "//tf_targets:libtensorflow_gpu_static"


class Machine:
    """A project on a machine whose CUDA, cuDNN and compiler only claim their versions."""

    def __init__(self, project, cuda, cudnn, compiler, major):
        self.project = project
        self.toolkit = write_toolkit(project.folder / "cuda", cuda, cudnn)
        self.compiler = write_compiler(project.folder / "bin" / compiler, major)
        self.flags = {"--cuda-path": self.toolkit, "--host-compiler": self.compiler}
        self.plain = self.sees()

    def sees(self, *flags):
        """All command lines and variables, with these flags for `gen`."""
        usual = [word for pair in self.flags.items() if pair[0] not in flags for word in pair]
        self.project.gen(*usual, *flags)
        actions = self.project.actions(GPU)
        variables = self.project.external("local_config_cuda/environment.txt")
        return actions + variables + "PYTHON=" + self.project.external("local_config_python/*.txt")

    def assert_adds(self, flags, *texts):
        seen = self.sees(*flags)
        assert [text for text in texts if text in self.plain] == []
        assert [text for text in texts if text not in seen] == []


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    with project_in(tmp_path_factory.mktemp("installed"), "0.24.1") as project:
        project.publish("1.14.0")
        project.add_user_package()
        yield Machine(project, "10.0", 7, "gcc", 7)


@pytest.fixture(scope="module")
def hermetic(tmp_path_factory):
    with project_in(tmp_path_factory.mktemp("hermetic"), "6.5.0") as project:
        project.publish("2.19.1")
        machine = Machine(project, "12.5", 9, "gcc", 12)
        del machine.flags["--cuda-path"]
        machine.plain = machine.sees()
        yield machine


def test_the_defaults_are_the_releases_own(installed):
    for text in (
        "TF_CUDA_VERSION=10.0\n",
        "TF_CUDNN_VERSION=7",
        f"{installed.toolkit}/bin/nvcc -ccbin {installed.compiler} ",
        "-std=c++11",
        "libtensorflow_gpu.a",
    ):
        assert text in installed.plain


@pytest.mark.parametrize(
    ("flags", "texts"),
    [
        ("--compute 3.7,sm_52,P4", ["code=sm_37", "code=sm_52", "code=sm_61"]),
        ("--xla", ["XlaLaunch_cpu", "XlaLaunch_gpu", "-DTENSORFLOW_USE_XLA"]),
        ("--tensorrt", ["TF_NEED_TENSORRT=1"]),
        ("--nccl", ["NcclAllReduce"]),
        ("--onednn", ["-DINTEL_MKL"]),
        ("--cxx11-abi 1", ["-D_GLIBCXX_USE_CXX11_ABI=1"]),
        ("--cxx11-abi wheel", ["-D_GLIBCXX_USE_CXX11_ABI=0"]),
        ("--std 14", ["-std=c++14"]),
        ("--copt=-mavx2", ["-mavx2"]),
        ("--label //tensorflow/core:extra_kernels", ["libextra_kernels"]),
        ("--op-library //user:own_op", ["user/own_op.cc"]),
    ],
)
def test_a_switch_of_1_14(installed, flags, texts):
    installed.assert_adds(flags.split(), *texts)


def test_another_toolkit_and_cudnn(installed, tmp_path):
    toolkit = write_toolkit(tmp_path / "cuda", "10.1", 7)
    cudnn = write_cudnn(tmp_path / "cudnn", 7)
    installed.assert_adds(
        ["--cuda", "10.1", "--cuda-path", toolkit, "--cudnn", "7.6", "--cudnn-path", cudnn],
        "TF_CUDA_VERSION=10.1",
        "TF_CUDNN_VERSION=7.6",
        f"{toolkit}/bin/nvcc",
        f"CUDNN_INSTALL_PATH={cudnn}",
    )


def test_clang_in_the_place_of_nvcc(installed, tmp_path):
    clang = write_compiler(tmp_path / "clang", 8)
    flags = ["--cuda-compiler", "clang", "--host-compiler", clang]
    installed.assert_adds(flags, "TF_CUDA_CLANG=1", f"CLANG_CUDA_COMPILER_PATH={clang}")


def test_the_cpu_label_is_ruled_out_under_cuda(installed):
    installed.sees()
    assert "`tflibs gen --cpu`" in installed.project.error("//tf_targets:libtensorflow_static")


def test_the_gpu_label_is_never_built_without_cuda(installed):
    installed.sees()
    assert "needs CUDA" in installed.project.error("--define=using_cuda_nvcc=false", GPU)


@pytest.mark.long
def test_from_2_18_cuda_is_downloaded(hermetic):
    for text in ("HERMETIC_CUDA_VERSION=12.5.1", "HERMETIC_CUDNN_VERSION=9.3.0", "downloaded/bin"):
        assert text in hermetic.plain


@pytest.mark.long
@pytest.mark.parametrize(
    ("flags", "texts"),
    [
        ("--cuda 12.6.3 --compute sm_86", ["HERMETIC_CUDA_VERSION=12.6.3", "code=sm_86"]),
        ("--cudnn 9.4", ["HERMETIC_CUDNN_VERSION=9.4.0"]),
        ("--cxx11-abi wheel --std 20", ["-D_GLIBCXX_USE_CXX11_ABI=1", "-std=c++20"]),
        ("--python 3.10", ["PYTHON=3.10"]),
    ],
)
def test_a_switch_of_2_19(hermetic, flags, texts):
    hermetic.assert_adds(flags.split(), *texts)


@pytest.mark.long
def test_a_local_toolkit_and_clang_replace_the_downloads(hermetic, tmp_path):
    clang = write_compiler(tmp_path / "clang", 17)
    hermetic.assert_adds(
        ["--cuda-path", hermetic.toolkit, "--cuda-compiler", "nvcc", "--host-compiler", clang],
        f"LOCAL_CUDA_PATH={hermetic.toolkit}",
        f"CLANG_CUDA_COMPILER_PATH={clang}",
        "TF_NVCC_CLANG=1",
    )
