"""Packs an SDK for Windows. The same folder gives the same bytes, for any user, time and umask."""

load("//tf_targets/private:common.bzl", "PUBLIC")
load("//tf_targets/private/lean:platforms.bzl", "by_system")

_PACK = """
set -e
top=$PWD && scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT
cp -RL "$2" "$scratch/$3" && cd "$scratch"
chmod -R u=rwX,go=rX . && find . -type f -exec chmod 644 {} + && find . -exec touch -t 200001010000 {} +
find "$3" | sort | "$top/$1" -q -X -@ "$top/$4"
"""

def _sdk_zip_impl(ctx):
    if not ctx.files.zip:
        fail("Only a build for Windows on x86-64 Linux has a zip. Fix: build sdk_tar, or run `tflibs gen --os windows`.")
    ctx.actions.run_shell(
        command = _PACK,
        arguments = [ctx.files.zip[0].path, ctx.file.sdk.path, ctx.attr.folder, ctx.outputs.out.path],
        env = {"LC_ALL": "C", "PATH": "/usr/bin:/bin", "TZ": "UTC"},
        inputs = [ctx.file.sdk] + ctx.files.zip,
        outputs = [ctx.outputs.out],
        mnemonic = "TflibsSdkPack",
        progress_message = "Packing " + ctx.outputs.out.basename,
    )

_sdk_zip = rule(
    implementation = _sdk_zip_impl,
    attrs = {
        "folder": attr.string(doc = "The name of the one folder at its top."),
        "out": attr.output(),
        "sdk": attr.label(allow_single_file = True),
        "zip": attr.label(cfg = "exec", doc = "Info-ZIP's program."),
    },
)

def sdk_zip(name, version):
    """Packs this package's `sdk` as tensorflow-sdk.zip."""
    _sdk_zip(
        name = name,
        out = "tensorflow-sdk.zip",
        folder = "tensorflow-sdk-" + version,
        sdk = "sdk",
        tags = ["manual"],
        visibility = PUBLIC,
        zip = by_system(None, "@tflibs_lean//:windows_x86_64_zip"),
    )
