"""An SDK's folder as one file."""

load(":tool.bzl", "KEEPS_LINKS", "TOOL_ATTRS", "fact_steps", "run_tool", "template")

def _sdk_package_impl(ctx):
    # For dpkg, a version with ~ comes before the release.
    version = ctx.attr.version.replace("-rc", "rc").replace("rc", "~rc")
    run_tool(
        ctx,
        ctx.attr.kind,
        steps = fact_steps({"control": template(ctx, "control"), "sdk": ctx.files.sdk[0].path, "version": version}),
        inputs = [depset(ctx.files.sdk)],
        output = ctx.outputs.out,
        execution_requirements = KEEPS_LINKS,
        mnemonic = "TflibsSdkPack",
        progress_message = "Packing " + ctx.outputs.out.basename,
    )

sdk_package = rule(
    implementation = _sdk_package_impl,
    attrs = dict(TOOL_ATTRS, kind = attr.string(values = ["deb", "tar"]), out = attr.output(), sdk = attr.label(), version = attr.string()),
)
