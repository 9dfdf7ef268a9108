"""Labels with the bundled constructions."""

import pickle

import pytest

import xlgen

CLIENT = [
    *[(f"{verb} invoice", f"{command} documento fiscale") for verb, command in [("Open", "Apri"), ("Print", "Stampa")]],
    ("Invoice", "Documento fiscale"),
    *[(f"Show {noun}", f"Visualizza {name}") for noun, name in [("page", "pagina"), ("table", "tabella")]],
    *[(f"Show {noun}", f"Visualizza {name}") for noun, name in [("tool", "strumento"), ("model", "modello")]],
    ("Report is outdated", "Il resoconto non è aggiornato"),
]


@pytest.fixture(scope="module")
def bundled():
    return xlgen.load(source="en", field="software")


def text(translator, row):
    return translator.translate(row).best.text


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Show printer", "Mostra stampante"),
        ("Printer not found", "Stampante non trovata"),
        ("Printers not found", "Stampanti non trovate"),
        ("Show red wine...", "Mostra vino rosso..."),
        ("printer settings:", "impostazioni stampante:"),
    ],
)
def test_a_construction_agrees_with_its_slot(bundled, label, expected):
    assert text(bundled, label) == expected


@pytest.mark.parametrize(
    ("glossary", "label", "expected"),
    [
        ({"page": "foglio"}, "Show page", "Mostra foglio"),
        pytest.param(
            {"page": "foglio"},
            "Pages not found",
            "Fogli non trovati",
            marks=pytest.mark.xfail(strict=True, reason="gives `Impossibile trovare i fogli`"),
        ),
        ({"folder": "archivio ZIP"}, "Failed to open folder", "Impossibile aprire l'archivio ZIP"),
        ({"delete": "cancellare"}, "Delete page", "Cancella pagina"),
        ({"Delete": "Rimuovi"}, "Pages deleted", "Pagine rimosse"),
    ],
)
def test_a_glossary_wins_inside_a_label(glossary, label, expected):
    best = xlgen.load(source="en", field="software", glossary=glossary).translate(label).best
    assert (best.text, best.origin) == (expected, "glossary")


def test_a_memory_teaches_constructions_and_terms():
    client = xlgen.load(source="en", memory=CLIENT)
    best = client.translate("Show invoice").best
    assert (best.text, best.origin) == ("Visualizza documento fiscale", "memory")
    assert text(client, "Invoice not found") == "Documento fiscale non trovato"
    assert "non" in text(client, "Page is outdated").split()
    assert text(pickle.loads(pickle.dumps(client)), "Show invoice") == best.text


def test_with_no_field_a_plain_command_is_no_noun_phrase(english):
    assert text(english, "Show hidden files").startswith("Mostra ")
    assert text(english, "Open the door") == "Apri la porta"
    assert text(english, "cut flowers").startswith("fiori ")


def test_alternatives_are_distinct_and_share_the_confidence(bundled):
    translations = bundled.translate("Show printer settings", top=5, explain=True).translations
    confidences = [translation.confidence for translation in translations]
    assert len({translation.text for translation in translations}) == len(translations) > 1
    assert confidences == sorted(confidences, reverse=True) and sum(confidences) <= 1.001
    assert "printer → stampante" in translations[0].explanation


@pytest.mark.parametrize(
    ("source", "label", "wanted"),
    [
        ("it", "Crea un nuovo utente", "Create a new user"),
        ("it", "Mostra le vendite", "Show sales"),
        ("it", "Vai a marzo", "Go to March"),
        ("en", "Holidays in the United Kingdom", "Vacanze nel Regno Unito"),
        ("en", "Install on Windows", "Installa in Windows"),
        ("en", "John Smith", "John Smith"),
        ("it", "Assegnato a Mario Rossi", "Assigned to Mario Rossi"),
    ],
)
def test_a_name_stays_and_no_other_word_has_a_capital_inside_a_label(source, label, wanted):
    assert xlgen.load(source=source, field="software").translate(label).best.text == wanted


@pytest.mark.parametrize(
    ("label", "wanted"),
    [
        ("Inviato da Google", "Sent by Google|Sent from Google"),
        ("Sposta da Mario Rossi", "Move from Mario Rossi"),
        pytest.param(
            "Assegnato da Google", "Assigned by Google", marks=pytest.mark.xfail(strict=True, reason="gives `from`")
        ),
        ("File da esportare", "File to export|Files to export"),
    ],
)
def test_da_is_to_before_a_verb_alone(label, wanted):
    assert text(xlgen.load(source="it", field="software"), label) in wanted.split("|")


@pytest.mark.parametrize(
    ("field", "label", "wanted"),
    [
        ("software", "Unmute message", "Riattiva messaggio"),
        ("software", "Unselect color", "Deseleziona colore"),
        ("software", "Unclear instructions", "Istruzioni poco chiare|Istruzioni non chiare"),
        pytest.param(
            None,
            "Unmute message",
            "Riattiva messaggio",
            marks=pytest.mark.xfail(strict=True, reason="with no field it is read as a noun phrase"),
        ),
    ],
)
def test_un_before_a_verb_is_a_command(field, label, wanted):
    assert text(xlgen.load(field=field), label) in wanted.split("|")
