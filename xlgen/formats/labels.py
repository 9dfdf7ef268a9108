"""The words that people head a table's columns with."""

# A line is one meaning, so that an entry such as `note;nota` holds one label and is no header. The languages are
# English, Italian, Spanish, Portuguese, French, German, Dutch, Polish, Russian, Chinese and Japanese.
_MEANINGS = {
    "term": """
        term phrase word text entry headword expression lemma termine termini parola parole frase frasi testo voce \
            espressione término palabra texto entrada expresión termo palavra expressão terme mot texte entrée begriff \
            begriffe benennung wort ausdruck woord tekst termin słowo термин слово фраза текст 术语 单词 用語 単語
    """,
    "source": """
        source src original input origine originale sorgente fonte partenza origen fuente origem quelle ausgangstext \
            ausgangssprache quelltext quellsprache bron brontekst źródło oryginał источник оригинал исходный 原文
    """,
    "target": """
        target tgt trg translation translated reference equivalent output traduzione traduzioni destinazione arrivo \
            riferimento equivalente traducción destino referencia tradução alvo traduction cible référence équivalent \
            übersetzung ziel zieltext zielsprache vertaling doel doeltekst tłumaczenie перевод 译文 翻译 訳語 訳文 翻訳
    """,
    "adjective": "adjective adj aggettivo adjetivo adjectif adjektiv",
    "noun": "noun sostantivo sustantivo substantivo substantif substantiv",
    "pattern": "pattern",
    "other": """
        id key chiave clave chave clé schlüssel
        no nr number count numero número numéro nummer numer номер
        note comment remark nota commento commenti comentario comentário commentaire remarque notiz notizen kommentar \
            anmerkung bemerkung opmerking uwagi примечание комментарий 备注 備考
        context contesto contexto contexte kontext kontekst контекст
        definition definizione definición definição définition definitie definicja определение 定义 定義
        description descrizione descripción descrição beschreibung beschrijving opis описание
        domain dominio domínio domaine fachgebiet domein
        category categoria categoría catégorie kategorie categorie kategoria категория
        status stato estado statut статус
        confidence
        score
        probability
        frequency frequenza frecuencia frequência fréquence häufigkeit
        weight
        example esempio ejemplo exemplo exemple beispiel voorbeeld przykład пример
        pos
        gender genere género genre genus
        date data fecha datum дата
        author autore autor auteur автор
    """,
}
ROLES = tuple(_MEANINGS)
# Each word's role, and the first word of its line.
LABELS = {
    word: (role, words[0])
    for role, lines in _MEANINGS.items()
    for words in map(str.split, lines.splitlines())
    for word in words
}
