"""Seeded properties: whatever is quoted is read back as the same text."""

import random
import shlex

import starlark_go

from tflibs.workspace.render.quoting import rc_word, starlark_value

PIECES = [*" \t'\"\\#$%{}()[],=`\x01\x7fé\u2028😀a1", '"""', "{{", "\\n", "\\\\"]


def texts(seed, pieces):
    rng = random.Random(seed)
    return ["".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in range(500)]


def test_starlark():
    starlark = starlark_go.Starlark()
    samples = texts(1, [*PIECES, "\r", "\n"])
    for value in [*samples, samples, samples[:1], [], True]:
        assert starlark.eval(starlark_value(value)) == value


def test_rc_words():
    # Where only quotes and backslashes are escaped, Bazel splits words as a shell does.
    for text in texts(2, PIECES):
        assert shlex.split(f"build {rc_word(text)}", comments=True) == ["build", text]
