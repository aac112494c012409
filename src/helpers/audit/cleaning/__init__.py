"""Which removals to suggest; and making them, splitting the rows, and writing the files."""
