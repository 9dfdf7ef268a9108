"""Accuracy, coverage and calibration."""
