import numpy as np

from tests.regression.chapter import Chapter

chapter = Chapter("00_start")


def test_the_average_swings_and_settles():
    average = chapter.definitions()["draw_average"](1000).axes[0].lines[0].get_ydata()
    errors = np.abs(average - 1.4)
    chapter.says(
        "swings widely at first, and settles only slowly",
        holds=np.ptp(average[:50]) > 5 * np.ptp(average[500:]) and errors[199] > 0.2 > errors[-1],
    )
    chapter.says(
        "After 300 pulls it is still «1.8», and after 1,000 it is «1.39»",
        *average[[299, 999]],
        within=(0.05, 0.005),
    )
