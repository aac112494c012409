"""A user's models: get their `predictions`, and then see `assessment` for the questions asked."""
