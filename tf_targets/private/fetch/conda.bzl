"""Unpacks a package of conda-forge without conda. It loads in any Bazel."""

load(":registry.bzl", "file_url", "from_registry", "run")

def unpack_conda(repository_ctx, pin, folder, with_info = False):
    """Adds a package's files to a folder. No install script runs, and no path in a file is rewritten.

    Args:
      repository_ctx: The context of a rule with `DOWNLOAD_ATTRS`.
      pin: A `conda_pin`.
      folder: Its place in the repository.
      with_info: Whether a .conda file's folder info/ is added too.
    """
    if pin.file.endswith(".conda"):
        from_registry(repository_ctx, pin, "package/outer.zip")
        repository_ctx.extract("package/outer.zip", "package")
        for kind in ["pkg"] + (["info"] if with_info else []):
            repository_ctx.extract("package/%s-%s.tar.zst" % (kind, pin.file[:-len(".conda")]), folder)
    else:
        # The oldest Bazels unpack only what they download.
        from_registry(repository_ctx, pin, "package/files.tar.bz2")
        repository_ctx.download_and_extract(file_url(repository_ctx.path("package/files.tar.bz2")), folder, pin.sha256)
    run(repository_ctx, ["rm", "-r", "package"], "Could not remove %s. Fix: run `bazel clean --expunge`." % pin.file)
