from dataclasses import replace

import pytest

from tflibs.config import Choices, Kernels
from tflibs.errors import InputError
from tflibs.oplist import catalog_versions
from tflibs.plan import load_releases, select_release
from tflibs.plan.processors import cpu_copts, explicit_flags
from tflibs.plan.releases import Build, find_release

RELEASES = load_releases()


@pytest.mark.parametrize(
    ("name", "version"),
    [("2.1", "2.1.4"), ("2.10", "2.10.1"), ("1.8", "1.8.0"), ("v2.14.0", "2.14.0")],
)
def test_a_minor_means_its_newest_patch(name, version):
    assert find_release(name, RELEASES).version == version


def test_the_table_is_in_numeric_order_without_repeats():
    numbers = [release.numbers for release in RELEASES]
    assert numbers == sorted(set(numbers))


def test_exactly_the_lean_releases_have_an_op_catalog():
    lean = [r.version for r in RELEASES if any(build.kernels == "lean" for build in r.builds)]
    assert lean == catalog_versions()


def test_a_new_combination_is_only_data_and_the_nearest_is_offered():
    builds = (Build("upstream", "cuda", "full"), Build("upstream", "cpu", "full"))
    releases = [replace(r, builds=builds) if r.version == "1.14.0" else r for r in RELEASES]
    assert select_release(Choices(tf="1.14"), releases).version == "1.14.0"
    with pytest.raises(InputError, match=r"`--tf 1\.14\.0 --from upstream --cpu` without --model"):
        select_release(Choices("1.15", device="cpu", kernels=Kernels(portable=True)), releases)


def test_arm_names_are_accepted_but_native_is_not_guessed():
    assert cpu_copts("armv8.2-a+dotprod", ()) == ("-march=armv8.2-a+dotprod",)
    with pytest.raises(InputError, match="only for x86-64"):
        explicit_flags({"__aarch64__"})
