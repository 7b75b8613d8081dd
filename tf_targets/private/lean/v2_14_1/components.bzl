"""What a lean 2.14.1 can hold, for the SDK's licences and bill of materials."""

load("//tf_targets/private/sdk:components.bzl", "component", "tensorflow_component")
load(":security.bzl", "DEBIAN_VERSIONS")
load(":sources.bzl", "SOURCES")

_EIGEN = "0b51f763cbbd0ed08168f88972724329f0375498"
_APACHE_TEXT = "tflibs_absl/LICENSE"
_GCC_LICENSE = "GPL-3.0-or-later WITH GCC-exception-3.1"

def _from_debian(key, license, cpe = "", license_files = [], linked_as = None):
    name = SOURCES[key]["file"].partition("_")[0]
    release, version = DEBIAN_VERSIONS[key]
    return component(
        name = key if linked_as else name,
        # Upstream's, as in 1.2.13 of 1:1.2.13.dfsg-1.
        version = version.rpartition(":")[2].rpartition("-")[0].removesuffix("dfsg").rstrip(".+"),
        license = license,
        purl = "pkg:deb/debian/%s@%s?arch=source&distro=debian-%d" % (name, version.replace("+", "%2B"), release),
        cpe = cpe,
        sha256 = SOURCES[key]["sha256"],
        repository = "tflibs_" + (linked_as or key),
        license_files = license_files,
    )

COMPONENTS = [
    # Its hash depends on the origin.
    tensorflow_component(
        version = "2.14.1",
        repository = "tflibs_lean",
        # The source's own LICENSE replaces this, where it has one.
        license_files = [_APACHE_TEXT],
    ),
    # These two come from the wheel's headers, which have no licence files. The versions are commits.
    component(
        name = "eigen",
        version = _EIGEN,
        license = "MPL-2.0 AND BSD-3-Clause AND Apache-2.0",
        repository = "tflibs_eigen",
        license_files = ["tflibs_lean/third_party/eigen3/LICENSE"],
        notice = """Eigen's source code is available under the Mozilla Public License 2.0, from
https://gitlab.com/libeigen/eigen/-/tree/%s
The very files that were compiled are in tensorflow/include/ of the Python package tensorflow-cpu 2.14.1.""" % _EIGEN,
    ),
    component(
        name = "ml_dtypes",
        version = "5b9fc9ad978757654843f4a8d899715dbea30e88",
        license = "Apache-2.0",
        license_files = [_APACHE_TEXT],
    ),
    component("cuda-runtime", license = "LicenseRef-NVIDIA-CUDA-EULA AND BSD-3-Clause", repository = "tflibs_cuda"),
    component(
        name = "cutlass",
        version = "3.5.1",
        license = "BSD-3-Clause",
        purl = "pkg:pypi/nvidia-cutlass@3.5.1.0",
        sha256 = SOURCES["cutlass"]["sha256"],
        repository = "tflibs_cutlass",
        license_files = ["tflibs_cutlass/nvidia_cutlass-3.5.1.0.dist-info/LICENSE.txt"],
    ),
    component("gcc-runtime", license = _GCC_LICENSE, repository = "tflibs_toolchain"),
    component("gcc-runtime-aarch64", license = _GCC_LICENSE, repository = "tflibs_toolchain_linux_aarch64"),
    component("gcc-runtime-mingw-w64", license = _GCC_LICENSE + " AND ZPL-2.1 AND MIT AND BSD-3-Clause", repository = "tflibs_toolchain_windows_x86_64"),
    _from_debian("absl", "Apache-2.0", "abseil:common_libraries"),
    _from_debian("dlpack", "Apache-2.0"),
    _from_debian("double_conversion", "BSD-3-Clause"),
    _from_debian("farmhash", "MIT"),
    _from_debian("gemmlowp", "Apache-2.0"),
    _from_debian("gif", "MIT", "giflib_project:giflib"),
    _from_debian("highwayhash", "Apache-2.0"),
    _from_debian("icu", "Unicode-DFS-2016 AND ICU", "icu-project:international_components_for_unicode"),
    _from_debian("jpeg", "IJG AND BSD-3-Clause", "libjpeg-turbo:libjpeg-turbo", ["tflibs_jpeg/README.ijg"]),
    _from_debian("jsoncpp", "MIT"),
    _from_debian("nsync", "Apache-2.0"),
    _from_debian("png", "libpng-2.0", "libpng:libpng"),
    _from_debian("protobuf", "BSD-3-Clause", "google:protobuf"),
    _from_debian("re2", "BSD-3-Clause"),
    _from_debian("re2_tables", "BSD-3-Clause", linked_as = "re2"),
    _from_debian("snappy", "BSD-3-Clause", "google:snappy"),
    _from_debian("xnnpack", "BSD-3-Clause"),
    _from_debian("zlib", "Zlib", "zlib:zlib"),
]
