from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from bandit_course import outline
from bandit_course.cells import Chapter, source
from bandit_course.progress import catalogue
from bandit_course.spreadsheets import aligned

from .samples import check, checks, notebook, read, rows, standings, write

ANSWER = "def my_greedy(Q, rng):\n    return 0\n"
CHECK = 'course.check("greedy", my_greedy)'
CHANGED, UNCHECKED = "changed since its check", "answered, not checked"


def test_a_fresh_copy_is_all_untried(command):
    command("copy")
    said = command("progress")
    assert f"0 of {len(catalogue())} exercises pass. Next: do exercise 0A in 00_start" in said
    assert "Note" not in said
    assert set(standings(command).values()) == {"untried"}


def test_progress_by_chapter_without_running_anything(command):
    write("a/start.ipynb", checks(expected_payout="passed"))
    write("a/renamed.ipynb", checks(sample_average="passed", greedy="failed"))
    lines = [line.split()[:4] for line in command("progress", "a").splitlines()]
    assert ["02_sample_averages", "2A", "2B", "2C"] in lines
    (row,) = rows(command("progress", "a", "--csv"))
    assert (row["passed"], row["failed"], row["02_sample_averages"]) == ("2", "1", "1")
    assert (row["next"], row["2B greedy"]) == (
        f"exercise {[*catalogue().values()][1].label}",
        "failed",
    )
    assert not Path("ran").exists()


def test_the_last_check_counts_and_its_file_is_named(command):
    write("a/06_ucb-Copy1.ipynb", checks("2030-01-02", ucb="failed"))
    write("a/06_ucb.ipynb", checks("2030-01-01", ucb="passed", greedy="passed"))
    write("a/fresh.ipynb", checks(None, ucb="untried", greedy="untried"))
    found = standings(command, "a")
    assert (found["greedy"], found["ucb"]) == ("passed", "failed")
    said = command("progress", "a")
    assert "06_ucb-Copy1.ipynb counted and 06_ucb.ipynb did not" in said
    assert "fresh" not in said


def test_a_finished_course_and_a_route(command):
    write("a/all.ipynb", checks(**dict.fromkeys(catalogue(), "passed")))
    assert "You have finished the course." in command("progress", "a")
    first, second, *rest = outline.routes()["book"].exercises
    write("b/some.ipynb", checks(**{first: "passed", "regret_from_pulls": "passed"}))
    expected = f"1 of {len(rest) + 2} exercises pass. Next: do exercise {catalogue()[second].label}"
    assert expected in command("progress", "b", "--route", "book")


@pytest.mark.parametrize(
    ("now", "standing"),
    [
        (f"{ANSWER}{CHECK}", "passed"),
        (f"# Done!\n{ANSWER}\n{CHECK}  # yes\n".replace("\n", "\r\n"), "passed"),
        (f"{ANSWER}{CHECK}".replace("0", "1"), CHANGED),
        (f"{ANSWER}{CHECK}".replace("    ", ""), CHANGED),
    ],
)
def test_an_edit_after_the_check_shows(command, now, standing):
    content = notebook(f"{ANSWER}{CHECK}")
    check(content["cells"][0], "greedy", "passed")
    content["cells"][0]["source"] = now
    write("a/work.ipynb", content)
    assert standings(command, "a")["greedy"] == standing


def test_a_kernel_records_the_code_even_of_an_answer_in_another_cell(command):
    right = "def mine(prizes, chances):\n    return prizes @ chances\n"
    cells = ["from bandit_lib import course", right, '\ncourse.check("expected_payout", mine)\n\n']
    content = NotebookClient(nbformat.from_dict(notebook(*cells))).execute()
    write("a/work.ipynb", content)
    assert standings(command, "a")["expected_payout"] == "passed"
    content["cells"][1]["source"] = right.replace("@", "+")
    write("a/work.ipynb", content)
    assert standings(command, "a")["expected_payout"] == CHANGED


def test_an_answer_without_a_verdict_is_not_called_untried(command, released):
    before = standings(command)
    for path in released.glob("*.ipynb"):
        content = read(path)
        for cell in content["cells"]:
            if cell["cell_type"] == "code":
                cell |= {"outputs": [], "source": f"# Later.\n{source(cell)}"}
        write(path, content)
    expected = {name: s if s == "untried" else UNCHECKED for name, s in before.items()}
    assert standings(command) == expected
    assert "Answered, not checked" in command("progress")
    command("update")
    assert standings(command) == expected


def test_an_answer_typed_over_the_shipped_output_is_not_called_untried(command):
    command("copy")
    content = read(path := "my-course/02_sample_averages.ipynb")
    content["cells"][Chapter("", content).exercises["greedy"].cell]["source"] = ANSWER + CHECK
    write(path, content)
    assert standings(command)["greedy"] == UNCHECKED


def test_a_teachers_exercises_show_and_slips_do_not(command):
    content = notebook(
        "> Now:\n### Exercise 3A: arms",
        'course.check("arms_needed", 12)',
        'course.check("days_needed", 3)',
        'my_cost = ...\ncourse.check("cost", my_cost)',
        'course.check("sample_averge", mine)',
        'spelling.check("word")',
    )
    check(content["cells"][1], "arms_needed", "passed")
    check(content["cells"][2], "days_needed", "failed")
    check(content["cells"][4], "sample_averge", "failed")
    write("a/week3.ipynb", content)
    expected = {"arms_needed": "passed", "days_needed": "failed", "cost": "untried"}
    assert standings(command, "a") == expected
    assert command("progress", "a").splitlines()[1].split() == [
        "week3",
        "3A",
        "days_needed",
        "cost",
    ]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        *((bad, "is damaged") for bad in (b"", b'{"cells": [', b"[]", b"\xff\x00\x9c", b"{}")),
        (b'{"cells": [{"outputs": [{"metadata": {"bandit_course": 3}}]}]}', "is damaged"),
        (b'{"cells": []}', "holds no saved check"),
    ],
)
def test_other_notebooks_are_named_and_the_rest_still_count(command, content, note):
    write("a/good.ipynb", checks(greedy="passed"), encoding="utf-8-sig")
    Path("a/odd.ipynb").write_bytes(content)
    said = command("progress", "a")
    assert f"odd.ipynb {note}" in said
    assert "\n1 of " in said


def test_a_class_gets_a_row_each_and_names_stay_text(command):
    names = ["小明", "=1+1", "@home", "007", "mar-1", "a, b", "martin2"]
    for name in names:
        write(f"{name}/work.ipynb", checks(greedy="passed"))
    assert [
        line.rpartition("  ")[2] for line in command("progress", *names).splitlines()[2:]
    ] == names
    command("progress", *names, "--csv", "class.csv")
    table = rows(Path("class.csv").read_text(encoding="utf-8-sig"))
    expected = ["小明", "'=1+1", "'@home", "'007", "'mar-1", "a, b", "martin2"]
    assert [(row["folder"], row["passed"]) for row in table] == [(name, "1") for name in expected]


def test_columns_allow_for_wide_characters():
    assert aligned([["第三周", "x"], ["week", "y"]]) == ["第三周  x", "week    y"]
