"""A printable booklet of puzzles, as PDF."""
