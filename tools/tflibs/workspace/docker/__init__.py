"""The Dockerfile that builds a plan."""

from tflibs.workspace.docker.files import render_dockerfile

__all__ = ["render_dockerfile"]
