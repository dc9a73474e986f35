"""The reference's check of each step."""
