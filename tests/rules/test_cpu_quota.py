"""The threads of a lean build keep within a control group's quota."""

from pathlib import Path

import pytest

from tests.workspaces import run

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("quota") / "program"
    run("c++", f"-I{HERE.parents[1]}", HERE / "cpu_quota_test.cc", "-o", path)
    return path


@pytest.mark.parametrize(
    ("groups", "files", "cpus"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "9900000 100000"}, 64),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "1000 100000"}, 1),
        # In a container, the group that is named may be mounted as the root.
        ("3:cpu,cpuacct:/docker/x", {"cpu/cpu.cfs_quota_us": 400, "cpu/cpu.cfs_period_us": 100}, 4),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100}, 64),
        ("3:cpuset:/", {"cpu/cpu.cfs_quota_us": 400, "cpu/cpu.cfs_period_us": 100}, 64),
        ("", {}, 64),
    ],
)
def test_the_lowest_quota_holds(program, tmp_path, groups, files, cpus):
    for name, text in {"groups": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert int(run(program, tmp_path / "groups", tmp_path)) == cpus
