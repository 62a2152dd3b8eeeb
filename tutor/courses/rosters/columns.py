"""Works out what each column of a roster holds, from its heading or else from its cells."""

import re
from collections.abc import Sequence

from tutor.courses.names import folded

# Field -> the index of its column.
Columns = dict[str, int]

LABELS = {
    "name": "Full name",
    "first_name": "First name",
    "last_name": "Last name",
    "student_id": "Student ID",
    "username": "Username",
    "email": "Email",
    "section": "Section",
    "canvas_id": "Canvas ID",
    "role": "Role",
    "status": "Status",
}
IDENTIFIERS = ("canvas_id", "student_id", "email", "username")
MAX_LENGTH = 200
TOP_ROWS = 50  # where a header is looked for
EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")

# Best first, spelt as `plain` leaves them. Moodle translates its headings.
_HEADINGS = {
    "first_name": "firstname givenname givennames forename forenames first fname preferredfirstname vorname "
    "prenom voornaam fornamn fornavn etunimi imie jmeno krestnijmeno primeironome nomeproprio имя 名 名字",
    "last_name": "lastname surname familyname last lname nachname familienname nomdefamille apellidos "
    "apellido cognome sobrenome apelido achternaam efternamn etternavn efternavn sukunimi nazwisko prijmeni "
    "soyad soyadı фамилия 姓 姓氏",
    "name": "fullname name sortablename displayname firstnamelastname firstnamesurname lastnamefirstname "
    "lastfirst namelastfirst names student learner participant vollstandigername nomcomplet nombrecompleto "
    "nombre nom nome naam namn navn ad adı фио 姓名 氏名 estudiante alumno etudiant teilnehmer",
    "student_id": "sisuserid sisid studentid studentnumber studentno studentnum idnumber orgdefinedid "
    "universityid campusid emplid bannerid sid idno matriculationnumber matricnumber matricno "
    "registrationnumber rollnumber rollno matrikelnummer idnummer numerodidentification numerodeid "
    "numerodeidentificacao codiceidentificativo matricola matricula studentnummer numeroetudiant "
    "индивидуальныиномер idナンハー 学号 学籍番号 id uid",
    "username": "username sisloginid loginid login netid logon user userid anmeldename benutzername "
    "nomdutilisateur nombredeusuario usuario gebruikersnaam логин 用户名",
    "email": "email emailaddress mail emailadresse adressedecourriel adresseemail courriel direcciondecorreo "
    "correo correoelectronico indirizzoemail enderecodeemail emailadres epost epostadress",
    "section": "section sections sectionname sectionnumber sectionno sec classsection coursesection "
    "labsection groups group groupname tutorial tutorialgroup recitation discussion lab childcourseid "
    "gruppen gruppe groupes groupe grupos grupo gruppi groepen seccion группы クルーフ 小组 class",
    "role": "role roles rolle rollen rol",
    "status": "enrollmentstatus enrolmentstatus registrationstatus status availability",
}
_RANKS = {
    heading: (field, rank) for field, text in _HEADINGS.items() for rank, heading in enumerate(text.split())
}
_EITHER_HALF = ("name", "nom", "nombre", "nome", "naam", "ad", "adı")
_PERSON = {"name", "first_name", "last_name", "student_id", "username", "email"}
_IDENTIFIER = re.compile(r"[#']?[A-Za-z]{0,3}-?\d[\d-]{3,}[A-Za-z]?")
_USERNAME = re.compile(r"#?[a-z][a-z\d._-]*")
_NAME = re.compile(r"[^\W\d_][^\d@_:=]*")


def plain(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, folded(text)))


def comparable(field: str, value: str) -> str:
    """An identifier as it is matched: spreadsheets drop leading zeros, and nobody keeps to one case."""
    return value.casefold().lstrip("0") if field == "student_id" else value.casefold()


def identifiers_of(record: object) -> list[tuple[str, str]]:
    """Those that a roster's entry or a place in a course has, strongest first and as they are matched."""
    return [(field, comparable(field, value)) for field in IDENTIFIERS if (value := getattr(record, field))]


