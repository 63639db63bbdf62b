from dots_tui.notation.spreadsheet import as_csv, unguarded


def test_formulas_stay_text_and_numbers_stay_numbers():
    rows = [["=1+1", -3, 0.5], ["@a", "+b", "-c"], ['Zoë, "Z"', "a=b", None], ["a;=1+1", 2]]
    assert as_csv(rows) == '\'=1+1,-3,0.5\r\n\'@a,\'+b,\'-c\r\n"Zoë, ""Z""",a=b,\r\n"a;=1+1",2\r\n'


def test_only_a_guarding_apostrophe_is_taken_off():
    assert [*map(unguarded, ["'=1+1", "'t Hooft"])] == ["=1+1", "'t Hooft"]
