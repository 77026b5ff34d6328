"""Runs a notebook, and checks that each cell which ends in a value shows it as a picture or a table."""

import sys

import nbclient
import nbformat

notebook = nbformat.read(sys.argv[1], as_version=4)
nbclient.execute(notebook, timeout=600)
shown = 0
for cell in notebook.cells:
    for output in cell.get("outputs", []):
        # An object that fails to show itself prints a traceback, and does not stop the notebook.
        if output.output_type == "error":
            sys.exit("\n".join(output.traceback))
        if output.output_type == "execute_result":
            if not {"image/png", "text/html"} & set(output.data):
                sys.exit(f"This cell shows only plain text:\n{cell.source}")
            shown += 1
if not shown:
    sys.exit("The notebook shows nothing.")
print(f"{sys.argv[1]} runs, and shows {shown} pictures and tables")
