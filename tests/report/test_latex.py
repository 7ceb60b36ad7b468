"""The signs that hopscope writes, as pdfLaTeX sets them."""

from hopscope.report.markup import Column, Table, as_latex
from tests.latex import typeset


def test_quotation_marks_and_signs_need_no_package(tmp_path):
    (tmp_path / "tables").mkdir()
    table = Table("“b” minus ‘a’", [Column("ρ ± σ", ["2 × 3…", "−1 †"])], ["Is it “b”?"])
    (tmp_path / "tables/one.tex").write_text(as_latex(table))
    text = typeset(tmp_path, tmp_path)
    assert "“b” minus ‘a’" in text
    assert "U+" not in text
