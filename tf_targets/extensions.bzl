"""What a MODULE.bazel file uses."""

load("//tf_targets/private/lean:repositories.bzl", "lean_repositories")

def _tflibs_impl(module_ctx):
    # The root module comes first, so its choice wins.
    choices = [tag for module in module_ctx.modules for tag in module.tags.tensorflow]
    if not choices:
        fail('No TensorFlow is chosen. Fix: add tflibs.tensorflow(origin = "debian", version = "2.14.1") to MODULE.bazel.')
    lean_repositories(version = choices[0].version, origin = choices[0].origin)

tflibs = module_extension(
    implementation = _tflibs_impl,
    doc = "Declares the repository `tflibs_lean`.",
    tag_classes = {"tensorflow": tag_class(attrs = {
        "origin": attr.string(mandatory = True, doc = 'Where the source comes from: "debian".'),
        "version": attr.string(mandatory = True, doc = 'The TensorFlow release, such as "2.14.1".'),
    })},
)
