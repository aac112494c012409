"""Does a shortcut exist? A probe is a cue, fitted on some rows and scored on the others.

Start at `probes`.
"""
