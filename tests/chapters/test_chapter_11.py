def test_a_users_file_whose_words_already_decide_the_label(rerun, three_classes):
    """Each class has words of its own, so reversing the signature cannot fool the model."""
    page = rerun("11_audit", corpus=str(three_classes), signature="<b>Kind</b> regards", seed="1")
    assert "210 training rows, 66 test rows, 6 sent before" in page.text
    assert "Test against chance (0.333)" in page.text
    assert "sent again False 60 0 True 0 6" in page.text  # each is caught, and no other row
    assert "the model had noticed" not in page.found
    assert any("With the signature reversed, they score" in text for text in page.withheld)
