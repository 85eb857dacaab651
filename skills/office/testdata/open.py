"""Print what openpyxl finds in a workbook and python-pptx in a deck, as JSON."""
import json
import sys

import openpyxl
import pptx

formulas = openpyxl.load_workbook(sys.argv[1]).active
values = openpyxl.load_workbook(sys.argv[1], data_only=True).active
json.dump({
    "sheet": values.title,
    "rows": list(values.values),
    "formulas": {c.coordinate: c.value for row in formulas for c in row if c.data_type == "f"},
    "money": values["B2"].number_format,
    "slides": [
        [slide.shapes.title.text] + [p.text for body in list(slide.placeholders)[1:] for p in body.text_frame.paragraphs]
        for slide in pptx.Presentation(sys.argv[2]).slides
    ],
}, sys.stdout)
