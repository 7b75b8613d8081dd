"""A route has one default origin and release, for `gen` and `build` alike."""

import pytest
import yaml

from tests.generator.support import write_files
from tflibs.config import Choices, Kernels
from tflibs.routes import make_plan
from tflibs.sdk.build import choices_for

pytestmark = pytest.mark.usefixtures("rules")


def stored(workspace):
    return yaml.load((workspace / "tflibs.yaml").read_text(), yaml.BaseLoader)


@pytest.fixture
def ops(tmp_path):
    write_files(tmp_path, {"ops.txt": "Relu T=float\n"})
    return str(tmp_path / "ops.txt")


@pytest.mark.parametrize("release", [(), ("--tf", "2.14")])
@pytest.mark.parametrize("device", ["--cpu", "--cuda"])
def test_chosen_kernels_take_the_proven_source(gen, workspace, ops, release, device):
    result = gen("--ops", ops, device, *release)
    assert "TensorFlow 2.14.1 from debian" in result.out and "proven" not in result.err
    assert stored(workspace)["tf"].startswith("2.14")
    assert "up to date" in gen().out


def test_a_wheel_is_the_newest(gen, workspace):
    assert "TensorFlow 2.22.1 from wheel" in gen("--from", "wheel", "--cpu").out
    assert stored(workspace)["tf"] == "2.22.1"


def test_the_source_follows_the_route_until_the_user_names_one(gen):
    assert "from upstream" in gen("--tf", "2.14", "--cpu").out
    assert "from debian" in gen("--lean").out
    assert "from upstream" in gen("--full").out
    gen("--from", "upstream")
    assert "from upstream" in gen("--lean").out
    assert "from debian" in gen("--unset", "from").out


@pytest.mark.parametrize(("version", "origin"), [(1, "upstream"), (2, "debian")])
def test_a_file_without_a_source_keeps_the_meaning_of_its_format(gen, workspace, version, origin):
    text = f"format: {version}\ntf: 2.14\ndevice: cpu\nlean: true\n"
    write_files(workspace, {"tflibs.yaml": text})
    assert f"from {origin}" in gen().out
    assert (workspace / "tflibs.yaml").read_text() == text
    gen("--copt", "-g")
    assert f"from {origin}" in gen().out


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, ("2.14.1", "debian", "lean")),
        ({"origin": "upstream"}, ("2.14.1", "upstream", "lean")),
        ({"kernels": Kernels()}, ("2.14.1", "upstream", "full")),
        ({"origin": "wheel"}, ("2.22.1", "wheel", "prebuilt")),
        ({"origin": "wheel", "tf": "2.15"}, ("2.15.1", "wheel", "prebuilt")),
    ],
)
def test_build_takes_the_same(given, expected):
    plan = make_plan(Choices(**choices_for(given, ["model"])))
    assert (plan.release.version, plan.build.origin, plan.build.kernels) == expected
    assert plan.build.device == "cpu"
