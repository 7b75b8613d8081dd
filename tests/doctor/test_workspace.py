"""`tflibs doctor` in a workspace, on a machine that the tests make up."""

import random
import re
import shlex
import shutil
import zipfile
from types import SimpleNamespace

import pytest

from tests.binary.support import ask, kinds
from tests.generator.support import snapshot, write_files
from tflibs import cli
from tflibs.host.bazelrc import RcFlags
from tflibs.releases import load_releases

LEAN = "tf: 2.14.1\nfrom: debian\ndevice: cpu\nlean: true"
LEAN_CUDA = "tf: 2.14.1\nfrom: debian\nmodels: [model]"
FULL = "tf: 2.15.1\ndevice: cpu"
OLD = "tf: 1.14.0\ndevice: cpu"
WHEEL = "tf: 2.15.1\nfrom: wheel"
RESOURCES = "build-resources-exhausted"
GIB = 1 << 30


def gcc(major):
    return f'case $1 in -dM) echo "#define __GNUC__ {major}";; *) echo {major};; esac'


@pytest.fixture
def machine(tmp_path, monkeypatch, install):
    """A fit machine, whose figures a test may change."""
    state = SimpleNamespace(memory=32 * GIB, limit=None, cpus=4, free=500 * GIB)
    capacity = "tflibs.diagnose.doctor.capacity"
    monkeypatch.setattr(f"{capacity}.total_memory", lambda: state.memory)
    monkeypatch.setattr(f"{capacity}.memory_limit", lambda: state.limit)
    monkeypatch.setattr(f"{capacity}.cpu_count", lambda: state.cpus)
    monkeypatch.setattr("shutil.disk_usage", lambda _: state)
    monkeypatch.setattr("tflibs.diagnose.doctor.sources._knows_debian", lambda: True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    for name in ("TFLIBS_CACHE_DIR", "TFLIBS_DISTDIR", "TFLIBS_DEBIAN_MIRROR", "PYTHON_BIN_PATH"):
        monkeypatch.delenv(name, raising=False)
    install("gcc", gcc(12))
    for name in ("ar", "ld", "python3"):
        install(name, "")
    install("python", "echo 3.7 1.18.5")
    return state


@pytest.fixture
def doctor(tmp_path, monkeypatch, capsys, machine):
    root = tmp_path / "product"
    root.mkdir()
    monkeypatch.chdir(root)

    def run(choices, files=None):
        write_files(root, {"tflibs.yaml": f"format: 1\n{choices}\n", **(files or {})})
        answer = ask(capsys, "doctor")
        assert answer.code == bool(answer.findings), answer.err
        assert all(finding["fix"] for finding in answer.findings)
        return answer

    return run


@pytest.fixture
def cuda(tmp_path):
    """The choices for a CUDA build, with a toolkit and a cuDNN that fit."""
    version = "#define CUDNN_MAJOR 8\n#define CUDNN_MINOR 9\n"
    files = {"include/cuda.h": "#define CUDA_VERSION 12020\n", "include/cudnn_version.h": version}
    write_files(root := tmp_path / "cuda", {**files, "bin/nvcc": ""})
    return f"tf: 2.15.1\ncuda_path: {root}\ncudnn_path: {root}\ncompute: [7.0, 8.0]"


@pytest.mark.parametrize("choices", [LEAN, LEAN_CUDA, FULL, OLD, WHEEL])
def test_a_fit_machine(doctor, choices):
    assert doctor(choices).findings == []


def test_every_release_is_checked(doctor):
    for release in load_releases()[::6]:
        assert "Memory:" in doctor(f"tf: {release.version}").err


def test_the_real_toolchain_passes_and_nothing_is_written(capsys, tmp_path):
    write_files(tmp_path, {"tflibs.yaml": f"format: 1\n{LEAN}\n", "src/main.c": ""})
    before = snapshot(tmp_path)
    cli.main(["doctor", "--out", str(tmp_path / "src")])
    out = capsys.readouterr().out
    assert "links a C++ program" in out
    assert "toolchain-" not in out
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "script", "choices", "kind", "words"),
    [
        ("bazel", "echo bazel 7.4.1", OLD, "bazel-version", "needs 0.24.1 to 0.25.2"),
        ("bazel", "echo bazel 5.4.0", LEAN, "bazel-version", "is Bazel 5.4.0"),
        ("bazel", "echo broken >&2; exit 3", LEAN, "bazel-version", "broken"),
        ("gcc", gcc(6), LEAN, "toolchain-too-old", "C++17"),
        ("gcc", "exit 1", LEAN, "toolchain-missing", "cannot compile"),
        ("gcc", '[ "$1" = -dM ]', LEAN, "toolchain-missing", "cannot link"),
        ("gcc", None, LEAN, "toolchain-missing", "no gcc"),
        ("ar", None, LEAN, "toolchain-missing", "no ar"),
        ("python", None, OLD, "python-setup", "no python"),
        ("python3", "exit 1", LEAN, "dependency-download", "no pip"),
    ],
)
def test_a_program_that_is_wrong_or_missing(doctor, install, name, script, choices, kind, words):
    program = install(name, script)
    if script is None:
        program.unlink()
    (finding,) = doctor(choices).findings
    assert finding["kind"] == kind
    assert words in finding["cause"]


