"""What a lean 2.14.1 can hold, for the SDK's licences and bill of materials."""

load("//tf_targets/private/sdk:components.bzl", "component")
load(":sources.bzl", "SOURCES")

_APACHE_TEXT = "tflibs_absl/LICENSE"
_GCC_LICENSE = "GPL-3.0-or-later WITH GCC-exception-3.1"

def _from_debian(key, license, license_files = [], linked_as = None):
    """Takes the name and the version from a file name such as zlib_1.2.13.dfsg.orig.tar.bz2."""
    name, _, version = SOURCES[key]["file"].partition(".orig.")[0].partition("_")
    return component(
        name = key if linked_as else name,
        version = version,
        license = license,
        purl = "pkg:generic/%s@%s" % (name, version.replace("+", "%2B")),
        sha256 = SOURCES[key]["sha256"],
        repository = "tflibs_" + (linked_as or key),
        license_files = license_files,
    )

COMPONENTS = [
    # Its hash depends on the origin.
    component(
        name = "tensorflow",
        version = "2.14.1",
        license = "Apache-2.0",
        purl = "pkg:generic/tensorflow@2.14.1",
        repository = "tflibs_lean",
        # The source's own LICENSE replaces this, where it has one.
        license_files = [_APACHE_TEXT],
    ),
    # These two come from the wheel's headers, which have no licence files. The versions are commits.
    component(
        name = "eigen",
        version = "0b51f763cbbd0ed08168f88972724329f0375498",
        license = "MPL-2.0 AND BSD-3-Clause AND Apache-2.0",
        repository = "tflibs_eigen",
        license_files = ["tflibs_lean/third_party/eigen3/LICENSE"],
    ),
    component(
        name = "ml_dtypes",
        version = "5b9fc9ad978757654843f4a8d899715dbea30e88",
        license = "Apache-2.0",
        license_files = [_APACHE_TEXT],
    ),
    component("cuda-runtime", license = "LicenseRef-NVIDIA-CUDA-EULA", repository = "tflibs_cuda"),
    component("gcc-runtime", license = _GCC_LICENSE, repository = "tflibs_toolchain"),
    component("gcc-runtime-aarch64", license = _GCC_LICENSE, repository = "tflibs_toolchain_linux_aarch64"),
    component("gcc-runtime-mingw-w64", license = _GCC_LICENSE + " AND ZPL-2.1", repository = "tflibs_toolchain_windows_x86_64"),
    _from_debian("absl", "Apache-2.0"),
    _from_debian("double_conversion", "BSD-3-Clause"),
    _from_debian("farmhash", "MIT"),
    _from_debian("gemmlowp", "Apache-2.0"),
    _from_debian("gif", "MIT"),
    _from_debian("highwayhash", "Apache-2.0"),
    _from_debian("icu", "Unicode-DFS-2016 AND ICU"),
    _from_debian("jpeg", "IJG AND BSD-3-Clause", ["tflibs_jpeg/README.ijg"]),
    _from_debian("jsoncpp", "MIT"),
    _from_debian("nsync", "Apache-2.0"),
    _from_debian("png", "libpng-2.0"),
    _from_debian("protobuf", "BSD-3-Clause"),
    _from_debian("re2", "BSD-3-Clause"),
    _from_debian("re2_tables", "BSD-3-Clause", linked_as = "re2"),
    _from_debian("snappy", "BSD-3-Clause"),
    _from_debian("xnnpack", "BSD-3-Clause"),
    _from_debian("zlib", "Zlib"),
]