def by_heading(header: Sequence[str]) -> Columns:
    headings = [plain(cell[:100]) for cell in header]
    found: dict[str, tuple[int, int]] = {}
    for index, heading in enumerate(headings):
        bare = re.sub(r"^(students?|your|legal|primary)|(required|optional)$", "", heading)
        if known := _RANKS.get(heading) or _RANKS.get(bare):
            field, rank = known
            found[field] = min(found.get(field, (rank, index)), (rank, index))
    columns = {field: index for field, (_, index) in found.items()}
    if _is_canvas(headings):
        columns["canvas_id"] = headings.index("id")
        if columns["student_id"] == columns["canvas_id"]:
            del columns["student_id"]
    elif "userid" in headings and headings[columns["username"]] != "userid":
        columns.setdefault("student_id", headings.index("userid"))
    # Beside one half of a name, "Name", "Nom" or "Nombre" is the other half.
    halves = columns.keys() & {"first_name", "last_name"}
    if len(halves) == 1 and "name" in columns and headings[columns["name"]] in _EITHER_HALF:
        columns["last_name" if "first_name" in columns else "first_name"] = columns.pop("name")
    return columns


def _is_header(row: Sequence[str]) -> bool:
    return bool(_PERSON & by_heading(row).keys()) and not any(EMAIL.fullmatch(cell) for cell in row)


def header_index(rows: Sequence[Sequence[str]]) -> int | None:
    """Of the row near the top that has the most headings that we know."""
    known = [len(by_heading(row)) if _is_header(row) else 0 for row in rows[:TOP_ROWS]]
    return known.index(max(known)) if any(known) else None


def by_content(rows: Sequence[Sequence[str]], known: Columns, headed: bool, surname_first: bool) -> Columns:
    """Fills in what headings left open. Once they name the student, it looks only for emails."""
    columns = dict(known)
    names: list[int] = []
    named = bool(known.keys() & {"name", "first_name", "last_name"})
    for index in range(max(map(len, rows))):
        cells = [row[index] for row in rows[:200] if index < len(row) and row[index]]
        if not cells or index in known.values():
            continue
        distinct = len(set(cells)) == len(cells)
        if _mostly(EMAIL, cells):
            if distinct or not headed:  # an adviser's address repeats
                columns.setdefault("email", index)
        elif headed and named:
            continue
        elif _mostly(_IDENTIFIER, cells) and 10 * len(set(cells)) >= 9 * len(cells):
            columns.setdefault("student_id", index)
        elif _mostly(_USERNAME, cells) and distinct:
            columns.setdefault("username", index)
        elif _mostly(_NAME, cells) and not _name_is_whole(rows, names):
            names.append(index)
        elif not headed and not re.fullmatch(r"-?\d*[.,]\d+", cells[0]) and (not distinct or " " in cells[0]):
            columns.setdefault("section", index)
    if len(names) == 2:
        if _surname_first(rows, names, columns.get("email", columns.get("username")), surname_first):
            names.reverse()
        columns |= {"first_name": names[0], "last_name": names[1]}
    elif names:
        columns["name"] = names[0]
    return columns


def _is_canvas(headings: list[str]) -> bool:
    """Canvas's own ID column is not the student's number."""
    opens_so = headings[:2] == ["student", "id"] or headings[:3] == ["lastname", "firstname", "id"]
    return opens_so and any(name.startswith("sis") or "currentscore" in name for name in headings)


def _mostly(pattern: re.Pattern[str], cells: list[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) > len(cells)


def _name_is_whole(rows: Sequence[Sequence[str]], names: list[int]) -> bool:
    if len(names) != 1:
        return bool(names)
    return all(" " in row[names[0]] for row in rows[:200] if names[0] < len(row) and row[names[0]])


def _surname_first(
    rows: Sequence[Sequence[str]], names: list[int], handle: int | None, default: bool
) -> bool:
    """Addresses such as jsmith and jo.smith show which name is the surname."""
    votes = 0
    for row in rows[:200]:
        if handle is not None and len(row) > max(handle, *names):
            left, right, local = plain(row[names[0]]), plain(row[names[1]]), plain(row[handle].split("@")[0])
            votes += (local.startswith(right[:1]) and left in local[1:]) - (
                local.startswith(left[:1]) and right in local[1:]
            )
    return votes > 0 if votes else default
