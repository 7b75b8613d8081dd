"""`static_archive` for Bazel before 0.22, which has no `CcInfo`. It cannot stand in `deps`."""

load(":steps.bzl", "ARCHIVE_ATTRS", "make_archive", "whole_archives")

def _archives(targets, extension = "a"):
    return [file for target in targets for file in target.cc.libs.to_list() if file.extension == extension]

def _legacy_archive_impl(ctx):
    targets = ctx.attr.whole_deps + ctx.attr.deps
    archive = make_archive(
        ctx,
        linker = struct(environment = {}, executable = "ld", files = depset()),
        # Only its name tells that an archive is alwayslink.
        always = _archives(targets, "lo") + whole_archives(ctx, _archives),
        on_demand = _archives(targets),
        flags = [flag for target in targets for flag in target.cc.link_flags],
    )
    return [DefaultInfo(files = depset([archive]))]

legacy_archive = rule(
    implementation = _legacy_archive_impl,
    attrs = dict(
        ARCHIVE_ATTRS,
        deps = attr.label_list(providers = ["cc"], mandatory = True),
        whole_deps = attr.label_list(providers = ["cc"]),
    ),
)
