"""A repository made of a pinned source and a BUILD file of ours.

The source is a file in a package registry, an archive at an address or a path, or a checkout.
"""

_ADVICE = {
    "debian": "set TFLIBS_DEBIAN_MIRROR to the address of a Debian mirror (the folder that holds pool/)",
    "pip": "make `python3 -m pip download` work on this machine",
}

def _run(repository_ctx, command, failure):
    result = repository_ctx.execute(command, timeout = 3600)
    if result.return_code:
        fail("%s\n`%s` exited with %d:\n%s" % (
            failure,
            " ".join([str(word) for word in command]),
            result.return_code,
            result.stdout + result.stderr,
        ))

def _file_url(path):
    return "file://" + str(path).replace("%", "%25").replace(" ", "%20").replace("#", "%23").replace("?", "%3F")

def _from_registry(repository_ctx, output):
    """Puts the file at `output`: from Bazel's cache, TFLIBS_DISTDIR or the registry."""
    attr = repository_ctx.attr
    if repository_ctx.download([], output, sha256 = attr.sha256, allow_fail = True).success:
        return
    distdir = repository_ctx.os.environ.get("TFLIBS_DISTDIR")
    found = repository_ctx.path(distdir + "/" + attr.file) if distdir else None
    if not found or not found.exists:
        repository_ctx.report_progress("Downloading " + attr.file)
        _run(
            repository_ctx,
            ["sh", repository_ctx.path(attr._download), attr.registry, attr.file, attr.sha256] + attr.locator,
            "Could not download %s (sha256 %s). Fix: %s, or put the file into a folder and name that in TFLIBS_DISTDIR." %
            (attr.file, attr.sha256, _ADVICE[attr.registry]),
        )
        found = repository_ctx.path(attr.file)

    # This checks the hash, and stores the file in Bazel's repository cache.
    repository_ctx.download(_file_url(found), output, sha256 = attr.sha256)
    repository_ctx.delete(attr.file)

def _unpack(repository_ctx):
    attr = repository_ctx.attr
    local = None
    if attr.path:
        local = repository_ctx.path(attr.path if attr.path.startswith("/") else "%s/%s" % (repository_ctx.workspace_root, attr.path))
        if not local.exists:
            fail("%s does not exist. Fix: put the source there, or run `tflibs gen --from PATH` with its place." % local)

    # A checkout is copied, since some of its files are edited.
    if local and local.get_child(attr.checkout_folders[0]).exists:
        folders = [local.get_child(name) for name in attr.checkout_folders]
        _run(repository_ctx, ["cp", "-R", "-H"] + folders + ["."], "Could not copy %s. Fix: name a whole checkout." % local)
    elif local or attr.urls:
        urls = [_file_url(local)] if local else attr.urls
        repository_ctx.download_and_extract(urls, sha256 = attr.sha256, stripPrefix = attr.strip_prefix)
    else:
        archive = "source-" + attr.file.replace(".whl", ".zip")
        _from_registry(repository_ctx, archive)
        repository_ctx.report_progress("Unpacking " + attr.file)
        repository_ctx.extract(archive, stripPrefix = attr.strip_prefix)
        repository_ctx.delete(archive)

def _edit(repository_ctx, path, replacements):
    text = repository_ctx.read(path)
    for index in range(0, len(replacements), 2):
        old, new = replacements[index:index + 2]
        if text.count(old) != 1:
            fail("%s does not hold %r exactly once. Fix: use a source in which that text is as in %s." % (path, old, repository_ctx.attr.file))
        text = text.replace(old, new)
    repository_ctx.file(path, text, executable = False, legacy_utf8 = False)

def _pinned_source_impl(repository_ctx):
    attr = repository_ctx.attr

    # Resolving a label may restart this function, so it comes before the long steps.
    added = {repository_ctx.path(label): path for label, path in attr.add.items()}
    build_file = repository_ctx.path(attr.build_file)
    repository_ctx.path(attr._download)

    _unpack(repository_ctx)
    for path in attr.remove:
        repository_ctx.delete(path)

    # The source's own packages would hide its files from our BUILD file. The survey still reads them.
    _run(
        repository_ctx,
        "find . ( -name BUILD -o -name BUILD.bazel -o -name WORKSPACE -o -name WORKSPACE.bazel ) ! -type d -exec mv {} {}.upstream ;".split(" "),
        "Could not prepare %s. Fix: install findutils." % attr.file,
    )
    for path, replacements in attr.edits.items():
        _edit(repository_ctx, path, replacements)
    for source, path in added.items():
        repository_ctx.template(path, source, executable = False)
    repository_ctx.template(
        "BUILD.bazel",
        build_file,
        {'"@tflibs//': '"%s//' % str(attr._download).split("//")[0]},
        executable = False,
    )

pinned_source = repository_rule(
    implementation = _pinned_source_impl,
    attrs = {
        "add": attr.label_keyed_string_dict(allow_files = True, doc = "Our files, and their paths there."),
        "build_file": attr.label(mandatory = True, doc = "In it, `@tflibs` means these rules."),
        "checkout_folders": attr.string_list(doc = "What to copy where `path` is a checkout."),
        "edits": attr.string_list_dict(doc = "For a path: old text, new text, old text, ..."),
        "file": attr.string(mandatory = True),
        "locator": attr.string_list(doc = "The folder in Debian's pool, or the arguments for pip."),
        "path": attr.string(doc = "A checkout or an archive to use instead, from the workspace's root."),
        "registry": attr.string(values = _ADVICE.keys(), mandatory = True),
        "remove": attr.string_list(doc = "Paths that the build does not read."),
        "sha256": attr.string(),
        "strip_prefix": attr.string(),
        "urls": attr.string_list(doc = "The addresses of an archive to use instead."),
        "_download": attr.label(default = Label("//tf_targets/private/fetch:download.sh")),
    },
)
