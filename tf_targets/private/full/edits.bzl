"""What a full build for Linux changes in TensorFlow's source. It loads in any Bazel."""

# Each replaces the text `old`, which `file` must hold once. A file without the `sign` is one that
# a fork has mended or removed, and stays as it is.
_EDITS = [
    {
        # glibc 2.32 removed <sys/sysctl.h>, and these releases always link hwloc.
        "file": "third_party/hwloc/BUILD.bazel",
        "new": "",
        "old": '"#undef HAVE_SYS_SYSCTL_H": "#define HAVE_SYS_SYSCTL_H 1",',
        "releases": [[1, 14], [2, 1]],
        "sign": "#define HAVE_SYS_SYSCTL_H",
    },
]

def edits_for(version):
    """The edits of a release such as "1.14.0"."""
    minor = [int(part) for part in version.split(".")[:2]]
    return [edit for edit in _EDITS if edit["releases"][0] <= minor and minor <= edit["releases"][1]]
