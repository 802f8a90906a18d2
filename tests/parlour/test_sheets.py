from parlour.base import sheet_of


def test_a_precise_figure_keeps_its_digits_beside_noisy_ones():
    found = [(0.37, 0.01), (12.34, 2.1), (8.76, 0.52)]
    rows = [(value, value - margin * 1.01, value + margin * 1.01) for value, margin in found]
    sheet = sheet_of("", ["left", "left_ci_low", "left_ci_high"], [*rows, (None, None, None)])
    assert [cell for (cell,) in sheet.rows] == ["0.37 ±0.01", "12.3 ±2.1", "8.8 ±0.5", ""]
