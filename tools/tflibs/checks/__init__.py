"""Checks of this machine against a plan. Each route runs those that its build needs."""

WRONG_SYSTEM, NO_TOOLCHAIN = "wrong-system", "toolchain-missing"
CUDA_SETUP, PYTHON_SETUP = "cuda-setup", "python-setup"

OR_DOCKER = "or use --docker"
