"""Unpacks packages of conda-forge without conda. It loads in any Bazel."""

load(":pins.bzl", "ZSTD")
load(":registry.bzl", "run", "unpack_from_registry")

# A failure of zstd cuts the stream short, which fails tar.
_UNTAR = 'mkdir -p "$1" && zstd/bin/zstd -dcq "$0" | tar -x --no-same-owner -C "$1"'

def _bazel_has_zstd():
    numbers = [int(part) for part in native.bazel_version.split(".")[:2] if part.isdigit()]
    return not numbers or numbers >= [5, 1]

def _extract_zstd(repository_ctx, archive, folder):
    if _bazel_has_zstd():
        repository_ctx.extract(archive, folder)
        return
    if not repository_ctx.path("zstd").exists:
        for pin in ZSTD:
            unpack_from_registry(repository_ctx, pin, "tar.bz2", "zstd")
    run(repository_ctx, ["sh", "-c", _UNTAR, archive, folder], "Could not unpack %s. Fix: install tar." % archive)

def unpack_conda(repository_ctx, pin, folder, with_info = False):
    """Adds a package's files to a folder. No install script runs, and no path in a file is rewritten.

    Args:
      repository_ctx: The context of a rule with `DOWNLOAD_ATTRS`.
      pin: A `conda_pin`.
      folder: Its place in the repository.
      with_info: Whether a .conda file's folder info/ is added too.
    """
    if not pin.file.endswith(".conda"):
        unpack_from_registry(repository_ctx, pin, "tar.bz2", folder)
        return
    unpack_from_registry(repository_ctx, pin, "zip", "package")
    for kind in ["pkg"] + (["info"] if with_info else []):
        _extract_zstd(repository_ctx, "package/%s-%s.tar.zst" % (kind, pin.file[:-len(".conda")]), folder)
    run(repository_ctx, ["rm", "-r", "package"], "Could not remove %s. Fix: run `bazel clean --expunge`." % pin.file)
