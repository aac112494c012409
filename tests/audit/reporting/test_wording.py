from helpers.audit.reporting import wording
from helpers.bias.cues import standard_cues


def test_the_report_has_a_name_for_every_standard_cue():
    assert set(standard_cues()) <= set(wording._SUBJECTS)
