"""Serving the app and text mode over SSH."""
