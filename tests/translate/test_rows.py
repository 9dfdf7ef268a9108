"""Rows of a catalogue, by the kind of thing that must survive. Any of the answers parted by | is right."""

import pytest

import xlgen

FROM_ENGLISH = {
    "negation": {
        "tea without milk": "tè senza latte",
        "sugar-free chocolate": "cioccolato senza zucchero|cioccolato senza zuccheri",
        "GLUTEN FREE PASTA": "pasta senza glutine",
        "sleeveless dress": "abito senza maniche|vestito senza maniche",
        "unfiltered beer": "birra non filtrata",
        "No artificial sweeteners": "senza dolcificanti artificiali|senza edulcoranti artificiali",
        "no sugar": "senza zucchero|senza zuccheri",
        "neither fish nor meat": "né pesce né carne",
    },
    "prepositions": {
        "house near the station": "casa vicino alla stazione",
        "pain due to infection": "dolore dovuto a infezione",
        "made in Italy": "prodotto in Italia",
        "letter signed by the president": "lettera firmata dal presidente",
        "from 5 to 10": "da 5 a 10",
        "page 1 of 3": "pagina 1 di 3",
    },
    "coordination": {
        "public and private schools": "scuole pubbliche e private",
        "Italian and French cheeses": "formaggi italiani e francesi",
        "red wine and cheese": "vino rosso e formaggio",
        "apples, pears, and oranges": "mele, pere e arance",
        "Health & Beauty": "salute e bellezza",
        "USB and HDMI cables": "cavi USB e HDMI",
        "vitamins A and D": "vitamine A e D",
        "with or without sugar": "con o senza zucchero",
        "husband and/or wife": "marito e/o moglie",
        "Italy and Europe": "Italia ed Europa",
        "2 or 3 days": "2 o 3 giorni",
        "fruit and vegetables": "frutta e verdura",
        "pasteurised milk and cream": "latte e panna pastorizzati",
    },
    "genitives": {
        "women's running shoes": "scarpe da corsa da donna",
        "Men's Jackets": "giacche da uomo",
        "children's waterproof jacket": "giacca impermeabile per bambini",
        "women's rights": "diritti delle donne",
        "the price of bread": "il prezzo del pane",
        "a glass of wine": "un bicchiere di vino",
    },
    "determiners": {
        "our products": "i nostri prodotti",
        "my mother": "mia madre",
        "my brothers": "i miei fratelli",
        "those students": "quegli studenti",
        "that island": "quell'isola",
        "no results": "nessun risultato",
        "all my friends": "tutti i miei amici",
        "another idea": "un'altra idea",
        "the price of this product": "il prezzo di questo prodotto",
        "the first two years": "i primi due anni",
    },
    "numbers": {
        "three hundred and sixty-five days": "trecentosessantacinque giorni",
        "eighty-eight": "ottantotto",
        "one hour": "un'ora",
        "1.5 million users": "1,5 milioni di utenti",
        "half a million people": "mezzo milione di persone",
        "twenty-third edition": "ventitreesima edizione",
        "3rd edition": "3ª edizione",
        "1,234.56": "1.234,56",
        "8% increase": "aumento dell'8%",
        "100% cotton": "100% cotone",
        "version 1.5": "versione 1.5",
        "USB 3.0 cable": "cavo USB 3.0",
        "2 year warranty": "garanzia di 2 anni",
    },
    "dates": {
        "March 3, 2021": "3 marzo 2021",
        "Monday, May 5": "lunedì 5 maggio",
        "the 1st of June": "il 1º giugno",
        "12/25/2020": "25/12/2020",
        "last Sunday": "domenica scorsa",
        "two weeks ago": "due settimane fa",
    },
    "codes": {
        "12 V battery": "batteria da 12 V",
        "3.5 mm cable": "cavo da 3,5 mm",
        "500 g flour": "500 g di farina",
        "speed of 100 km/h": "velocità di 100 km/h",
        "3D printer": "stampante 3D",
        "model AB-1234": "modello AB-1234",
        "C++ compiler": "compilatore C++",
        "%d new messages": "%d nuovi messaggi",
        "{name}'s profile": "profilo di {name}",
        "file.txt": "file.txt",
    },
    "names": {
        "Peter Brown": "Peter Brown",
        "Bill Gates": "Bill Gates",
        "Mrs Green": "signora Green",
        "Nike shoes": "scarpe Nike",
        "Apple Watch": "Apple Watch",
        "Down syndrome": "sindrome di Down",
        "Lactobacillus reuteri": "Lactobacillus reuteri",
        "European Parliament": "Parlamento europeo|Parlamento Europeo",
        "Lake Garda": "lago di Garda|Lago di Garda",
        "Green Apples": "mele verdi",
        "USB CABLE": "cavo USB",
    },
    "punctuation": {
        "price (€):": "prezzo (€):",
        "- red wine! 🍷": "- vino rosso! 🍷",
        "<b>red</b> wine": "vino <b>rosso</b>",
        "shirt, red": "camicia, rossa",
        "coffee ☕ and tea": "caffè ☕ e tè",
        "user(s)": "utente(i)",
        "👍": "👍",
    },
    "articles": {"the 11 students": "gli 11 studenti", "the URL": "l'URL", "two iPads": "due iPad"},
}
FROM_ITALIAN = {
    "genitives": {
        "stivali di pelle da uomo": "men's leather boots",
        "scarpe da uomo e da donna": "men's and women's shoes",
        "trasmissione da uomo a uomo": "man-to-man transmission|human-to-human transmission",
    },
    "prepositions": {"treno da Roma": "train from Rome", "vicino alla stazione": "near the station"},
    "coordination": {
        "diritti civili e politici": "civil and political rights",
        "vino bianco o rosso": "white or red wine",
        "dolore del collo e della schiena": "neck and back pain",
        "vitamine A e D": "vitamins A and D",
        "sale e pepe nero": "salt and black pepper",
        "latte e panna fresca": "milk and fresh cream",
        "frutta e verdura fresca": "fresh fruit and vegetables",
    },
    "determiners": {
        "i nostri prodotti": "our products",
        "quegli studenti": "those students",
        "tutti gli utenti": "all users",
        "un'altra idea": "another idea",
        "gli ultimi 30 giorni": "the last 30 days",
    },
    "numbers": {
        "vent'anni": "twenty years",
        "venti forti": "strong winds",
        "un milione di euro": "one million euros",
        "XX secolo": "20th century",
        "2ª edizione": "2nd edition",
        "1.234,56 euro": "1,234.56 euros",
        "aumento dell'8%": "8% increase",
        "15 pollici": "15 inches",
    },
    "dates": {"8 marzo 2020": "March 8, 2020", "sabato sera": "Saturday evening", "un anno fa": "a year ago"},
    "codes": {
        "bottiglia da 750 ml": "750 ml bottle",
        "2 litri di latte": "2 liters of milk",
        "lampada a LED": "LED lamp",
        "vitamina E": "vitamin E",
        "un SMS": "an SMS",
        "gli iPhone": "the iPhones",
    },
    "names": {
        "Giuseppe Verdi": "Giuseppe Verdi",
        "Rosa Bianchi": "Rosa Bianchi",
        "il signor Conti": "Mr Conti",
        "provincia di Cuneo": "province of Cuneo",
        "libro di Mario Rossi": "Mario Rossi's book",
        "Unione europea": "European Union",
    },
}
MISSES = {"vitamine A e D": pytest.mark.xfail(strict=True, reason="gives `vitamins A and vitamin D`")}
CASES = [
    pytest.param(language, source, answers, id=f"{kind}: {source}", marks=MISSES.get(source, ()))
    for language, kinds in (("english", FROM_ENGLISH), ("italian", FROM_ITALIAN))
    for kind, rows in kinds.items()
    for source, answers in rows.items()
]


