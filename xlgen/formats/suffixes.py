"""The suffixes of formats whose readers are slow to import."""

PO_SUFFIXES = {".po", ".pot"}
WORD_SUFFIXES = {".docx"}
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
XLIFF_SUFFIXES = {".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"}
