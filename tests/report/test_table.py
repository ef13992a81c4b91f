from whosaid.report.table import Table


def test_wide_and_combining_characters_line_up():
    rows = [["你好", "5.00%"], ["cafe\u0301", "12.50%"], ["a", "-"]]
    assert Table("Scores", ["name", "cpWER"], rows).as_text().splitlines()[1:] == [
        "  name   cpWER",
        "  你好   5.00%",
        "  cafe\u0301  12.50%",
        "  a          -",
    ]
