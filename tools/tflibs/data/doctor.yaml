# What `tflibs doctor` asks of a machine.

# In GiB, by the kind of build. Only a lean build's memory is measured; the rest are estimates.
#
#   memory   the least with which one job runs beside Bazel
#   per_job  for a build whose compiles declare no memory, so that Bazel runs one on each CPU
#   disk     for the sources, the outputs and the disk cache; `cuda_disk` more with CUDA
builds:
  lean: {memory: 3, per_job: 0, disk: 5, cuda_disk: 5}
  full: {memory: 4, per_job: 2, disk: 20, cuda_disk: 15}
  prebuilt: {memory: 1, per_job: 0, disk: 4, cuda_disk: 6}

# The first major version of each compiler that takes a C++ standard's flag and has its library.
oldest_compilers:
  11: {GCC: 4, Clang: 3}
  14: {GCC: 5, Clang: 4}
  17: {GCC: 7, Clang: 5}
  20: {GCC: 10, Clang: 10}

# From this toolkit on, machine code also runs on the driver of its major version's first toolkit.
minor_compatibility: 11..

# What a lean CUDA build opens at run time, and a pattern for the ops whose GPU kernels call it.
lean_cuda_libraries:
  cuBLAS: {files: [libcublas.so.12, libcublas.so.13], ops: 'MatMul|Einsum|Conv'}
  cuDNN: {files: [libcudnn.so.8, libcudnn.so.9], ops: 'Conv|FusedBatchNorm|Pool|Cudnn'}
  cuFFT: {files: [libcufft.so.11, libcufft.so.12], ops: FFT}
