"""Measurements: small tables computed from data that a reader may lack. One module per topic."""
