"""The import page: choose a file, check how its headings are read, then import it."""

import time
from dataclasses import replace
from typing import Literal, cast

import streamlit as st

from db.transfer import COLUMNS, DateOrder, ImportOptions, InvalidFile, Kind, Preview
from ui.web.html import plain
from ui.web.staff.import_job import POLICIES, ImportJob, Upload
from ui.web.staff.widgets import heading
from ui.web.visit import Visit

_NONE = ""


def import_page(visit: Visit) -> None:
    heading(visit, "import")
    kind = st.segmented_control(
        visit.t("import.kind"),
        [*Kind, POLICIES],
        default=Kind.ORDERS,
        required=True,
        format_func=lambda each: visit.t(f"import.kind_{each}"),
        key="kind",
    )
    hint = visit.t("import.policy_file" if kind == POLICIES else "import.table_file")
    file = st.file_uploader(hint, key=f"file-{kind}")
    if file is None:
        return
    upload: Upload | None = st.session_state.get("upload")
    if upload is None or upload.id != file.file_id:
        upload = st.session_state["upload"] = Upload(file.file_id, file.name, file.getvalue())
        st.session_state.pop("job", None)

    options = ImportOptions() if kind == POLICIES else _options(visit, Kind(kind), upload)
    if options is not None:
        _run(visit, kind, upload, options)


def _options(visit: Visit, kind: Kind, upload: Upload) -> ImportOptions | None:
    """None while the file can't be imported as it is being read."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = ImportOptions(
            date_order=DateOrder(order) if (order := _choose(visit, "date_order", [*DateOrder])) else None,
            decimal_mark=cast(Literal[".", ","] | None, _choose(visit, "decimal_mark", [".", ","])),
            encoding=_choose(visit, "encoding", ["utf-8", "gb18030", "big5", "cp1252"]),
            sheet=st.text_input(visit.t("import.sheet"), placeholder=visit.t("import.automatic"), width=150)
            or None,
            reassign=st.checkbox(visit.t("import.reassign")),
            skip_orphans=st.checkbox(visit.t("import.skip_orphans")),
        )
    try:
        options = replace(options, mapping=_mapping(visit, kind, upload, upload.preview(kind, options)))
        problems = upload.preview(kind, options).problems
    except InvalidFile as error:
        problems = error.problems
    if problems:
        visit.show("staff/problems", problems=problems)
    return None if problems else options


def _choose(visit: Visit, name: str, options: list[str]) -> str | None:
    def wording(option: str) -> str:
        return option.upper() or visit.t("import.automatic")

    return (
        st.selectbox(visit.t(f"import.{name}"), [_NONE, *options], format_func=wording, key=name, width=150)
        or None
    )


def _mapping(visit: Visit, kind: Kind, upload: Upload, table: Preview) -> dict[str, str | None]:
    """Only the headings whose column the person changed."""
    columns, changed = [_NONE, *COLUMNS[kind]], {}
    st.caption(visit.t("import.mapping"))
    with st.container(key="columns"):
        for place, (name, column) in enumerate(zip(table.headings, table.columns, strict=True)):
            if not name:
                continue
            with st.container(key=f"mapping-{place}", gap="xsmall"):
                chosen = st.selectbox(
                    plain(name),
                    columns,
                    columns.index(column or _NONE),
                    lambda each: each or visit.t("import.ignore"),
                    f"column-{upload.id}-{place}-{name}",
                )
                visit.show("staff/samples", cells=[row[place] for row in table.rows[:3]])
            if (chosen or None) != column:
                changed[name] = chosen or None
    return changed


def _run(visit: Visit, kind: str, upload: Upload, options: ImportOptions) -> None:
    def start(dry_run: bool) -> None:
        if visit.is_current():
            st.session_state["job"] = ImportJob(visit.site, kind, upload, replace(options, dry_run=dry_run))

    job: ImportJob | None = st.session_state.get("job")
    is_busy = job is not None and job.is_running
    with st.container(horizontal=True, gap="xsmall", key="run"):
        st.button(visit.t("import.run"), on_click=start, args=[False], type="primary", disabled=is_busy)
        st.button(visit.t("import.check"), on_click=start, args=[True], disabled=is_busy)
    if job and is_busy:
        bar = st.empty()
        while job.is_running:
            stage, done, total = job.progress
            bar.progress(min(done / total, 1.0) if total else 0.0, visit.t(f"import.{stage}", rows=done))
            time.sleep(0.1)
        st.rerun()
    if job and job.report:
        visit.show("staff/report", report=job.report)
    elif job:
        visit.show("staff/problems", problems=job.problems or [visit.t("import.interrupted")])