def test_python_without_numpy(doctor, install):
    install("python3", "exit 1")
    python = install("python", "exit 1")
    (finding,) = doctor("tf: 2.10.1\ndevice: cpu").findings[-1:]
    assert f"{python} -m pip install numpy setuptools" in finding["fix"]
    assert "--toolchain pinned" in finding["fix"]
    assert doctor(FULL).findings == []


def test_bazel_is_not_run_where_its_file_tells(doctor, install):
    with zipfile.ZipFile(install("bazel", "exit 1"), "a") as zipped:
        zipped.writestr("build-label.txt", "0.24.1")
    assert "0.24.1, at" in doctor(OLD).err
    install("bazel", "exit 1 # bazelbuild/bazelisk/core")
    assert "is Bazelisk" in doctor(OLD).err
    assert kinds(doctor(OLD, {".bazelversion": "7.0.0\n"})) == ["bazel-version"]


@pytest.mark.parametrize(("name", "words"), [("a b", "a space"), ("bücher", "outside ASCII")])
def test_a_path_in_which_bazel_cannot_run(capsys, machine, install, tmp_path, name, words):
    install("bazel", "exit 1 # bazelbuild/bazelisk/core")
    root = tmp_path / name
    write_files(root, {"tflibs.yaml": f"format: 1\n{LEAN}\n", ".bazelversion": "6.5.0\n"})
    (finding,) = ask(capsys, "doctor", "--out", root).findings
    assert finding["kind"] == "unsupported-path"
    assert words in finding["cause"]
    write_files(root, {".bazelversion": "8.1.0\n"})
    assert ask(capsys, "doctor", "--out", root).findings == []


def test_a_bzlmod_repository_whose_bazel_has_that_off(doctor, install):
    install("bazel", "exit 1 # bazelbuild/bazelisk/core")
    files = {"MODULE.bazel": 'module(name = "product")\n', ".bazelversion": "6.5.0\n"}
    (finding,) = doctor(LEAN, files).findings
    assert finding["kind"] == "bazel-version"
    assert "uses Bzlmod, and Bazel 6.5.0 runs here with that off" in finding["cause"]
    assert "`common --enable_bzlmod`" in finding["fix"]
    assert doctor(LEAN, {".bazelrc": "common --enable_bzlmod\n"}).findings == []


def test_the_toolkit_and_cudnn(doctor, cuda, tmp_path, install):
    assert doctor(cuda).findings == []
    write_files(
        tmp_path, {"cuda/include/cudnn_version.h": "#define CUDNN_MAJOR 7\n#define CUDNN_MINOR 6"}
    )
    (tmp_path / "cuda/bin/nvcc").unlink()
    install("gcc", gcc(13))
    compiler, nvcc, cudnn = doctor(cuda).findings
    assert compiler["kind"] == "toolchain-too-new"
    assert "no bin/nvcc" in nvcc["cause"]
    assert cudnn["evidence"][0].endswith("is cuDNN 7.6")
    shutil.rmtree(tmp_path / "cuda")
    assert "has no CUDA 12.2" in doctor(cuda).findings[0]["cause"]


def test_a_lean_build_downloads_cudnn_beside_any_toolkit(doctor, cuda, tmp_path):
    (tmp_path / "cuda/include/cudnn_version.h").unlink()
    own = doctor(f"{LEAN_CUDA}\ncuda_path: {tmp_path}/cuda")
    assert own.findings == []
    counts = [re.search(r"0 of (\d+)", x.err)[1] for x in (doctor(LEAN), own, doctor(LEAN_CUDA))]
    assert int(counts[0]) + 1 == int(counts[1]) < int(counts[2])
    assert kinds(doctor(f"{LEAN_CUDA}\ncudnn_path: {tmp_path}/cuda")) == ["cuda-setup"]


