"""The page on which the owner corrects and approves albums.

serving.py starts the server, guards.py decides who may ask, and app.py answers. shelf.py keeps the albums described,
and changes.py saves what the owner does. The HTML, CSS and script are in resources/review.
"""
