"""Spans of a row that are read as wholes: approved terms, dates, quantities, function words, codes and names."""
