"""ADIOS (Solan, Horn, Ruppin and Edelman 2005): patterns and equivalence classes learned from raw text."""
