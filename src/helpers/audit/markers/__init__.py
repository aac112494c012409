"""The phrases and markers that give a class away. Start at `search`; `marker` has the value.

A marker begins as one of the `cores` of the texts that is among the `candidates` of its class.
`growing` adds the `parts` that always come with it, and `trimming` gives back any honest text.
"""
