"""An update while the notebook is open, given from JupyterLab's own terminal."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, page  # noqa: F401
from tests.browser.lab import course_server, menu, notebook

from .samples import read, standings, texts


@pytest.mark.slow
@pytest.mark.parametrize("released", ["jupyterlab"], indirect=True)
def test_unsaved_work_survives_an_update(page, command, released, tmp_path):  # noqa: F811
    path = released / "00_start.ipynb"

    def answer(dialog):
        with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
            page.get_by_role("button", name=dialog).click()

    with course_server(tmp_path) as (url, token):
        page.goto(f"{url}?token={token}")
        expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        notebook(page).locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.press("ControlOrMeta+End")
        page.keyboard.insert_text("\nunsaved = 1")

        terminal = page.context.browser.new_page()
        terminal.set_default_timeout(120_000)
        terminal.goto(f"{url}lab/workspaces/other?token={token}")
        terminal.locator(".jp-LauncherCard", has_text="Terminal").click()
        terminal.locator(".xterm-screen").click()
        terminal.keyboard.type("bandit-course update > said; mkdir finished\n")
        expect(terminal.locator(".jp-DirListing-content")).to_contain_text("finished")
        terminal.close()
        assert "Updated 3 notebooks" in (released / "said").read_text()

        menu(page, "File", "Save Notebook")
        answer("Overwrite")
        assert "Updated 1 notebook." in command("update")
        assert "unsaved = 1" in "".join(texts(read(path)))

        menu(page, "File", "Reload Notebook from Disk")
        if (confirm := page.get_by_role("button", name="Reload", exact=True)).count():
            confirm.click()
        expect(notebook(page).locator(".jp-Cell")).to_have_count(len(read(path)["cells"]))
        with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
            menu(page, "File", "Save Notebook")
    assert "is up to date" in command("update")
    assert standings(command)["expected_payout"] == "passed"
