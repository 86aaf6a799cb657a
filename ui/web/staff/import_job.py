"""An uploaded file, and its import in a thread that a click on the page can't stop."""

import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import structlog

from db.policies import InvalidPolicy, import_policies
from db.transfer import ImportOptions, ImportReport, InvalidFile, Kind, Preview, Stage, import_file, preview
from ui.web.site import Site

log = structlog.get_logger()

POLICIES = "policies"


class Upload:
    """On disk for as long as the session or a job holds it."""

    def __init__(self, file_id: str, name: str, content: bytes) -> None:
        self.id = file_id
        self._folder = TemporaryDirectory(prefix="deskhand-")
        # A policy page is known by its file name, so that much of the name is kept.
        self.path = Path(self._folder.name, Path(name).name.strip(".")[-80:] or "upload")
        self.path.write_bytes(content)
        self._previews: dict[str, Preview] = {}

    def preview(self, kind: Kind, options: ImportOptions) -> Preview:
        key = repr((kind, options))
        if key not in self._previews:
            self._previews[key] = preview(kind, self.path, options)
        return self._previews[key]


class ImportJob:
    def __init__(self, site: Site, kind: str, upload: Upload, options: ImportOptions) -> None:
        self.progress: tuple[Stage, int, int | None] = ("reading", 0, None)
        self.report: ImportReport | None = None
        self.problems: list[str] = []
        self._thread = threading.Thread(target=self._run, args=(site, kind, upload, options), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def _run(self, site: Site, kind: str, upload: Upload, options: ImportOptions) -> None:
        try:
            if kind == POLICIES:
                pages = import_policies(site.database, upload.path, dry_run=options.dry_run)
                self.report = ImportReport(
                    options.dry_run, added=pages.added, changed=pages.changed, unchanged=pages.unchanged
                )
            else:
                self.report = import_file(
                    site.database, site.shop, Kind(kind), upload.path, options, self._advance
                )
        except (InvalidFile, InvalidPolicy) as error:
            self.problems = str(error).splitlines()
        except Exception as error:
            log.error("import_failed", error=type(error).__name__)

    def _advance(self, stage: Stage, done: int, total: int | None) -> None:
        self.progress = (stage, done, total)
