"""One visitor's app, whatever the door that they came through."""
