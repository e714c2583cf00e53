# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 00 · Start here
#
# *What is this course, and how do I use it?*
#
# You have eaten at three restaurants in a new town, and one of them was good. Tonight you can go
# back to it, or try a fourth. Going back is the better bet for tonight. But if you always take the
# better bet for tonight, you may live for years next door to a wonderful place and never find out.
#
# A doctor choosing between treatments has the same trouble, and so has a website choosing between
# headlines. Each choice earns something and teaches something, and you only ever learn about the
# option that you chose. Stripped of all its other details, this is the **multi-armed bandit
# problem**, named after the slot machine, or "one-armed bandit". It is the smallest problem in
# which a learner must decide what to find out, and it is the usual way in to reinforcement
# learning.
#
# By the end of this course you will have derived, written, tested and broken each of the standard
# methods for it. This first chapter gets you ready. You will
#
# - see where the course goes, and what it assumes,
# - try an exercise and a widget, to be sure that both work, and
# - find the tables of symbols and terms, to come back to later.
#
# Allow about 15 minutes, with the exercise.
#
# ## What you need
#
# **Python and a little NumPy.** You should be able to write a function, a loop and a small class,
# and to index an array and take its mean. We introduce anything rarer where it is needed.
#
# **Expectation and variance.** A random quantity $X$ that takes each value $x$ with probability
# $p(x)$ has the **expected value** $\mathbb{E}[X] = \sum_x p(x)\,x$: the average of many draws. Its
# **variance** is $\mathbb{E}[(X - \mathbb{E}[X])^2]$, and the square root of that, its **standard
# deviation**, is the typical distance of a draw from the average. We often use the normal
# distribution, the familiar bell curve, and write $\mathcal{N}(\mu, \sigma^2)$ for the one with mean
# $\mu$ and standard deviation $\sigma$.
#
# **A partial derivative**, mainly for chapter 08. If $f(x, y) = x^2 y$, then
# $\partial f / \partial x = 2xy$: the slope along $x$ while $y$ is held still. You will also need
# the chain rule, and the derivatives of $e^x$ and $\ln x$.
#
# One section of chapter 13 uses matrices, and will be easier if you have met them. You need no
# machine learning at all.
#
# ## The map
#
# Part I follows chapter 2 of Richard Sutton and Andrew Barto's *Reinforcement Learning: An
# Introduction* (second edition, MIT Press, 2018), which we call **the book**. We keep its notation,
# repeat its experiments and point to its figures and exercises by number. You don't need a copy:
# the explanations here are our own, and complete. Read Part I in order, because each chapter
# starts from a weakness of the one before.
#
# | Chapter | The question that it answers | Minutes |
# |---|---|---|
# | [01 · The k-armed bandit](01_k_armed_bandit.ipynb) | What exactly is the problem? | 60 |
# | [02 · Sample averages and ε-greedy](02_sample_averages.ipynb) | How do we estimate values without getting stuck? | 60 |
# | [03 · The incremental form](03_incremental_form.ipynb) | How do we learn without keeping every reward? | 50 |
# | [04 · Nonstationary problems](04_nonstationarity.ipynb) | What if the values change? | 80 |
# | [05 · Optimistic initial values](05_optimistic_values.ipynb) | Can a first guess do the exploring? | 50 |
# | [06 · Upper confidence bounds](06_ucb.ipynb) | Can we explore just where we are unsure? | 60 |
# | [07 · The gradient bandit](07_gradient_bandit.ipynb) | Can we learn what to do without estimating values? | 70 |
# | [08 · Why the gradient bandit works](08_gradient_proof.ipynb) | How can one noisy reward point uphill? | 150 |
# | [09 · Associative search](09_associative_search.ipynb) | What if the best arm depends on the situation? | 70 |
# | [10 · A parameter study](10_parameter_study.ipynb) | Which method is best, and how can we tell? | 75 |
#
# Part II goes beyond the book's chapter.
#
# | Chapter | The question that it answers | Minutes |
# |---|---|---|
# | [11 · Regret](11_regret.ipynb) | How well can any method do? | 90 |
# | [12 · Bayesian bandits](12_bayesian_bandits.ipynb) | What is prior knowledge worth? | 90 |
# | [13 · Real experiments](13_real_experiments.ipynb) | How do we use all this on real data? | 80 |
#
# The times include the exercises, and are only estimates. There is no prize for beating them.
#
# ## Running a chapter
#
# Every chapter comes with its results already in place, so you can simply read it. To take part,
# click a code cell and press **Shift+Enter**, which runs it and moves on. Work from the top,
# because later cells use names from earlier ones. *Run ▸ Run All Cells* does the whole chapter,
# usually within half a minute. Run this cell now.

