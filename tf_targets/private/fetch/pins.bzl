"""What unpacks a .conda file for a Bazel before 5.1. It loads in any Bazel."""

load(":conda_pin.bzl", "conda_pin")

ZLIB = conda_pin("linux-64", "libzlib-1.2.13-h166bdaf_4.tar.bz2", "22f3663bcf294d349327e60e464a51cd59664a71b8ed70c28a9f512d10bc77dd")

ZSTD = [
    conda_pin("linux-64", "zstd-1.5.2-h6239696_4.tar.bz2", "c42d9ec413edd7e984b6cac676997105d0f106556a0f045961153b049b95b87c"),
    ZLIB,
]
