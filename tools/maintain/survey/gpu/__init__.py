"""Derives the GPU map: each op's GPU kernels, and the files and instantiations that each needs.

Clang turns every file that has to do with the GPU into LLVM's text for the host, with Eigen's
evaluation left out. That takes seconds a file, where nvcc takes minutes, and has the same symbols.
"""
