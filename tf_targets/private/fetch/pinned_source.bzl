"""A repository made of one pinned file from a package registry, and a BUILD file of ours."""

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

def _obtain(repository_ctx, output):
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
    url = "file://" + str(found).replace("%", "%25").replace(" ", "%20").replace("#", "%23").replace("?", "%3F")
    repository_ctx.download(url, output, sha256 = attr.sha256)
    repository_ctx.delete(attr.file)

def _edit(repository_ctx, path, replacements):
    text = repository_ctx.read(path)
    for index in range(0, len(replacements), 2):
        old, new = replacements[index:index + 2]
        if text.count(old) != 1:
            fail("%s does not hold %r exactly once. Fix: use the pinned %s." % (path, old, repository_ctx.attr.file))
        text = text.replace(old, new)
    repository_ctx.file(path, text, executable = False, legacy_utf8 = False)

def _pinned_source_impl(repository_ctx):
    attr = repository_ctx.attr

    # Resolving a label may restart this function, so it comes before the long steps.
    added = {repository_ctx.path(label): path for label, path in attr.add.items()}
    build_file = repository_ctx.path(attr.build_file)
    repository_ctx.path(attr._download)

    archive = "source-" + attr.file.replace(".whl", ".zip")
    _obtain(repository_ctx, archive)
    repository_ctx.report_progress("Unpacking " + attr.file)
    repository_ctx.extract(archive, stripPrefix = attr.strip_prefix)
    for path in [archive] + attr.remove:
        repository_ctx.delete(path)

    # The source's own packages would hide its files from our BUILD file.
    _run(
        repository_ctx,
        "find . ( -name BUILD -o -name BUILD.bazel -o -name WORKSPACE* ) ! -type d -delete".split(" "),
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
        "edits": attr.string_list_dict(doc = "For a path: old text, new text, old text, ..."),
        "file": attr.string(mandatory = True),
        "locator": attr.string_list(doc = "The folder in Debian's pool, or the arguments for pip."),
        "registry": attr.string(values = _ADVICE.keys(), mandatory = True),
        "remove": attr.string_list(doc = "Paths that the build does not read."),
        "sha256": attr.string(mandatory = True),
        "strip_prefix": attr.string(),
        "_download": attr.label(default = Label("//tf_targets/private/fetch:download.sh")),
    },
)
