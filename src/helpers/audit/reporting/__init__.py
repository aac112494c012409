"""Findings in words. No other room of the audit words one.

`figures`, `cautions` and `steps` make the stored findings from what the other rooms `measured`.
`summary`, and the summaries of probes, models and cleaning, print those findings.
"""
