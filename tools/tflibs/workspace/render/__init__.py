"""Prints a plan as the text of Bazel's files."""

from tflibs.workspace.render.files import Rendered, render_machine_rc, render_plan

__all__ = ["Rendered", "render_machine_rc", "render_plan"]
