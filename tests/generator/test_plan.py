import pytest

from tflibs.oplist import catalog_versions
from tflibs.releases import load_releases
from tflibs.releases.platforms import cpu_copts, explicit_flags
from tflibs.releases.table import find_release
from tflibs.support.errors import InputError
from tflibs.support.versions import within

RELEASES = load_releases()


@pytest.mark.parametrize(
    ("name", "version"),
    [("2.1", "2.1.4"), ("2.10", "2.10.1"), ("1.8", "1.8.0"), ("v2.14.0", "2.14.0")],
)
def test_a_minor_means_its_newest_patch(name, version):
    assert find_release(name, RELEASES).version == version


@pytest.mark.parametrize(
    ("span", "inside", "outside"),
    [
        ("1.8..1.14", ["1.8.0", "1.9", "1.14.7"], ["1.7.1", "1.15.0", "2.10.0"]),
        ("2.1", ["2.1.0", "2.1.4"], ["2.10.0", "2.0.4"]),
        ("2.10..", ["2.10", "3.0.0"], ["2.9.3", "2"]),
        ("..7", ["7", "7.6.5"], ["8", "10.0"]),
    ],
)
def test_ranges_compare_numbers(span, inside, outside):
    assert [version for version in inside + outside if within(version, span)] == inside


def test_the_table_is_in_numeric_order_without_repeats():
    numbers = [release.numbers for release in RELEASES]
    assert numbers == sorted(set(numbers))


def test_exactly_the_lean_releases_have_an_op_catalog():
    assert [release.version for release in RELEASES if release.lean] == catalog_versions()


def test_arm_names_are_accepted_but_native_is_not_guessed():
    assert cpu_copts("armv8.2-a+dotprod", ()) == ("-march=armv8.2-a+dotprod",)
    with pytest.raises(InputError, match="only for x86-64"):
        explicit_flags({"__aarch64__"})
