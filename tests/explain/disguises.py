"""What happens to a log on its way to us. Each takes text and gives bytes."""

import re
import textwrap

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def _each_line(change):
    def disguise(log):
        return "".join(f"{change(line)}\n" for line in _COLOUR.sub("", log).splitlines()).encode()

    return disguise


def _cut(line, width, prefix=""):
    return "\n".join(prefix + line[at : at + width] for at in range(0, len(line), width))


def _fill(line, width, **options):
    return textwrap.fill(line, width, break_on_hyphens=False, **options)


DISGUISES = {
    "crlf": lambda log: "\r\n".join(log.splitlines()).encode(),
    "utf-16": lambda log: log.encode("utf-16"),
    "utf-16 with no mark": lambda log: f"> go\n{log}".encode("utf-16-le"),
    "utf-8 with a mark": lambda log: log.encode("utf-8-sig"),
    "after legacy text": lambda log: "Übersetzung läuft\n".encode("cp1252") + log.encode(),
    "colours": _each_line(lambda x: re.sub(r"\w{5,}", "\x1b[01;31m\x1b[K\\g<0>\x1b[m\x1b[K", x)),
    "progress": _each_line(lambda x: f"[12 / 90] 41% of the way\r\x1b[1A\x1b[K{x}"),
    "actions": _each_line(lambda x: f"2025-03-01T10:00:00.1234567Z {x}"),
    "buildkit in jenkins": _each_line(lambda x: f"[2025-03-01T10:00:00.123Z] #14 81.25 {x}"),
    "compose": _each_line(lambda x: f"worker-1  | {x}"),
    "ctest": _each_line(lambda x: f"7: {x}"),
    "mpirun": _each_line(lambda x: f"[1,3]<stderr>:{x}"),
    "cut at 80": _each_line(lambda x: _cut(x, 80)),
    "cut at 120, with a prefix": _each_line(lambda x: _cut(x, 120, "#7 1.250 ")),
    "filled to 72": _each_line(lambda x: _fill(x, 72)),
    "filled and indented": _each_line(
        lambda x: _fill(x, 100, subsequent_indent="    ", break_long_words=False)
    ),
}