@pytest.mark.parametrize(("language", "source", "answers"), CASES)
def test_a_row_keeps_its_meaning(request, language, source, answers):
    assert request.getfixturevalue(language).translate(source).best.text in answers.split("|")


@pytest.mark.parametrize(
    "sentence", ["the cat sat on the mat", "We sell shoes and bags.", "John loves Mary", "The file was not found."]
)
def test_a_sentence_is_unsupported(english, sentence):
    assert english.translate(sentence).status == "unsupported"


def test_a_row_may_have_twelve_words(english):
    row = "red wine with cheese, black tea without sugar and coffee with milk"
    assert english.translate(row).status == "ok"
    assert english.translate(f"cold {row}").status == "unsupported"


def test_several_terms_combine_in_one_phrase(english):
    forest, _ = english._best.parser.parse(["black holes in washing machines"])
    assert ["black holes", "in", "washing machines"] in [
        [word.text for word in each.words] for each in forest.segmentations
    ]
    assert english.translate("black holes in washing machines").best.text.startswith("buchi neri")


def test_a_glossary_reaches_into_every_part_of_a_frame():
    translator = xlgen.load(glossary={"widget": "aggeggio"})
    assert translator.translate("my widgets and cats (3 widgets)").best.text == "i miei aggeggi e gatti (3 aggeggi)"


def test_a_doubtful_part_makes_a_joined_row_doubtful(english):
    assert english.translate("red wine and Zorblax engine").best.confidence < 0.3
    assert english.translate("red wine and white wine").best.confidence > 0.3


def test_placeholders_that_a_program_fills_in_order_are_never_exchanged(english):
    for found in english.translate("%s cable for %d printers, %s", top=10).translations:
        assert [word for word in found.text.replace(",", "").split() if "%" in word] == ["%s", "%d", "%s"]


def test_alignment_follows_the_words_through_a_frame(english):
    assert english.translate("red wine (500 ml)").best.alignment == ((0, 1), (1, 0), (2, 2), (2, 3), (3, 2), (3, 3))


def test_a_field_may_word_a_preposition_its_own_way():
    assert xlgen.load(field="medicine").translate("pain due to infection").best.text == "dolore da infezione"


@pytest.mark.parametrize("row", ["Unmute message", "unmute", "Unarchive", "Unfollow"])
def test_a_command_that_is_read_as_a_noun_phrase_is_not_confident(row):
    assert xlgen.load().translate(row).best.confidence < 0.2


@pytest.mark.parametrize("row", ["unripe banana", "unsalted butter", "unclean"])
def test_a_negated_adjective_is_confident(row):
    assert xlgen.load().translate(row).best.confidence > 0.5
