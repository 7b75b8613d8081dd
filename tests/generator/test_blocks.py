import codecs
import random

import pytest

from tflibs.support.errors import InputError
from tflibs.workspace.blocks import first_block_notes, merge_block, remove_block

PIECES = [b"\n", b"\r\n", b"\r", b"x = 1", b"# note", b" ", b"\t", b"\xe9", b"\x0c", b"tflibs"]


def users_text(rng):
    return b"".join(rng.choices(PIECES, k=rng.randint(0, 10)))


@pytest.mark.parametrize("at_top", [False, True])
def test_a_first_block_keeps_every_byte_and_is_stable(at_top):
    rng = random.Random(1)
    for _ in range(1000):
        mark, text = rng.choice([b"", codecs.BOM_UTF8]), users_text(rng)
        merged = merge_block("f", mark + text, "one\n", at_top=at_top)
        if at_top:
            assert merged.startswith(mark + b"# BEGIN tflibs")
            assert merged.endswith(text)
        else:
            assert merged.startswith(mark + text)
        assert b"one" in merged.splitlines()
        assert merge_block("f", merged, "one\n", at_top=at_top) == merged
        notes = first_block_notes(mark + text, at_top=at_top)
        assert remove_block("f", merged, notes) == mark + text


def test_only_the_inside_of_a_block_is_replaced():
    rng = random.Random(2)
    for _ in range(1000):
        newline = rng.choice([b"\n", b"\r\n"])
        before = users_text(rng) + b"\n# BEGIN tflibs" + newline
        after = b"# END tflibs" + rng.choice([b"", newline + users_text(rng)])
        merged = merge_block("f", before + b"old" + users_text(rng) + b"\n" + after, "a\nb\n")
        assert merged == before + b"a" + newline + b"b" + newline + after


@pytest.mark.parametrize(
    "comment",
    [
        b"# Begin tflibs overrides\n",
        b"# end tflibs\n",
        b"build -j 2  # BEGIN tflibs is above\n",
        b"# Keep this after the line `# END tflibs`.\n",
        b"# BEGIN tflibs-extras\n# END tflibs-extras\n",
    ],
)
def test_a_comment_may_speak_of_the_markers(comment):
    block = b"# BEGIN tflibs\nnew\n# END tflibs\n"
    assert merge_block("f", comment, "new\n") == comment + b"\n" + block
    old = comment + block.replace(b"new", b"old") + comment
    assert merge_block("f", old, "new\n") == comment + block + comment


@pytest.mark.parametrize(
    "text",
    [
        b"# BEGIN tflibs\nmine\n",
        b"mine\n# END tflibs\n",
        b"# END tflibs\n# BEGIN tflibs\n",
        b"# BEGIN tflibs\n# END tflibs\n" * 2,
        b"# BEGIN tflibs\n# BEGIN tflibs\n# END tflibs\n",
        b"# BEGIN tflibs\n# END tflib\n",
        b"# BEGIN tflibs\n# END tflibs mine()\n",
        b"#begin tflibs\n#end tflibs\n",
        b'load("//tf_targets:x.bzl", "x")\n',
    ],
)
def test_damaged_markers(text):
    with pytest.raises(InputError, match=r"f:\d: the markers of the tflibs block are damaged"):
        merge_block("f", text, 'load("//tf_targets:x.bzl", "x")\n')
