"""A Conan 2 package of an SDK that tflibs has built.

TFLIBS_SDK=path/to/sdk conan create examples/conan
"""

import json
import os
from pathlib import Path

from conan import ConanFile
from conan.errors import ConanException, ConanInvalidConfiguration
from conan.tools.files import copy

# Conan's names for the manifest's.
ARCHITECTURES = {"amd64": "x86_64", "arm64": "armv8"}


def chosen_sdk():
    sdk = Path(os.environ.get("TFLIBS_SDK", "")).absolute()
    if not (sdk / "manifest.json").is_file():
        raise ConanException(f"{sdk} is no SDK. Fix: set TFLIBS_SDK to the folder of one.")
    return sdk


def manifest_in(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


class TensorFlowSdk(ConanFile):
    name = "tensorflow"
    description = "TensorFlow's C and C++ libraries, as built by tflibs"
    license = "Apache-2.0"
    package_type = "shared-library"
    settings = "os", "arch"
    no_copy_source = True

    def set_version(self):
        self.version = manifest_in(chosen_sdk())["version"]

    def export(self):
        copy(self, "manifest.json", str(chosen_sdk()), self.export_folder, excludes="*/*")

    def export_sources(self):
        copy(self, "*", str(chosen_sdk()), self.export_sources_folder)

    def validate(self):
        manifest = manifest_in(self.recipe_folder)
        system = "Windows" if "lib/tensorflow.dll" in manifest["files"] else "Linux"
        arch = ARCHITECTURES.get(manifest["architecture"])
        if self.settings.os != system or self.settings.arch != arch:
            raise ConanInvalidConfiguration(
                f"This SDK is for {system} on {arch}. Fix: use `-s os={system} -s arch={arch}`."
            )

    def package(self):
        copy(self, "*", self.source_folder, self.package_folder)

    def package_info(self):
        self.cpp_info.libs = ["tensorflow"]
        # Where Windows finds the DLL.
        self.cpp_info.bindirs = ["lib"]
        # The SDK's own files have every target, with its flags.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["lib/cmake/TensorFlow"]
        pkg_config = Path(self.package_folder, "lib/pkgconfig")
        self.buildenv_info.prepend_path("PKG_CONFIG_PATH", str(pkg_config))
