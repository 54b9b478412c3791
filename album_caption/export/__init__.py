"""From a finished album to files. writers.py has the table of formats, and edits.py changes the files safely."""
