"""Building XML in which any text stays text."""

import re
from xml.etree.ElementTree import Element, tostring

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tag(name: str, /, *content: Element | str, **attributes: str) -> Element:
    """A trailing underscore is dropped from an attribute's name, for the sake of `continue`."""
    element = Element(name, {key.removesuffix("_"): value for key, value in attributes.items()})
    element.text = "".join(each for each in content if isinstance(each, str))
    element.extend(each for each in content if not isinstance(each, str))
    return element


def serialised(element: Element) -> str:
    return _NOT_IN_XML.sub("", tostring(element, encoding="unicode"))
