"""Declares @tflibs_cc and @tflibs_compiler for the module that holds these rules."""

load(":cc_repository.bzl", "cc_repository")

def _tflibs_cc_impl(module_ctx):
    cc_repository(bzlmod = True)
    return reproducible(module_ctx)

def reproducible(module_ctx):
    """Keeps an extension out of the lock file. Bazel 7.1 added this, and `watch`."""
    return module_ctx.extension_metadata(reproducible = True) if hasattr(module_ctx, "watch") else None

tflibs_cc = module_extension(implementation = _tflibs_cc_impl)
