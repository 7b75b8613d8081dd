"""The repository of the SavedModels that embed.bzl puts into a library."""

load("//tf_targets/private/fetch:registry.bzl", "local_path")

_BUILD = """filegroup(
    name = "files",
    srcs = %r + glob(["*/assets/**", "*/variables/**"], allow_empty = True),
    visibility = ["//visibility:public"],
)
"""

def _models_impl(repository_ctx):
    folders = {path.rpartition("/")[2]: local_path(repository_ctx, path) for path in repository_ctx.attr.paths}
    if len(folders) != len(repository_ctx.attr.paths):
        fail("Two of the models %r have one name. Fix: rename a folder." % repository_ctx.attr.paths)

    # Bazel follows the links on each build, even those that lead nowhere yet.
    for name, folder in folders.items():
        for entry in ["assets", "saved_model.pb", "variables"]:
            repository_ctx.symlink(folder.get_child(entry), name + "/" + entry)
    repository_ctx.file("BUILD.bazel", _BUILD % [name + "/saved_model.pb" for name in folders], executable = False)

models_repository = repository_rule(
    implementation = _models_impl,
    attrs = {"paths": attr.string_list(doc = "The models' folders, from the workspace's root.")},
    local = True,
)
