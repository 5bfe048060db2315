"""What a column's heading means, in the common European languages."""

import re
import unicodedata

# By role, and within one the surest first. Case, accents, blanks and signs do not count.
_HEADINGS = {
    "full": """full-name complete-name real-name vollständiger-name voller-name nom-complet
        nombre-completo nome-completo volledige-naam fullständigt-namn fulde-navn fullt-navn
        koko-nimi celé-jméno teljes-név nume-complet ονοματεπώνυμο фио піб vor-und-nachname
        vor-und-zuname voor-en-achternaam för-och-efternamn first-and-last-name""",
    # A whole name; or, beside one half of it, the other half.
    "name": """name player-name entrant your-name names nom nombre nome naam namn navn nafn nimi név
        nume jméno meno ime имя ім'я όνομα participant participant-name competitor spielername
        spieler spielerin spieler-in teilnehmer teilnehmerin teilnehmer-in joueur nom-du-joueur
        jugador participante giocatore partecipante jogador speler deelnemer spelare deltagare
        spiller deltager deltaker pelaaja gracz zawodnik uczestnik hráč játékos jucător игрок
        участник гравець παίκτης""",
    "first": """first-name given-name given-names forename forenames first given christian-name
        name-first fname vorname vornamen rufname prénom prénoms nombres nombre-de-pila
        primeiro-nome nome-próprio voornaam roepnaam förnamn fornavn etunimi eesnimi imię
        křestní-jméno keresztnév utónév prenume vardas vārds""",
    "middle": "middle-name middle-names tussenvoegsel tussenvoegsels voorvoegsel mellemnavn",
    "last": """last-name surname family-name last family name-last lname nachname familienname
        zuname nom-de-famille apellidos apellido primer-apellido apellido-1 apellido-paterno cognoms
        cognome sobrenome apelido último-nome achternaam familienaam efternamn efternavn etternavn
        sukunimi perekonnanimi nazwisko příjmení priezvisko priimek prezime vezetéknév családnév
        nume-de-familie pavardė uzvārds επώνυμο фамилия прізвище""",
    "second_last": "segundo-apellido apellido-2 apellido-materno",
    "id": "player-id spieler-id id-joueur id-jugador id-giocatore id-jogador speler-id id-gracza",
    # The id; or, beside an id and no name, the name.
    "player": "player",
    # The name, if there is no other.
    "alias": """display-name nickname username screen-name handle alias players entrants
        participants spitzname benutzername pseudo pseudonyme apodo bijnaam""",
    "key": """public-key pubkey signing-key player-key öffentlicher-schlüssel clé-publique
        clave-pública chave-pública chiave-pubblica publieke-sleutel key schlüssel clé clave chave
        chiave sleutel nyckel nøgle nøkkel avain klucz klíč kulcs ключ""",
}
_NAME_PARTS = {"full", "name", "first", "middle", "last", "second_last"}

# They are not read, but help to tell a header from a title.
_OTHERS = """no nr number id rank seed rating elo club team country city email mail phone paid note
    notes comment points score timestamp verein mannschaft land ort telefon bezahlt punkte pays
    ville équipe país ciudad equipo paese città squadra clube vereniging klubb klub seura kraj"""

_JOINED = re.compile(r"[/,&+]| (?:and|und|et|y|e|i|en|och|og|ja|a|és|și|и) ", re.IGNORECASE)
_LONGEST = 80


def key(text: str) -> str:
    """Equal for the ways to write one heading."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


_KNOWN = {
    key(heading): (role, rank)
    for role, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split())
}
_USUAL = set(map(key, [*_OTHERS.split(), *_HEADINGS["key"].split()]))


def meaning(heading: str) -> tuple[str, int] | None:
    """Its role, and its rank among the headings of that role."""
    if len(heading) > _LONGEST:
        return None
    bare = re.sub(r"\(.*?\)", "", heading)
    if known := _KNOWN.get(key(heading)) or _KNOWN.get(key(bare)):
        return known
    # Such as "Vorname / First name", or "Nom et prénom".
    parts = [_KNOWN.get(key(part), ("", 0)) for part in _JOINED.split(bare)]
    roles = {role for role, _ in parts}
    if not roles <= _NAME_PARTS:
        return None
    if len(roles) == 1 or ("/" in bare and roles == {"name", "last"}):
        return min(parts)
    return "full", len(_KNOWN)


def names_someone(heading: str) -> bool:
    return (known := meaning(heading)) is not None and known[0] != "key"


def is_usual(heading: str) -> bool:
    return heading == "#" or key(heading) in _USUAL
