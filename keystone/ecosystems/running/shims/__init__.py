"""Small scripts that stand before a program on PATH. There are two kinds.

`keep` is for an interpreter, whose reporter is loaded through a variable. It puts our entry back
in that variable, and steps aside.

`watch` is for a runner that no variable can make report. It runs a test command with the flags
that we need, and leaves a record of its output and exit status that no redirection can hide.
"""
