"""Brings the files of a workspace in line with a plan, and harms none of the user's."""
