"""Dots without a screen: text mode and printed reports."""