def test_what_the_build_downloads_is_not_looked_for(doctor, install):
    install("gcc", "").unlink()
    assert doctor("tf: 2.21").findings == []


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("NVIDIA A10, 525.105.17, 8.6", []),
        ("NVIDIA A10, 470.82.01, 8.6", ["cuda-runtime-mismatch"]),
        ("NVIDIA H100, 535.54.03, 9.0", []),
        # Only the PTX runs there, which this driver is too old to compile.
        ("NVIDIA H100, 525.105.17, 9.0", ["cuda-runtime-mismatch"]),
        ("Tesla P100, 535.54.03, 6.0", ["cuda-compute-capability"]),
        ("Tesla P100-PCIE-16GB, 535.54.03", ["cuda-compute-capability"]),
        ("Unheard Of, 535.54.03, [N/A]", []),
    ],
)
def test_the_driver_and_the_gpu(doctor, cuda, install, row, expected):
    install("nvidia-smi", f"echo '{row}'")
    assert kinds(doctor(cuda)) == expected


def test_memory_for_each_job(doctor, machine):
    machine.cpus, machine.limit = 32, 8 * GIB
    (finding,) = doctor(FULL).findings
    assert "container has 8.0 GiB of memory for 32 jobs" in finding["cause"]
    assert finding["fix"] == "add `build --jobs=4` to .bazelrc"
    files = {".bazelrc": "try-import %workspace%/user.rc\n", "user.rc": "build --jobs 4\n"}
    assert doctor(FULL, files).findings == []


def test_a_lean_build_needs_bazel_to_know_the_limit(doctor, machine):
    machine.cpus, machine.limit = 32, 4 * GIB
    assert kinds(doctor(LEAN)) == [RESOURCES]
    assert doctor(LEAN, {".bazelrc": "build --local_ram_resources=2744\n"}).findings == []
    machine.limit = 2 * GIB
    assert "needs 3" in doctor(LEAN).findings[0]["cause"]


def test_the_disk(doctor, machine, tmp_path):
    machine.free = 10 * GIB
    assert doctor(LEAN).findings == []
    (finding,) = doctor(FULL, {".bazelrc": f"startup --output_user_root={tmp_path}/out"}).findings
    assert finding["cause"].startswith(f"{tmp_path}/out has 10 GiB free")


def test_cached_sources(doctor, monkeypatch):
    choices = f"{FULL}\nsha256: {'ab' * 32}"
    assert "Sources:   0 of" in doctor(choices).err
    entry = f"repos/content_addressable/sha256/{'ab' * 32}/file"
    files = {".bazelrc": "common --repository_cache=repos", entry: ""}
    assert "Sources:   1 of" in doctor(choices, files).err
    monkeypatch.setattr("tflibs.diagnose.doctor.sources._knows_debian", lambda: False)
    (finding,) = doctor(LEAN).findings
    assert "tensorflow_2.14.1+dfsg.orig.tar.xz" in finding["evidence"]


def test_the_wheel_that_the_plan_downloads(doctor):
    assert "downloads tensorflow-2.15.1-" in doctor(WHEEL).err
    assert "downloads tensorflow_cpu-2.15.1-" in doctor(f"{WHEEL}\ndevice: cpu").err


def test_a_container_needs_only_docker(doctor, install):
    assert kinds(doctor("tf: 1.14\ndocker: true")) == ["toolchain-missing"]
    install("docker", "")
    assert doctor("tf: 1.14\ndocker: true").findings == []


def test_another_system(doctor):
    assert kinds(doctor(f"{FULL}\nos: windows")) == ["wrong-system"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [([], "no workspace"), (["--out", "gone"], "not a folder"), (["--model", "m"], "a library")],
)
def test_bad_input(capsys, tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    code, _, err = ask(capsys, "doctor", *flags)
    assert code == 2
    assert words in err


def test_a_flag_is_read_among_any_other_lines(tmp_path, machine):
    rng = random.Random(5)
    pieces = [
        "build ",
        "import ",
        "%workspace%/.bazelrc",
        "'",
        '"',
        "#",
        "\r\n",
        "\0",
        "é",
        "=",
        " ",
    ]
    for _ in range(200):
        noise = "".join(rng.choices(pieces, k=20))
        value = "".join(rng.choices("a '\"#=$é", k=6))
        line = f"build {shlex.quote(f'--repo_env=X={value}')} # comment"
        (tmp_path / ".bazelrc").write_text(f"{noise}\n{line}\nbuild:other --repo_env=X=no\n")
        assert RcFlags(tmp_path).variable("X") == value
