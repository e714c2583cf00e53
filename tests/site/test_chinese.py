"""The Chinese edition of the site, and the switch between the two."""

import re

from playwright.sync_api import expect

from .built import CHINESE, SITE, START, download, exercise, submit, write

ANSWER = "def my_expected_payout(prizes, chances):\n    return {}"


def test_the_switch_keeps_place_and_answer_and_feedback_is_chinese(visit, tmp_path):
    page, name = visit(START), "expected_payout"
    expect(submit(page, name, ANSWER.format("np.mean(prizes)"))).to_contain_text("Not yet")
    exercise(page, name).evaluate("box => box.scrollIntoView()")
    page.get_by_role("link", name="中文", exact=True).click()
    expect(page.locator("html")).to_have_attribute("lang", "zh")
    box = exercise(page, name)
    expect(box).to_be_in_viewport()
    expect(box.get_by_role("textbox")).to_contain_text("np.mean(prizes)")
    for code, verdict in [("np.mean(prizes)", "还不对"), ("prizes @ chances", "正确")]:
        write(page, name, ANSWER.format(code))
        box.get_by_role("button", name="检查").click()
        expect(box.get_by_role("status")).to_contain_text(verdict)
    saved = download(page, page.get_by_text("下载笔记本").first, tmp_path).read_text(
        encoding="utf-8"
    )
    assert "prizes @ chances" in saved and r"set_language(\"zh\")" in saved


def test_controls_and_search_are_chinese(visit):
    page = visit(f"zh/{START}")
    expect(page.get_by_role("slider")).to_have_accessible_name(re.compile("拉动"))
    page.goto("zh/search.html?q=置信度上界")
    expect(page.locator("#results li").first.get_by_role("link")).to_have_text("06 · 置信度上界")


def test_no_bold_is_left_as_asterisks():
    for path in CHINESE:
        html = (SITE / path).read_text(encoding="utf-8")
        assert "**" not in re.sub(r"(?s)<(pre|code|script|textarea).*?</\1>|<[^>]*>", "", html), (
            path
        )
