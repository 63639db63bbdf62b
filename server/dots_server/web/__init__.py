"""The door for browsers: the same app over a WebSocket, and pages to share."""
