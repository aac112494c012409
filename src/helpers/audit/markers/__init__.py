"""The phrases and markers that give a class away. Start at `search`; `marker` has the value.

`lines`, `tags`, `shapes`, `symbols` and `whitespace` each find one kind in a text.
"""
