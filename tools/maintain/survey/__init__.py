"""Derives the op map and the file map of a lean build from TensorFlow's source.

It compiles every kernel file once, without optimisation, and reads from the objects what each
registers, defines and uses. Run `python -m maintain.survey --help`.
"""
