"""The toolkits that a lean build or a ported release downloads, unless the user names one. It loads in any Bazel."""

load("//tf_targets/private/fetch:conda_pin.bzl", "conda_pin")

# nvcc, the static runtime, and the headers of NVIDIA's libraries, from conda-forge. The first is the default.
TOOLKITS = {
    "12.2": [
        conda_pin("noarch", "cuda-cccl_linux-64-12.2.140-ha770c72_0.conda", "85145c32367162bbb6819e0e229e9e7f773d3ae8c74e96c6700c6b545ed60fb8"),
        conda_pin("noarch", "cuda-crt-dev_linux-64-12.2.140-ha770c72_1.conda", "7da1032e657a924e3787389c4209e2ba2d6118dcb68e51078b645d25b89c3edf"),
        conda_pin("noarch", "cuda-cudart-dev_linux-64-12.2.140-h59595ed_0.conda", "a397a9420ea7ab3f3f23759f0943dae59543c2e33e9f93068e3d8175dfa23d5c"),
        conda_pin("noarch", "cuda-cudart-static_linux-64-12.2.140-h59595ed_0.conda", "f451645f4d0f26e6912a1948f78d99f264b3ee788eb8b3f17597825a710d3321"),
        conda_pin("noarch", "cuda-nvcc-dev_linux-64-12.2.140-ha770c72_1.conda", "c7650cc170665075aa061a727c163c6887e02f695fad062b80ec2a2b80968371"),
        conda_pin("linux-64", "cuda-nvcc-tools-12.2.140-hd3aeb46_1.conda", "116dbb1f1aadcb15de5038a8998fbc349ec65d8688f528d06d4fddde79288ec8"),
        conda_pin("linux-64", "cuda-nvvm-tools-12.2.140-h59595ed_1.conda", "5b2dd47af55d921edfca9f755eb7e8ef8e2521d5c96110b0567ac28d548ad018"),
        conda_pin("linux-64", "libcublas-dev-12.2.5.6-hd3aeb46_0.conda", "24a28cf4f1585e0228f5c4163a0d32856486be8d6bba2041b489bbc38a125d18"),
        conda_pin("linux-64", "libcufft-dev-11.0.8.103-hd3aeb46_0.conda", "d301a3d00d4707edc16d594bd9545b68dd35f6ee6630991617d61eb2858ab0af"),
        conda_pin("linux-64", "libcusolver-dev-11.5.2.141-hd3aeb46_0.conda", "9437ee4f0d379aaba0f98b1fdb1ebb49d4d88e2547022a51e6c17598b27c2462"),
        conda_pin("linux-64", "libcusparse-dev-12.1.2.141-hd3aeb46_0.conda", "365a108ca1a0100a71cbd2146a4e634da3f6ff6ef5522c9eba5b4bdbfa1b0348"),
    ],
    "12.8": [
        conda_pin("noarch", "cuda-cccl_linux-64-12.8.90-ha770c72_1.conda", "43b572b5d0c912b5be6c581846443ce24dfb7b6f6013365808cd88d11b8d4391"),
        conda_pin("noarch", "cuda-crt-dev_linux-64-12.8.93-ha770c72_3.conda", "cc09a43373a0e0677051fc6821d797b89ed9d96119d95e342e94f704fc9a5338"),
        conda_pin("noarch", "cuda-cudart-dev_linux-64-12.8.90-h3f2d84a_1.conda", "04284c4e1f1bbc0625c24a806a4c2680de7b8b079d81cd7fe4f7bc1e1e1ddf66"),
        conda_pin("noarch", "cuda-cudart-static_linux-64-12.8.90-h3f2d84a_1.conda", "517dfb4b562c9dbdd3f05c35af7f0d0eaa40d204d4a1a373c674e93ed130227d"),
        conda_pin("noarch", "cuda-nvcc-dev_linux-64-12.8.93-he91c749_3.conda", "47bf6a1b54a06f1888ad81a0f0527ca778fa5c945e50ec687d7a452d5f56e2a3"),
        conda_pin("linux-64", "cuda-nvcc-tools-12.8.93-he02047a_3.conda", "0de99bd6972c805b5aeebcc7d1a9ffa1855accbe823daf3f6e12b27b14e6efca"),
        conda_pin("linux-64", "cuda-nvvm-tools-12.8.93-he02047a_3.conda", "11ea6ad293b37d6cf0847ee337cc27c2939befb9b0275b54353083a2a3d44a56"),
        conda_pin("linux-64", "libcublas-dev-12.8.4.1-h9ab20c4_1.conda", "bb745bef93a2a575ba127f7ca892febbf0e99e20b18bdf8e209351c4fe885d65"),
        conda_pin("linux-64", "libcufft-dev-11.3.3.83-h5888daf_1.conda", "4b81551bc99d99aebd005f084d018d5b425b8a4475dcbab5d1a5e049ddfd2c39"),
        conda_pin("linux-64", "libcusolver-dev-11.7.3.90-h9ab20c4_1.conda", "8cb85c63acd31ede63b30be3012eac4c2ec6112ce51edcbeea262bd5279a5369"),
        conda_pin("linux-64", "libcusparse-dev-12.5.8.93-h5888daf_1.conda", "5cb875fa5ae065754fccde4b8fd3b7fc87158d6b84914866ea62d5606cddacfb"),
    ],
    "12.9": [
        conda_pin("noarch", "cuda-cccl_linux-64-12.9.27-ha770c72_0.conda", "2ee3b9564ca326226e5cda41d11b251482df8e7c757e333d28ec75213c75d126"),
        conda_pin("noarch", "cuda-crt-dev_linux-64-12.9.86-ha770c72_2.conda", "e6257534c4b4b6b8a1192f84191c34906ab9968c92680fa09f639e7846a87304"),
        conda_pin("noarch", "cuda-cudart-dev_linux-64-12.9.79-h3f2d84a_0.conda", "ffe86ed0144315b276f18020d836c8ef05bf971054cf7c3eb167af92494080d5"),
        conda_pin("noarch", "cuda-cudart-static_linux-64-12.9.79-h3f2d84a_0.conda", "d435f8a19b59b52ce460ee3a6bfd877288a0d1d645119a6ba60f1c3627dc5032"),
        conda_pin("noarch", "cuda-nvcc-dev_linux-64-12.9.86-he91c749_2.conda", "a1672a34439a72869de9e011e935d41b62fc8dfb1a2700e85ed8a7a129b79981"),
        conda_pin("linux-64", "cuda-nvcc-tools-12.9.86-he02047a_2.conda", "0e849be7b5e4832ca218ec2c48a9ba3a15a984f629e2e54f38a53f4f57220341"),
        conda_pin("linux-64", "cuda-nvvm-tools-12.9.86-h4bc722e_2.conda", "45f5e881ed0d973132a5475a0b5c066db6e748ef3a831a14dba8374b252e0067"),
        conda_pin("linux-64", "libcublas-dev-12.9.1.4-h676940d_1.conda", "2cf8b9be18b0d1b2ae39ae51c89f34c74da2af4f8eb97f96327d32095ff986ab"),
        conda_pin("linux-64", "libcufft-dev-11.4.1.4-hecca717_1.conda", "1cec99c995b321f4184075194bf0306584092e5ac4bdd39c48a22b56b0ab3cee"),
        conda_pin("linux-64", "libcusolver-dev-11.7.5.82-h676940d_2.conda", "f2a974af90ecf6e47c2780741b5351c5f21d20bf6b9fb4448966f07d23ad27b8"),
        conda_pin("linux-64", "libcusparse-dev-12.5.10.65-hecca717_2.conda", "c6d7ec3ccef6dce988c3acc93198973ec9ff5aa9ffe99e07dd953c2d3b409a3b"),
    ],
}

# Only its headers are used. TensorFlow names functions that cuDNN 9's headers no longer have.
CUDNN = struct(
    file = "nvidia_cudnn_cu12-8.9.7.29-py3-none-manylinux1_x86_64.whl",
    locator = ["--platform=manylinux1_x86_64", "nvidia-cudnn-cu12==8.9.7.29"],
    registry = "pip",
    sha256 = "adf4f59ed7a1341103822ed8df6e144f4d47ea8b10d9bf0ea0047ba738fd7b02",
)
