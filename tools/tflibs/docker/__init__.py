"""The Dockerfile that builds a plan."""

from tflibs.docker.files import render_dockerfile

__all__ = ["render_dockerfile"]
