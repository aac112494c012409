def test_handouts_never_replace_a_students_work(command, tmp_path):
    (tmp_path / "student").mkdir()
    status, _, errors = command("handouts", tmp_path)
    assert status == 2
    assert "already exists" in errors
