MARKUP = "</iframe><img src=x onerror=document.title=1>"


def auditing(visitor, name, rows):
    visitor.presses("Audit pairs")
    visitor.drops("#audit", name, rows)
    return visitor


def test_pairs_are_audited_once_their_columns_are_named(visit, address):
    visitor = auditing(visit(address), "empty.csv", "\n")
    visitor.sees("#audit [role=alert]", "empty.csv")
    rows = f"said,mood\nIt is good {MARKUP},up\nIt is not good {MARKUP},down\nA warm room,up\nA cold room,down\n"
    visitor.drops("#audit", "moods.csv", rows)
    visitor.chooses("select[name=text]", "said")
    visitor.chooses("select[name=label]", "mood")
    visitor.chooses("select[name=layout]", "On the row below its original")
    assert "2 revisions of 2 seeds" in visitor.downloads("Download the report", "moods.audit.html")
    visitor.enters("#audit")
    visitor.sees("h1", "Audit of moods.csv")
    assert visitor.all("img") == []


def test_a_half_mapped_file_gives_no_report(visit, address):
    rows = "".join(f"The {thing} is good,up,The {thing} is bad,down\n" for thing in ("bed", "tea", "bus", "map"))
    visitor = auditing(visit(address), "moods.csv", f"said,mood,after,then\n{rows}")
    visitor.chooses("select[name=text]", "said")
    visitor.chooses("select[name=label]", "mood")
    visitor.waits()
    assert not visitor.all("#audit iframe")
    visitor.chooses("select[name=layout]", "On its original's row, in other columns")
    visitor.chooses("select[name=revised_text]", "after")
    visitor.waits()
    assert not visitor.all("#audit iframe")
    visitor.chooses("select[name=revised_label]", "then")
    assert "4 revisions of 4 seeds" in visitor.find("#audit iframe").get_attribute("srcdoc")
