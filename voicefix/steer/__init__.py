"""Steering: tell when a follow-up extends the last request (Zhang et al., 2023)."""
