"""A CUDA 12 toolkit in the form that TensorFlow 1.14 and 1.15 can configure. It loads in any Bazel.

The folder is made of links to a downloaded or an installed toolkit, and to cuDNN's headers.
"""

load("//tf_targets/private/cuda:layout.bzl", "cudnn_headers", "toolkit_parts")
load("//tf_targets/private/fetch:registry.bzl", "run")
load("//tf_targets/private/toolchain:install.bzl", "install_folder", "machine_folder")

_FOLDER, _CUDA, _CUDNN = "TFLIBS_CUDA_LAYOUT", "TFLIBS_CUDA_PATH", "TFLIBS_CUDNN_PATH"

# A header that is forced into a file must be one of its inputs, as those of the toolkit are.
_HEADERS = [Label("//tf_targets/private/cuda:loader.h")] + [
    Label("//tf_targets/private/full/cuda12:%s.h" % name)
    for name in ["blas", "dnn", "dnn_precision", "driver", "driver_stub", "libraries", "sparse"]
]

def _toolkit_impl(repository_ctx):
    # Resolving a label may restart this function, so it comes first.
    headers = [repository_ctx.path(label) for label in _HEADERS]
    script = repository_ctx.path(Label("//tf_targets/private/full/cuda12:toolkit.sh"))

    root = machine_folder(repository_ctx, _CUDA)
    version, parts = toolkit_parts(repository_ctx, root, repository_ctx.attr.version, ["bin2c", "nvlink"], ["cupti.h", "curand.h"])
    links = {name: path for name, path in parts.items() if name.startswith(("bin/", "nvvm"))}
    links["lib64/libcudart_static.a"] = parts["lib/libcudart_static.a"]
    for folder in [parts["include/cupti.h"].dirname, parts["include"]]:
        links.update({"include/" + entry.basename: entry for entry in folder.readdir() if not entry.basename.startswith("cudnn")})
    cudnn = cudnn_headers(repository_ctx, machine_folder(repository_ctx, _CUDNN))
    links.update({"include/" + entry.basename: entry for entry in cudnn.readdir() if entry.basename.startswith("cudnn")})
    for name, path in links.items():
        repository_ctx.symlink(path, "toolkit/" + name)
    for header in headers:
        repository_ctx.template("toolkit/include/tflibs/" + header.basename, header, {}, False)

    command = ["sh", "-c", 'cd toolkit && sh "$@"', "sh", script, version, repository_ctx.os.environ.get("CC", "gcc")]
    run(repository_ctx, command, "Could not lay out the toolkit for TensorFlow. Fix: install GCC, or run `tflibs gen --toolchain pinned`.")
    install_folder(repository_ctx, repository_ctx.path("toolkit"), machine_folder(repository_ctx, _FOLDER))
    repository_ctx.file("BUILD", "")
    repository_ctx.file("installed.bzl", "def cuda_installed():\n    pass\n")

# As a local rule, it runs again in each new Bazel server, and so restores a deleted folder.
cuda12_toolkit = repository_rule(
    implementation = _toolkit_impl,
    attrs = {"version": attr.string(mandatory = True, doc = 'The toolkit that the build needs, such as "12.2".')},
    environ = [_FOLDER, _CUDA, _CUDNN],
    local = True,
)
