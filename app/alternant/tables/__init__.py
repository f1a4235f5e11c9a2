"""Tables in and out: the one reader, and streaming writers."""

from alternant.tables.table import MISSING, Table, read_table
from alternant.tables.writing import csv_chunks, jsonl_chunks, write_table, xlsx_chunks

__all__ = ["MISSING", "Table", "csv_chunks", "jsonl_chunks", "read_table", "write_table", "xlsx_chunks"]
