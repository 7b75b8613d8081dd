"""The Bazels of full builds take what `gen --remote-cache` writes, beside the disk cache."""

import pytest

from tests.generator.support import build_flags, plan_for, rc_flags, write_files
from tests.remote.support import Server
from tests.workspaces import Bazel
from tflibs.workspace.render import render_machine_rc

pytestmark = pytest.mark.long

FILES = {
    "WORKSPACE": "",
    "BUILD": 'genrule(name = "g", outs = ["out"], cmd = "echo $$RANDOM$$RANDOM >$@")',
}


@pytest.mark.parametrize("tf", ["1.14", "1.15", "2.2"])
def test_a_result_comes_back_from_nginx(tmp_path, tf):
    root, results = tmp_path / "workspace", []
    write_files(root, FILES)
    version = plan_for(f"--tf {tf}").release.bazel
    with Server("cache", tmp_path) as nginx, Bazel(version, root, tmp_path / "out") as bazel:
        without = build_flags(f"--tf {tf}")
        flags = [f for f in build_flags(f"--tf {tf} {' '.join(nginx.flags)}") if f not in without]
        plan = plan_for(f"--tf {tf} {' '.join(nginx.flags)}")
        for disk in ("first", "second"):
            own = rc_flags(render_machine_rc(tmp_path / disk, None, plan))
            bazel.run("clean")
            bazel.run("build", *flags, *own, ":g")
            (output,) = (root / "bazel-out").glob("*/*/out")
            results.append(output.read_text())
    assert results[0] == results[1]
