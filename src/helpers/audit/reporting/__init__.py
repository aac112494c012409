"""Findings in words. No other room of the audit words one.

`figures`, `cautions` and `steps` make the stored findings from what the other rooms `measured`.
`summary`, `model_summary` and `cleaning_summary` make what is printed from those findings.
"""
