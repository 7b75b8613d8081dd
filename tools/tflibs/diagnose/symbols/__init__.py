"""The job of `why`: from a symbol's name and some binaries to the reason that it is undefined."""
