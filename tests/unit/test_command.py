import csv
import io
import json

import nbformat
import pytest
from nbformat import v4

from bandit_course.command import main
from bandit_course.progress import catalogue
from tests.regression.chapter import CHAPTERS


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        main(list(words))
        return capsys.readouterr().out

    return run


def save(path, time="2030-01-01", encoding="utf-8", **statuses):
    """Write a notebook with one saved check for each exercise."""
    cells = []
    for name, status in statuses.items():
        record = {"exercise": name, "status": status} | ({} if time is None else {"time": time})
        output = v4.new_output("display_data", {}, metadata={"bandit_course": record})
        cells.append(v4.new_code_cell("open('ran', 'w')", outputs=[output]))
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(v4.new_notebook(cells=cells)), encoding=encoding)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_copies_are_unpaired_and_hold_nothing_of_the_tests(run, tmp_path):
    run("copy", "my 课程/deep")
    copies = sorted((tmp_path / "my 课程/deep").iterdir())
    assert [path.name for path in copies] == [f"{name}.ipynb" for name in CHAPTERS]
    for path in copies:
        text = path.read_text(encoding="utf-8")
        nbformat.validate(json.loads(text))
        assert '"jupytext"' not in text
        assert '"series"' not in text
        assert '"image/png"' in text


def test_copying_again_adds_what_is_missing_and_keeps_the_rest(run, tmp_path):
    run("copy")
    edited, lost = (tmp_path / "my-course" / f"{name}.ipynb" for name in CHAPTERS[:2])
    edited.write_bytes(b"my work")
    lost.unlink()
    said = run("copy")
    assert edited.read_bytes() == b"my work"
    assert lost.exists()
    assert "Added 1 of" in said
    assert edited.name in said.partition("Kept")[2]
    assert lost.name not in said


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["copy", "file"], "file is a file"),
        (["copy", "file/below"], "cannot write"),
        (["progress", "nowhere"], "not a folder, so not counted: nowhere"),
        (["progress", "--csv", "file"], "takes a .csv file"),
    ],
)
def test_bad_arguments_name_the_cause(run, tmp_path, words, cause):
    (tmp_path / "file").write_bytes(b"kept")
    with pytest.raises(SystemExit, match=cause):
        run(*words)
    assert (tmp_path / "file").read_bytes() == b"kept"


def test_a_fresh_copy_is_all_untried(run):
    run("copy")
    said = run("progress")
    assert f"0 of {len(catalogue())} exercises pass. Next: do exercise 0A in 00_start" in said
    assert "Note" not in said


def test_progress_by_chapter_without_running_anything(run, tmp_path):
    save(tmp_path / "a/start.ipynb", expected_payout="passed")
    save(tmp_path / "a/renamed.ipynb", sample_average="passed", greedy="failed")
    lines = {
        line.split()[0]: line.split()[1:] for line in run("progress", "a").splitlines() if line
    }
    assert lines["02_sample_averages"][:3] == ["2A", "2B", "2C"]
    (row,) = rows(run("progress", "a", "--csv"))
    assert (row["passed"], row["failed"], row["02_sample_averages"]) == ("2", "1", "1")
    assert (row["next"], row["2B greedy"]) == ("exercise 1A", "failed")
    assert not (tmp_path / "ran").exists()


def test_the_last_check_counts_and_a_fresh_copy_hides_nothing(run, tmp_path):
    save(tmp_path / "a/1.ipynb", "2030-01-02", greedy="failed")
    save(tmp_path / "a/2.ipynb", "2030-01-01", greedy="passed", sample_average="passed")
    save(tmp_path / "a/3.ipynb", None, greedy="untried", sample_average="untried")
    (row,) = rows(run("progress", "a", "--csv"))
    assert (row["2A sample_average"], row["2B greedy"]) == ("passed", "failed")


def test_a_finished_course(run, tmp_path):
    save(tmp_path / "a/all.ipynb", **dict.fromkeys(catalogue(), "passed"))
    assert "You have finished the course." in run("progress", "a")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        *((bad, "is damaged") for bad in (b"", b'{"cells": [', b"[]", b"\xff\x00\x9c", b"{}")),
        (b'{"cells": [{"outputs": [{"metadata": {"bandit_course": 3}}]}]}', "is damaged"),
        (b'{"cells": []}', "holds no saved check"),
    ],
)
def test_other_notebooks_are_named_and_the_rest_still_count(run, tmp_path, content, note):
    save(tmp_path / "a/good.ipynb", encoding="utf-8-sig", greedy="passed", no_such_thing="passed")
    (tmp_path / "a/odd.ipynb").write_bytes(content)
    said = run("progress", "a")
    assert f"odd.ipynb {note}" in said
    assert "1 of " in said


def test_a_class_gets_a_row_each_and_names_stay_text(run, tmp_path):
    names = ["小明", "=1+1", "@home", "007", "mar-1", "a, b", "martin2"]
    for name in names:
        save(tmp_path / name / "work.ipynb", greedy="passed")
    assert [line.rpartition("  ")[2] for line in run("progress", *names).splitlines()[2:]] == names
    run("progress", *names, "--csv", "class.csv")
    table = rows((tmp_path / "class.csv").read_text(encoding="utf-8-sig"))
    expected = ["小明", "'=1+1", "'@home", "'007", "'mar-1", "a, b", "martin2"]
    assert [(row["folder"], row["passed"]) for row in table] == [(name, "1") for name in expected]
