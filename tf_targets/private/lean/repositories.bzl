"""Declares the repositories of a lean build."""

load("//tf_targets/private/cuda:toolkit.bzl", "cuda_toolkit")
load("//tf_targets/private/fetch:pinned_source.bzl", "pinned_source")
load("//tf_targets/private/lean/v2_14_1:sources.bzl", "SOURCES")

def _ours(path):
    return Label(path if path.startswith("//") else "//tf_targets/private/lean/v2_14_1:" + path)

# buildifier: disable=unnamed-macro
def lean_repositories(version, origin, path = "", urls = [], sha256 = "", strip_prefix = ""):
    """Declares `tflibs_lean` and its dependencies, which come from Debian and PyPI for any origin.

    Args:
      version: The TensorFlow release.
      origin: Where its source comes from: "debian", "upstream", "url" or "path".
      path: For "path", a checkout or an archive, from the workspace's root.
      urls: For "upstream" and "url", the addresses of the archive.
      sha256: The hash of that archive.
      strip_prefix: The archive's top folder, if it is not tensorflow-VERSION.
    """
    if version != "2.14.1":
        fail('TensorFlow %r has no lean build. Fix: use version = "2.14.1".' % version)
    if not {"debian": True, "path": path, "upstream": urls and sha256, "url": urls and sha256}.get(origin):
        fail('origin = %r is unknown or lacks its arguments. Fix: use "debian", "path" with `path`, or "upstream" with `urls` and `sha256`.' % origin)
    cuda_toolkit(name = "tflibs_cuda")
    sources = dict(SOURCES)
    if origin != "debian":
        strip_prefix = strip_prefix or sources["lean"]["strip_prefix"]
        sources["lean"] = dict(sources["lean"], path = path, urls = urls, sha256 = sha256, strip_prefix = strip_prefix)
    for key, source in sources.items():
        added = {_ours(ours): theirs for ours, theirs in source.get("add", {}).items()}
        pinned_source(
            name = "tflibs_" + key,
            build_file = _ours("overlays/%s.BUILD" % key),
            **dict(source, add = added)
        )
