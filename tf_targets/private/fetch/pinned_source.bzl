"""A repository made of a pinned source and a BUILD file of ours.

The source is a file in a package registry, an archive at a URL or a path, or a checkout.
"""

load(":exact_text.bzl", "require_count")
load(":registry.bzl", "DOWNLOAD_ATTRS", "REGISTRIES", "file_url", "from_registry", "local_path", "run")

def _extract(repository_ctx, archive):
    attr = repository_ctx.attr
    top = attr.strip_prefix.split("/") if attr.strip_prefix else []
    for folder in attr.only:
        repository_ctx.extract(archive, folder, stripPrefix = "/".join(top + [folder]))
    if attr.only:
        return

    # The system's tar is several times quicker than Bazel's, and can skip what would be removed.
    skipped = ["--exclude=" + "/".join(top + [path]) for path in attr.remove]
    command = ["tar", "-xf", archive, "--no-same-owner", "--anchored", "--strip-components=%d" % len(top)]

    # This spares one `mv` for each of TensorFlow's BUILD files. Only GNU tar has it.
    command.append("--transform=s,/BUILD$,&.upstream,rSH")
    if ".tar" not in archive or repository_ctx.execute(command + skipped).return_code:
        repository_ctx.extract(archive, stripPrefix = attr.strip_prefix)

def _unpack(repository_ctx):
    attr = repository_ctx.attr
    local = local_path(repository_ctx, attr.path) if attr.path else None

    # A checkout is copied, since some of its files are edited.
    if local and local.get_child(attr.checkout_folders[0]).exists:
        folders = [local.get_child(name) for name in attr.checkout_folders]
        run(repository_ctx, ["cp", "-R", "-H"] + folders + ["."], "Could not copy %s. Fix: name a whole checkout." % local)
    elif local or attr.urls:
        urls = [file_url(local)] if local else attr.urls
        repository_ctx.download_and_extract(urls, sha256 = attr.sha256, stripPrefix = attr.strip_prefix)
    else:
        archive = "source-" + attr.file.replace(".whl", ".zip")
        from_registry(repository_ctx, attr, archive)
        if repository_ctx.path(archive).exists:
            repository_ctx.report_progress("Unpacking " + attr.file)
            _extract(repository_ctx, archive)
            repository_ctx.delete(archive)

def _patch(repository_ctx, pin):
    archive = "patches-" + pin.file
    from_registry(repository_ctx, pin, archive)
    repository_ctx.extract(archive)
    repository_ctx.delete(archive)
    for name in repository_ctx.read("debian/patches/series").splitlines():
        text = repository_ctx.read("debian/patches/" + name) if name.startswith(pin.prefix) else ""

        # Bazel reads quilt's format only file by file. The files that a patch adds are tests.
        for change in text.split("\n--- "):
            if change.startswith("a/") and repository_ctx.path(change[2:].partition("\n")[0]).exists:
                repository_ctx.file("debian/change", "--- %s\n" % change.partition("\ndiff ")[0], legacy_utf8 = False)
                repository_ctx.patch("debian/change", strip = 1)
    repository_ctx.delete("debian")

def _edit(repository_ctx, path, replacements):
    text = repository_ctx.read(path)
    for index in range(0, len(replacements), 2):
        old, new = replacements[index:index + 2]
        require_count(text, old, 1, path, repository_ctx.attr.file)
        text = text.replace(old, new)
    repository_ctx.file(path, text, executable = False, legacy_utf8 = False)

def _pinned_source_impl(repository_ctx):
    attr = repository_ctx.attr

    # Resolving a label may restart this function, so it comes before the long steps.
    added = {repository_ctx.path(label): path for label, path in attr.add.items()}
    build_file = repository_ctx.path(attr.build_file)
    repository_ctx.path(attr._download)

    _unpack(repository_ctx)
    if attr.patches:
        _patch(repository_ctx, struct(**json.decode(attr.patches)))
    for path in attr.remove:
        repository_ctx.delete(path)

    # The source's own packages would hide its files from our BUILD file. The survey still reads them.
    run(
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
    attrs = DOWNLOAD_ATTRS | {
        "add": attr.label_keyed_string_dict(allow_files = True, doc = "Our files, and their paths there."),
        "build_file": attr.label(mandatory = True, doc = "In it, `@tflibs` means these rules."),
        "checkout_folders": attr.string_list(doc = "What to copy where `path` is a checkout."),
        "edits": attr.string_list_dict(doc = "For a path: old text, new text, old text, ..."),
        "fallbacks": attr.string_list_dict(doc = "URLs to try in turn after the registry, each with its sha256 and top folder."),
        "file": attr.string(mandatory = True),
        "locator": attr.string_list(doc = "The folder in Debian's pool, or the arguments for pip."),
        "only": attr.string_list(doc = "If given, the only folders to take from a registry's file."),
        "patches": attr.string(doc = "As JSON, the pin of a .debian.tar file, with the `prefix` of the patches to apply."),
        "path": attr.string(doc = "A checkout or an archive to use instead, from the workspace's root."),
        "registry": attr.string(values = REGISTRIES.keys(), mandatory = True),
        "remove": attr.string_list(doc = "Paths that the build does not read."),
        "sha256": attr.string(),
        "strip_prefix": attr.string(),
        "urls": attr.string_list(doc = "The URLs of an archive to use instead."),
    },
)
