"""From a figure to a picture that is sharp on a dense screen, small to store and quick to show."""

import base64
import io
import re
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from .protocols import Floats

SHARPNESS = 2  #: Pixels drawn for each one shown, across and down.
_CJK = re.compile("[\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef]")
_CJK_FONTS = (  # Linux's, Windows' and then macOS's
    "Noto Sans CJK SC, Noto Sans CJK JP, Noto Sans SC, Source Han Sans SC, WenQuanYi Zen Hei, "
    "WenQuanYi Micro Hei, Droid Sans Fallback, Noto Serif CJK JP, Microsoft YaHei, SimHei, "
    "Yu Gothic, Malgun Gothic, PingFang SC, Hiragino Sans GB, Heiti TC, Arial Unicode MS"
)


def choose_fonts(figure: Figure) -> None:
    """Set Chinese, Japanese and Korean text in a font that has it, if one is installed."""
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
        if axis.units is not None:
            axis.get_ticklabels()  # writes the names of categories
    for text in figure.findobj(Text):
        if _CJK.search(text.get_text()):
            installed = get_font_names()
            fonts = [font for font in _CJK_FONTS.split(", ") if font in installed]
            text.set_fontfamily(list(dict.fromkeys([*fonts, *text.get_fontfamily()])))


def pixels(figure: Figure) -> Image.Image:
    """Draw a figure once. (`savefig` draws it twice if it has a layout to solve.)"""
    dpi, canvas = figure.dpi, figure.canvas
    try:
        figure.dpi = SHARPNESS * dpi
        agg: Any = FigureCanvasAgg(figure)
        agg.draw()
        return Image.fromarray(np.asarray(agg.buffer_rgba())).convert("RGB")
    finally:
        figure.dpi = dpi
        figure.set_canvas(canvas)


def png(image: Image.Image) -> bytes:
    """Encode a picture to keep. In 256 colours, four times the pixels take no more room."""
    file = io.BytesIO()
    image.quantize().save(file, "png")
    return file.getvalue()


def jpeg(image: Image.Image) -> bytes:
    """Encode a passing frame, many times quicker than `png`."""
    file = io.BytesIO()
    image.save(file, "jpeg", quality=92, subsampling=0)
    return file.getvalue()


def output(image: Image.Image) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return a picture as a notebook's data, and the metadata that sets its size on the page."""
    size = {"width": image.width // SHARPNESS, "height": image.height // SHARPNESS}
    return {"image/png": base64.b64encode(png(image)).decode("ascii")}, {"image/png": size}


class Margins:
    """Lends one frame's layout to the next, as solving it is half the cost of drawing."""

    def __init__(self) -> None:
        self._solved: dict[str, tuple[list[Any], list[Any], Floats]] = {}

    def pixels(self, figure: Figure) -> Image.Image:
        """Draw a frame in the margins of an earlier one that was like it, if its words fit."""
        if not isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
            return pixels(figure)
        FigureCanvasAgg(figure)  # or measuring a word would set up a whole export
        if (outline := _outline(figure)) in self._solved:
            boxes, places, room = self._solved[outline]
            figure.set_layout_engine("none")
            for ax, box in zip(figure.axes, boxes, strict=True):
                ax.set_position(box)
                ax.set_in_layout(True)
            for text, place in zip(figure.texts, places, strict=True):
                text.set_position(place)
            if (_reach(figure) <= room + 1).all():
                return pixels(figure)
            figure.set_layout_engine(engine)
        image = pixels(figure)
        figure.set_layout_engine("none")
        boxes = [ax.get_position(original=True) for ax in figure.axes]
        self._solved[outline] = boxes, [t.get_position() for t in figure.texts], _reach(figure)
        return image


def _outline(figure: Figure) -> str:
    """Describe what a layout depends on, apart from the words that `_reach` measures."""
    titles = [*figure.texts, *(ax.title for ax in figure.axes)]
    lines = [len(title.get_text().splitlines()) for title in titles]
    axes = [(ax.axis(), ax.get_xlabel(), ax.get_ylabel()) for ax in figure.axes]
    names = [tick.label1.get_text() for ax in figure.axes for tick in ax.yaxis.majorTicks]
    return repr([figure.bbox.bounds, len(figure.legends), lines, axes, names])


def _reach(figure: Figure) -> Floats:
    """Return how far each panel's labels and legend stick out on each side, in pixels."""
    choose_fonts(figure)
    found = []
    for ax in figure.axes:
        words = [*ax.texts, *filter(None, [ax.get_legend()])]
        box = Bbox.union([ax.bbox, *(word.get_window_extent() for word in words)])
        found.append(abs(box.get_points() - ax.bbox.get_points()))
    return np.array(found)
