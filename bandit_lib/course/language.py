"""The language of the feedback and the controls. It is English until a notebook asks otherwise."""

import gettext

_catalogue = gettext.NullTranslations()


def _(message: str) -> str:
    """Translate a whole message. Fill in its named fields afterwards, with `format`."""
    return _catalogue.gettext(message) if message else ""


def ngettext(singular: str, plural: str, n: int) -> str:
    """Translate a message whose wording depends on a count."""
    return _catalogue.ngettext(singular, plural, n)


def N_(message: str) -> str:
    """Mark a message that is made on import, for `_` to translate when it is shown."""
    return message
