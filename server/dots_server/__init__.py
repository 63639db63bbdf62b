"""Serves Dots over SSH, and to browsers."""