# %%
import numpy as np

import bandit_lib as bl
from bandit_lib import course

# %% [markdown]
# It prints nothing when all is well. `bandit_lib`, or `bl` for short, is the course's small
# library. You will write each method yourself, as a dozen lines of plain Python, before we hand it
# to the library to be repeated thousands of times. `course` holds the exercise checker and the
# widgets.
#
# Our experiments are random, but each takes a `seed`, a number that fixes its random draws. So you
# should get the numbers that the text quotes, or very nearly if your version of NumPy differs from
# ours. Change a seed whenever you wonder whether a result was luck.
#
# Change anything else too. If you started the course with the `bandit-course` command, these
# notebooks are your own copies, and it never overwrites them. To get a fresh copy of a chapter,
# rename yours and run the command again.
#
# ## How exercises work
#
# An exercise is a cell with a gap, marked `...`, and a call to `course.check`. Fill the gap and run
# the cell. The check tries your answer on several inputs, including awkward ones. If something is
# wrong it shows the input, what came back and what it expected, and it names the likely mistake
# when it recognises one. Any correct way of writing the answer passes.
#
# Under each exercise are two hints and a worked solution, folded until you click them. Read the
# solution even when you have passed, since it often makes a further point. The text never depends
# on your answers, so you may skip an exercise and come back.
#
# ### Exercise 0A: what a lever is worth
#
# A slot machine pays `prizes[i]` with probability `chances[i]`. Both are NumPy arrays. Return the
# expected payout of one pull. To see the feedback, get it wrong first: try
# `return np.mean(prizes)`.


# %%
def my_expected_payout(prizes, chances):
    """Return the expected payout of one pull."""
    ...


course.check("expected_payout", my_expected_payout)


# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A prize that comes up one time in ten adds a tenth of itself to the average.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `prizes * chances` multiplies the arrays entry by entry. What is left to do?
#
# </details>

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def my_expected_payout(prizes, chances):
#     return np.sum(prizes * chances)
# ```
#
# This is $\sum_x p(x)\,x$. Prizes of 0, 1 and 10 with chances 0.5, 0.4 and 0.1 give
# $0 + 0.4 + 1 = 1.4$, a sum that the machine never actually pays. If we knew the chances for every
# lever, this one line would end the course. The whole difficulty is that we don't.
#
# </details>

# %% [markdown]
# Save the notebook (**Ctrl+S**, or **Cmd+S** on a Mac) and the verdict is saved with it. In a
# terminal, `bandit-course progress` then lists what you have passed, and what to do next.
#
# ## Check that widgets work
#
# A widget is a picture with controls. Until you run its cell you see only the picture, and that is
# also all that you get on a web page. This one pulls the lever of a machine that pays 0, 1 or 10
# with chances 0.5, 0.4 and 0.1, and plots the average payout so far. Run the cell and drag the
# slider. How many pulls would you want before you trusted the average?


# %%
def draw_average(pulls):
    payouts = np.random.default_rng(0).choice([0, 1, 10], p=[0.5, 0.4, 0.1], size=pulls)
    n = np.arange(1, pulls + 1)
    fig, ax = bl.figure()
    ax.plot(n, payouts.cumsum() / n, label="average so far")
    ax.axhline(1.4, color=bl.COLOURS["truth"], linestyle="--", label="expected payout")
    ax.set(xlabel="Pulls", ylabel="Payout", xlim=(0, 1000), ylim=(0, 3.5))
    ax.legend(frameon=False, loc="upper right")
    return fig


course.explore(draw_average, pulls=course.slider("Pulls", range(20, 1001, 20), 300))

