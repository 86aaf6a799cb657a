"""Import and export of the shop's tables.

A file becomes rows of text (`files`), each row is validated (`rows`), and records are merged into the
database (`merge`). `import_rows` is the way in for rows that come from no file.
"""

from db.transfer.export import TooManyRows, export_csv, export_xlsx
from db.transfer.files import Preview, import_file, preview
from db.transfer.importing import import_rows
from db.transfer.kinds import COLUMNS, Kind, Row
from db.transfer.options import DateOrder, ImportOptions
from db.transfer.report import ImportReport, InvalidFile, Problem, Progress, Stage

__all__ = [
    "COLUMNS",
    "DateOrder",
    "ImportOptions",
    "ImportReport",
    "InvalidFile",
    "Kind",
    "Preview",
    "Problem",
    "Progress",
    "Row",
    "Stage",
    "TooManyRows",
    "export_csv",
    "export_xlsx",
    "import_file",
    "import_rows",
    "preview",
]
