"""The sources of examples/custom_op, linked into the real lean build."""

import pytest

from tests.real.support import custom_op_in, link, needed_libraries
from tests.wheel.support import SHRUNK
from tests.workspaces import run

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def outputs(built):
    with custom_op_in(built) as outputs:
        yield outputs


def test_the_op_runs_in_a_cc_binary(outputs):
    assert run(outputs / "run_linked") == SHRUNK


def test_the_op_runs_from_one_archive_without_whole_archive(built, outputs, tmp_path):
    source = built.root / "custom_op/run_op.c"
    program = link(built, tmp_path / "run_op", source, archive=outputs / "libproduct.a")
    assert run(program) == SHRUNK
    assert not any("tensorflow" in name for name in needed_libraries(program))
