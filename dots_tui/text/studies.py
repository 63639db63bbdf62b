"""The commands `studies` and `study`, where they need no screen."""

import json

from dots_tui.errors import Refused
from dots_tui.learn.studies.library import Library, read_study
from dots_tui.learn.studies.records import StudyRecord, exported
from dots_tui.notation import gamefile, words
from dots_tui.services import Services
from dots_tui.text.console import Console, read_up_to


async def study_report(
    services: Services, console: Console, verb: str, study_id: int, name: str, as_json: bool
) -> str:
    account, database, library = services.account, services.backend.database, Library(services)
    has_profile = account.local or account.key or account.profile.id
    if verb == "export":
        _, file = await read_study(database, await account.sign_in() if has_profile else 0, study_id)
        return exported(file.headers["title"], file)
    if not has_profile:
        raise Refused("no-key", "Connect with an SSH key, or with your resume code as the user name.")
    match verb:
        case "list":
            return _listed(library, await library.studies(), as_json)
        case "import":
            data = await read_up_to(console, gamefile.MAX_BYTES)
            record = await library.add(await database.aside(lambda: gamefile.read(data)))
        case "name":
            record = await library.rename(study_id, name)
        case "delete":
            record = await library.delete(study_id)
        case _:
            record = await library.share(study_id, verb == "share")
    if as_json:
        return json.dumps(_as_object(library, record))
    return f"Deleted study {record.id}." if verb == "delete" else _as_row(library, record)


def _listed(library: Library, records: list[StudyRecord], as_json: bool) -> str:
    if as_json:
        return json.dumps([_as_object(library, record) for record in records])
    return "\n".join(_as_row(library, record) for record in records) or "No studies yet."


def _as_object(library: Library, record: StudyRecord) -> dict[str, object]:
    return {
        "id": record.id,
        "name": record.title,
        "size": str(record.game.board),
        "lines": record.line_count,
        "saved_at": words.moment(record.saved_at),
        "shared": record.shared,
        "url": library.link_to(record) or None,
    }


def _as_row(library: Library, record: StudyRecord) -> str:
    facts = [str(record.game.board), words.counted(record.line_count, "line"), words.day(record.saved_at)]
    shared = f" Shared. {library.link_to(record)}".rstrip() * record.shared
    return f"Study {record.id}: {record.title} ({', '.join(facts)}).{shared}"
