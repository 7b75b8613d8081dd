"""`tflibs cache`, on folders laid out as Bazel does. tests/remote runs it beside a real build."""

import hashlib
import json
import os
import random
import time
import uuid

import pytest

from tests.generator.support import snapshot
from tflibs.bazel import cache
from tflibs.cli import main
from tflibs.host.bazelrc import RcFlags
from tflibs.support.byte_counts import format_bytes, parse_bytes
from tflibs.support.files import locked

HOUR = 3600


@pytest.fixture
def disk(tmp_path, monkeypatch):
    monkeypatch.setenv("TFLIBS_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "disk"


@pytest.fixture
def outcome(capsys):
    def run(*arguments):
        assert main(["cache", "--json", *map(str, arguments)]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def put(path, size, written=0, read=None):
    """Times are hours ago."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"x" * size)
    now = time.time()
    os.utime(path, (now - HOUR * (written if read is None else read), now - HOUR * written))
    return path


def entry(disk, key, layout="cas/{0:.2}/{0}"):
    return disk / layout.format(hashlib.sha256(str(key).encode()).hexdigest())


def test_it_shows_the_cache_that_gen_sets_up_and_changes_nothing(disk, tmp_path, capsys):
    assert main(["gen", "--tf", "2.14", "--cpu", "--out", str(tmp_path / "workspace")]) == 0
    assert f"--disk_cache={disk}" in (tmp_path / "workspace/tf_targets/machine.bazelrc").read_text()
    path = put(entry(disk, 1), 1536, written=50)
    before = path.stat().st_atime_ns
    capsys.readouterr()
    assert main(["cache"]) == 0
    assert capsys.readouterr().out == f"{disk} holds 1.5 KiB in 1 file.\n"
    assert path.stat().st_atime_ns == before


@pytest.mark.parametrize("flags", [[], ["--clear"], ["--max-size", "1G"]])
def test_a_cache_that_does_not_exist_yet_is_empty(disk, outcome, flags):
    nothing = {"files": 0, "bytes": 0}
    none = {"workspaces": 0, "bytes": 0}
    builds = {"folder": str(disk.with_name("builds")), **none, "removed": none}
    assert outcome(*flags) == {"folder": str(disk), **nothing, "removed": nothing, "builds": builds}
    assert not list(disk.parent.iterdir())


def test_an_old_entry_that_was_read_lately_stays(disk, outcome):
    in_use = put(entry(disk, 1), 1024, written=900, read=1)
    renewed = put(entry(disk, 2), 1024, written=2, read=900)
    unused = put(entry(disk, 3), 1024, written=30)
    result = outcome("--max-size", "2K")
    assert (result["bytes"], result["removed"]) == (2048, {"files": 1, "bytes": 1024})
    assert [path.exists() for path in (in_use, renewed, unused)] == [True, True, False]


@pytest.mark.parametrize("seed", range(10))
def test_the_longest_run_of_recent_entries_that_fits_stays(disk, outcome, seed):
    chance = random.Random(seed)
    layouts = ["ac/{0:.2}/{0}", "cas/{0:.2}/{0}", "cas/{0}", "ac_{0}", "cas_{0}", "{0}"]
    sizes = [chance.randrange(1, 500) for _ in range(30)]
    paths = [put(entry(disk, n, chance.choice(layouts)), size, n) for n, size in enumerate(sizes)]
    limit = chance.randrange(sum(sizes))
    fitting = max(count for count in range(31) if sum(sizes[:count]) <= limit)
    assert outcome("--max-size", f"{limit}B")["bytes"] == sum(sizes[:fitting])
    assert [path for path in paths if path.exists()] == paths[:fitting]


def test_clearing_spares_folders_other_files_and_what_a_build_is_writing(disk, tmp_path, outcome):
    going = [
        put(entry(disk, 1), 0),
        put(entry(disk, 2), 10, written=-5),
        put(disk / str(uuid.uuid4()), 10, written=2),
        put(disk / "tmp" / str(uuid.uuid4()), 10, written=2),
    ]
    staying = [
        put(disk / str(uuid.uuid4()), 7),
        put(disk / "cas/notes.txt", 10, written=99),
        put(entry(disk, 3, "mine/{0}"), 10, written=99),
        put(entry(tmp_path, 4, "outside/{0}"), 10, written=99),
    ]
    (disk / "cas/00").symlink_to(tmp_path / "outside")
    result = outcome("--clear")
    assert (result["bytes"], result["removed"]) == (7, {"files": 4, "bytes": 30})
    assert all(path.exists() for path in staying)
    assert all(path.parent.exists() and not path.exists() for path in going)


def test_entries_may_go_or_be_used_after_the_listing(disk, outcome, monkeypatch):
    gone, used, other = (put(entry(disk, n), 100, written=9 - n) for n in range(3))
    listing = cache.cached_files(disk)
    gone.unlink()
    os.utime(used)
    monkeypatch.setattr("tflibs.commands.cache.cached_files", lambda _: listing)
    assert outcome("--max-size", "100B")["bytes"] == 100
    assert (used.exists(), other.exists()) == (True, False)


def workspace(disk, digit, used):
    """What a `tflibs build` leaves: 100 bytes of its own, and 900 of Bazel's read-only outputs."""
    folder = disk.with_name("builds") / (digit * 12)
    put(folder / "root/tflibs.yaml", 100)
    outputs = RcFlags(folder / "root").default_output_base
    put(outputs / "execroot/sdk/library", 900).parent.chmod(0o555)
    os.utime(folder, (0, time.time() - HOUR * used))
    return folder, outputs


def test_workspaces_count_and_go_in_the_order_of_their_use(disk, outcome, capsys):
    old, new = workspace(disk, "a", used=9), workspace(disk, "b", used=1)
    files = [put(entry(disk, n), 10, written=n) for n in (5, 20)]
    assert main(["cache"]) == 0
    assert "builds holds 2.0 KiB in 2 workspaces" in capsys.readouterr().out
    builds = outcome("--max-size", "1010B")["builds"]
    assert (builds["bytes"], builds["removed"]) == (1000, {"workspaces": 1, "bytes": 1000})
    assert [path for path in (*old, *new, *files) if path.exists()] == [*new, files[0]]


def test_clearing_spares_a_running_build_and_what_links_lead_to(disk, tmp_path, outcome):
    running, idle = workspace(disk, "a", used=9), workspace(disk, "b", used=1)
    mine = put(tmp_path / "checkout/mine.cc", 5000).parent
    (idle[1] / "external").symlink_to(mine)
    before = (mine.stat().st_mode, snapshot(mine))
    assert outcome("--dir", put(entry(disk, 1), 1).parents[2], "--clear")["builds"] is None
    with locked(running[0]):
        assert outcome("--clear")["builds"]["removed"] == {"workspaces": 1, "bytes": 1000}
    assert [path for path in (*running, *idle) if path.exists()] == [*running]
    assert (mine.stat().st_mode, snapshot(mine)) == before


def test_another_folder(disk, tmp_path, outcome):
    ours, theirs = put(entry(disk, 1), 5), put(entry(tmp_path / "my cache", 1), 9)
    assert outcome("--dir", tmp_path / "my cache", "--clear")["removed"]["bytes"] == 9
    assert (ours.exists(), theirs.exists()) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *(
            (["--max-size", size], "--max-size cannot be")
            for size in ("10", "", "-1G", "1,5G", "ten", "1e9", "10 gigs", "9" * 5000 + "G")
        ),
        (["--max-size", "1G", "--clear"], "not allowed with"),
        (["--clear", "--dir", ""], "is empty"),
        (["--clear", "--dir", "absent"], "cannot read absent"),
        (["--clear", "--dir", "blobs"], "no disk cache"),
    ],
)
def test_bad_input_removes_nothing(disk, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    put(entry(disk, 1), 50)
    put(entry(tmp_path, 1, "blobs/{0}"), 50)
    before = snapshot(tmp_path)
    assert main(["cache", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("text", "count"),
    {
        "0": 0,
        "10G": 10 << 30,
        "10g": 10 << 30,
        "10 GiB": 10 << 30,
        "10GB": 10**10,
        "1.5T": 3 << 39,
        "500mb": 5 * 10**8,
        "12B": 12,
    }.items(),
)
def test_sizes(text, count):
    assert parse_bytes("--max-size", text) == count


def test_a_printed_size_reads_back_to_within_its_rounding():
    assert [format_bytes(n) for n in (1023, 1024, (1 << 20) - 1)] == [
        "1023 B",
        "1.0 KiB",
        "1.0 MiB",
    ]
    chance = random.Random(0)
    for count in (chance.randrange(1 << chance.randrange(1, 52)) for _ in range(300)):
        assert parse_bytes("", format_bytes(count)) == pytest.approx(count, rel=0.05)
