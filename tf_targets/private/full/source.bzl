"""The repository of a TensorFlow whose source is edited. It loads in any Bazel."""

load(":edits.bzl", "edits_for")

def _count(repository_ctx, text, path):
    """How often the file holds a text of one line."""
    return len(repository_ctx.execute(["grep", "--only-matching", "--fixed-strings", "--", text, path]).stdout.splitlines())

def _link_checkout(repository_ctx, root, files):
    """Links all of it, but for the folders that lead to `files`, which are made anew."""
    if not repository_ctx.path(root + "/tensorflow").exists:
        fail("%s is no checkout of TensorFlow. Fix: put one there, or run `tflibs gen --from PATH` with its place." % root)
    folders = {"/".join(file.split("/")[:depth] + [""]): None for file in files for depth in range(file.count("/") + 1)}
    for folder in folders:
        for entry in repository_ctx.path(root + "/" + folder).readdir():
            name = folder + entry.basename

            # Bazel writes a repository's own WORKSPACE, and would do so through the link.
            if name + "/" not in folders and name not in files and name != "WORKSPACE":
                repository_ctx.symlink(entry, name)

def _edited_source_impl(repository_ctx):
    attr = repository_ctx.attr
    if not attr.path:
        repository_ctx.download_and_extract(attr.urls, "", attr.sha256, "", attr.strip_prefix)
    root = attr.path or str(repository_ctx.path(""))
    edits = [edit for edit in edits_for(attr.version) if _count(repository_ctx, edit["sign"], root + "/" + edit["file"])]
    if attr.path:
        _link_checkout(repository_ctx, root, [edit["file"] for edit in edits] or ["WORKSPACE"])
    for edit in edits:
        original = root + "/" + edit["file"]
        if _count(repository_ctx, edit["old"], original) != 1:
            fail("%s does not hold %r exactly once, so it cannot be edited for this system. Fix: make it as in TensorFlow %s, or remove %r from it." %
                 (edit["file"], edit["old"], attr.version, edit["sign"]))
        repository_ctx.template("edited", repository_ctx.path(original), {edit["old"]: edit["new"]}, False)
        if repository_ctx.execute(["mv", "edited", edit["file"]]).return_code:
            fail("Could not replace %s. Fix: free some space on Bazel's disk." % edit["file"])

_ATTRS = {
    "path": attr.string(),
    "sha256": attr.string(),
    "strip_prefix": attr.string(),
    "urls": attr.string_list(),
    "version": attr.string(mandatory = True),
}

_archive = repository_rule(implementation = _edited_source_impl, attrs = _ATTRS)

_checkout = repository_rule(implementation = _edited_source_impl, attrs = _ATTRS, local = True)

def edited_source(name, version, path = "", urls = [], sha256 = "", strip_prefix = ""):
    """Declares TensorFlow, with the edits that its release needs on a current Linux.

    Args:
      name: "org_tensorflow".
      version: The release, such as "1.14.0".
      path: The absolute path of a checkout. It is read in place, and never written.
      urls: Otherwise, the addresses of an archive.
      sha256: The archive's hash.
      strip_prefix: The archive's top folder.
    """
    declare = _checkout if path else _archive
    declare(name = name, version = version, path = path, urls = urls, sha256 = sha256, strip_prefix = strip_prefix)
