"""What a MODULE.bazel file uses, for a lean build. docs/external.md describes it."""

load("//tf_targets/private/lean:repositories.bzl", "lean_repositories")

def _tflibs_impl(module_ctx):
    # The root module comes first, so its choice wins.
    choices = [tag for module in module_ctx.modules for tag in module.tags.tensorflow]
    if not choices:
        fail('No TensorFlow is chosen. Fix: add tflibs.tensorflow(origin = "debian", version = "2.14.1") to MODULE.bazel.')
    choice = choices[0]
    lean_repositories(
        version = choice.version,
        origin = choice.origin,
        path = choice.path,
        urls = choice.urls,
        sha256 = choice.sha256,
        strip_prefix = choice.strip_prefix,
    )

tflibs = module_extension(
    implementation = _tflibs_impl,
    doc = "Declares the repository `tflibs_lean`. A full build needs a WORKSPACE file.",
    tag_classes = {"tensorflow": tag_class(attrs = {
        "origin": attr.string(mandatory = True, doc = 'Where the source comes from: "debian", "upstream", "url" or "path".'),
        "path": attr.string(doc = 'For "path", a checkout or an archive, relative to the workspace.'),
        "sha256": attr.string(doc = "The archive's hash."),
        "strip_prefix": attr.string(doc = "The archive's top folder."),
        "urls": attr.string_list(doc = 'For "upstream" and "url", the addresses of the archive.'),
        "version": attr.string(mandatory = True, doc = 'The TensorFlow release, such as "2.14.1".'),
    })},
)
