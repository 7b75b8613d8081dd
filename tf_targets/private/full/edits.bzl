"""What a full build for Linux changes in TensorFlow's source. It loads in any Bazel."""

_WRAPPER = "third_party/gpus/crosstool/clang/bin/crosstool_wrapper_driver_is_not_gcc.tpl"

# Each replaces the text `old`, which `file` must hold once. A file without the `sign`, which is
# `old` unless given, is one that a fork has fixed or removed, and stays as it is. In `new`,
# {patch} is the label `patch`. `after` is a macro of source.bzl for the end of WORKSPACE.
_EDITS = [
    {
        # glibc 2.32 removed <sys/sysctl.h>, and these releases always link hwloc.
        "file": "third_party/hwloc/BUILD.bazel",
        "new": "",
        "old": '"#undef HAVE_SYS_SYSCTL_H": "#define HAVE_SYS_SYSCTL_H 1",',
        "patch": "//tf_targets/private/full/patches:grpc_gettid.patch",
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
        "new": 'name = "grpc",\n        patch_file = "{patch}",\n        sha256 = "67a6c26d',
        "old": 'name = "grpc",\n        sha256 = "67a6c26d',
        "patch": "//tf_targets/private/full/patches:grpc_gettid.patch",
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
        "cuda": True,
        "file": _WRAPPER,
        "new": "\nimport sys\npipes = __import__('shlex' if sys.version_info[0] > 2 else 'pipes')\n",
        "old": "\nimport pipes\n",
        "releases": [[1, 8], [2, 17]],
        "sign": "import pipes",
    },
    {
        # Today's systems have no `python`, and these releases need Python 3 anyway.
        "cuda": True,
        "file": _WRAPPER,
        "new": "#!/usr/bin/env python3\n",
        "old": "#!/usr/bin/env python\n",
        "releases": [[2, 5], [2, 17]],
    },
]

def edits_for(version, cuda):
    """The edits of a release such as "1.14.0"."""
    minor = [int(part) for part in version.split(".")[:2]]
    return [edit for edit in _EDITS if edit["releases"][0] <= minor and minor <= edit["releases"][1] and (cuda or "cuda" not in edit)]
