from .answers import answers
from .mutating import mutants

SOLUTION = "def f(a, b):\n    return np.sum(a - b)"


def test_a_label_says_what_was_changed():
    made = mutants(SOLUTION, 20)
    assert len(made) == 7
    for label, source in made.items():
        before, after = label.strip("`").split("` became `")
        assert source == SOLUTION.replace(before, after) != SOLUTION


def test_every_answer_compiles_and_has_a_label_of_its_own():
    corpus = list(answers())
    for answer in corpus:
        compile(answer.source, f"{answer.exercise}: {answer.label}", "exec")
    assert len({(answer.exercise, answer.label) for answer in corpus}) == len(corpus)
