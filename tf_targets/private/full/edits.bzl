"""What a full build for Linux changes in TensorFlow's source. It loads in any Bazel."""

_WRAPPER = "third_party/gpus/crosstool/clang/bin/crosstool_wrapper_driver_is_not_gcc.tpl"

_CUDA_BUILD = "third_party/gpus/cuda/BUILD.tpl"

def _in_cuda_build(old, new, count = 1):
    return {"count": count, "file": _CUDA_BUILD, "needs": "cuda12", "new": new, "old": old, "releases": [[1, 14], [1, 15]]}

def _with_inputs(file, genrule):
    """See copies.bzl. From 2.18, TensorFlow downloads its toolkit."""
    new = 'load("{rules}/private/full:copies.bzl", genrule = "%s")\n' % genrule
    return {"file": file, "needs": "cuda", "new": new, "old": "", "releases": [[1, 8], [2, 17]]}

# Each replaces the text `old`, which `file` must hold `count` times: once by default, and for None
# any number. With no `old`, `new` goes at the top. A file without the `sign`, which is `old` unless
# given, is one that a fork has fixed or removed, and stays as it is. In `new`, {rules} is our
# package tf_targets. `after` is a macro of source.bzl for the end of WORKSPACE. `needs` is "cuda"
# for every CUDA build, and "cuda12" for a release that is ported to CUDA 12.
_EDITS = [
    {
        # glibc 2.32 removed <sys/sysctl.h>, and these releases always link hwloc.
        "file": "third_party/hwloc/BUILD.bazel",
        "new": "",
        "old": '"#undef HAVE_SYS_SYSCTL_H": "#define HAVE_SYS_SYSCTL_H 1",',
        "releases": [[1, 14], [2, 1]],
        "sign": "#define HAVE_SYS_SYSCTL_H",
    },
    {
        # @// is the user's repository (TensorFlow's pull request 51474).
        "file": "third_party/pasta/BUILD.bazel",
        "new": '"@org_tensorflow//third_party/pasta:',
        "old": '"@//third_party/pasta:',
        "releases": [[1, 14], [2, 6]],
        "sign": "@//",
    },
    {
        # This gRPC defines gettid, as glibc does from 2.30 (TensorFlow's issue 33758).
        "file": "tensorflow/workspace.bzl",
        "new": 'name = "grpc",\n        patch_file = "{rules}/private/full/patches:grpc_gettid.patch",\n        sha256 = "67a6c26d',
        "old": 'name = "grpc",\n        sha256 = "67a6c26d',
        "releases": [[1, 14], [2, 1]],
    },
    {
        # Bitbucket has dropped this Eigen, and its mirror is reported to lack it (TensorFlow's issue 28411).
        "after": "tflibs_eigen",
        "file": "tensorflow/workspace.bzl",
        "new": 'name = "eigen_archive_upstream",',
        "old": 'name = "eigen_archive",',
        "releases": [[1, 14], [1, 14]],
        "sign": "eigen-eigen-a0d250e79c79",
    },
    {
        # The mirror has lost this ICU, and GitHub's archive has changed (TensorFlow's issue 58814).
        "file": "third_party/icu/workspace.bzl",
        "new": "86b85fbf1b251d7a658de86ce5a0c8f34151027cc60b01e1b76f167379acf181",
        "old": "e15ffd84606323cbad5515bf9ecdf8061cc3bf80fb883b9e6aa162e485aa9761",
        "releases": [[1, 13], [1, 13]],
    },
    {
        # Python 3.13 removed pipes. Only `quote` is used, which Python 2 has nowhere else.
        "file": _WRAPPER,
        "needs": "cuda",
        "new": "\nimport sys\npipes = __import__('shlex' if sys.version_info[0] > 2 else 'pipes')\n",
        "old": "\nimport pipes\n",
        "releases": [[1, 8], [2, 17]],
        "sign": "import pipes",
    },
    {
        # Today's systems have no `python`, and these releases need Python 3 anyway.
        "file": _WRAPPER,
        "needs": "cuda",
        "new": "#!/usr/bin/env python3\n",
        "old": "#!/usr/bin/env python\n",
        "releases": [[2, 5], [2, 17]],
    },
    {
        # After nvcc fails, this is a wait status, a multiple of 256. Bazel would cache a success.
        "file": _WRAPPER,
        "needs": "cuda",
        "new": "sys.exit(1 if main() else 0)",
        "old": "sys.exit(main())",
        "releases": [[1, 8], [2, 2]],
    },
    {
        # The loader would search from the working directory. As link-time folders they do nothing.
        # Later Bazels link through cc_compat.bzl, which leaves them out.
        "count": None,
        "file": "tensorflow/core/platform/default/build_config/BUILD",
        "needs": "cuda",
        "new": "-L../local_config_cuda/",
        "old": "-Wl,-rpath,../local_config_cuda/",
        "releases": [[1, 8], [2, 10]],
    },
    _with_inputs(_CUDA_BUILD, "cuda_genrule"),
    _with_inputs("third_party/tensorrt/BUILD.tpl", "tensorrt_genrule"),
    {
        # This CUB clashes with the Thrust of CUDA 12.
        "after": "tflibs_cub",
        "file": "tensorflow/workspace.bzl",
        "needs": "cuda12",
        "new": 'name = "cub_archive_upstream"',
        "old": 'name = "cub_archive"',
        "releases": [[1, 14], [1, 15]],
    },

    # A program would need these seven libraries, in exactly the toolkit's versions, even to start.
    _in_cuda_build('srcs = ["cuda/lib/%{cudart_lib}"]', 'deps = [":cudart_static", "{rules}/private/full/cuda12:lazy_binding"]'),
] + [
    _in_cuda_build('srcs = ["cuda/lib/%{' + name + '_lib}"]', 'deps = [":cudart"]')
    for name in ["cublas", "cudnn", "cufft", "curand", "cusolver", "cusparse"]
] + [_in_cuda_build("-lgomp", "-ldl", count = 2)]

def edits_for(version, cuda, cuda12 = False):
    """The edits of a release such as "1.14.0"."""
    minor = [int(part) for part in version.split(".")[:2]]
    has = {"": True, "cuda": cuda, "cuda12": cuda12}
    return [edit for edit in _EDITS if edit["releases"][0] <= minor and minor <= edit["releases"][1] and has[edit.get("needs", "")]]