# %% [markdown]
# **Widget.** The average payout swings widely at first, and settles only slowly towards the
# expected payout. After 300 pulls it is still 1.8, and after 1,000 it is 1.39.
#
# A few pulls can mislead badly, and many pulls are expensive if the lever is a poor one. That
# tension is the subject of the next thirteen chapters.
#
# If the line grew as you dragged, everything works. If not, find your symptom here.
#
# | What you see | The cure |
# |---|---|
# | A picture with no slider | Run the imports cell, then the widget's cell. Widgets need a running notebook, so a web page has none. |
# | `NameError` | An earlier cell has not been run. Choose *Run ▸ Run All Cells*. |
# | `No module named 'bandit_lib'` | The notebook is using another Python. Close JupyterLab, and start it with `bandit-course`. In VS Code, click *Select Kernel* and pick the environment that has the course, usually `.venv`. |
# | "Error displaying widget", or a slider that does nothing | The widget belongs to an earlier run of the notebook. Run the cells again. If that fails, save and reload the browser page first. |
# | Text in place of the picture | This Jupyter lacks the widget extension. Start the course with `bandit-course`, which has it. |
#
# ## Notation
#
# There is no need to learn this table now. Each symbol is explained in the chapter shown. As a
# rule, a capital letter is a random quantity, such as the reward that happened to come, and a small
# letter is a fixed one. Steps count from 1. Arms count from 0, as they do in Python.
#
# | Symbol | Meaning | In code | Chapter |
# |---|---|---|---|
# | $k$ | the number of arms | `k` | 01 |
# | $t$, $T$ | the step, and the number of steps in a run | `t`, `steps` | 01 |
# | $A_t$, $R_t$ | the arm pulled at step $t$, and its reward | `A`, `R` | 01 |
# | $q_*(a)$ | the true value of arm $a$: its expected reward | `values` | 01 |
# | $Q_t(a)$ | the estimate of that value, as step $t$ begins | `Q` | 01 |
# | $\sigma$ | the standard deviation of a reward about its value | `noise` | 01 |
# | $\mathbf{1}[\ldots]$ | 1 if the condition holds, and otherwise 0 | | 02 |
# | $N_t(a)$ | the pulls of arm $a$ before step $t$ | `N` | 02 |
# | $\varepsilon$ | the probability of exploring | `epsilon` | 02 |
# | $R_n$, $Q_n$ | one arm's $n$th reward, and its estimate just before | | 03 |
# | $Q_1$ | the initial estimate | `initial` | 03 |
# | $\alpha$ | the step size | `step_size`, `alpha` | 03 |
# | $\delta$ | the standard deviation of a value's change in one step | `drift` | 04 |
# | $c$ | the weight of the bonus for uncertainty | `c` | 06 |
# | $H_t(a)$ | the preference for arm $a$ | `H` | 07 |
# | $\pi_t(a)$ | the probability of pulling arm $a$ | `pi` | 07 |
# | $\bar R_t$ | the baseline: the mean reward before step $t$ | `R_bar` | 07 |
# | $J$ | the expected reward of the next pull | `J` | 08 |
# | $S_t$ | the context, or colour, shown at step $t$ | `S`, `context` | 09 |
# | $\Delta_a$ | the gap: the best value less that of arm $a$ | `gaps` | 11 |
# | $L_T$ | the regret after $T$ steps | `regret` | 11 |
# | $\mu$, $v$ | the mean and variance of a belief about a value | `mu`, `v` | 12 |
#
# ## Glossary
#
# Many readers know the book in its Chinese edition, so we give the Chinese terms too.
#
# | Term | 中文 | In brief | Chapter |
# |---|---|---|---|
# | k-armed bandit | k臂赌博机 | a repeated choice among $k$ options of unknown worth | 01 |
# | reward | 收益 | the number that a pull pays | 01 |
# | action value | 动作价值 | an arm's expected reward | 01 |
# | greedy | 贪心 | having the highest estimate | 01 |
# | exploit | 开发 | to pull a greedy arm | 01 |
# | explore | 试探 | to pull another arm, in order to learn | 01 |
# | regret | 遗憾 | the expected reward lost by not pulling the best arm | 01 |
# | sample average | 采样平均 | the mean of an arm's rewards so far | 02 |
# | incremental | 增量式 | updated from the last estimate and the new reward | 03 |
# | step size | 步长 | how far an update moves towards its target | 03 |
# | nonstationary | 非平稳 | having true values that change | 04 |
# | exponential recency-weighted average | 指数近因加权平均 | an average in which old rewards fade | 04 |
# | optimistic initial values | 乐观初始值 | first estimates set too high on purpose | 05 |
# | upper confidence bound | 置信度上界 | the most that an arm could plausibly be worth | 06 |
# | preference | 偏好函数 | a score that sets an arm's chance of being pulled | 07 |
# | baseline | 基线 / 基准项 | the level that a reward is compared with | 07 |
# | stochastic gradient ascent | 随机梯度上升 | climbing by noisy steps that point uphill on average | 08 |
# | log-derivative trick | 对数导数技巧 | writing $\nabla \pi$ as $\pi \nabla \ln \pi$ | 08 |
# | associative search | 关联搜索 | learning the best arm for each situation | 09 |
#
# ## Summary
#
# - A bandit problem is a repeated choice in which you learn only about the option that you take.
# - Run each chapter from the top. Fill in the `...` of an exercise, read the feedback, and save.
# - If a slider is missing, run its cell.
#
# Now go and pull some levers.
#
# [01 · The k-armed bandit →](01_k_armed_bandit.ipynb)
