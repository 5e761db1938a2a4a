"""Currencies, with their signs and names."""

# A code, the signs that stand before an amount, and the words that follow one. A "+" is a plural's optional "s".
CURRENCIES = (
    ("USD", "$ US$ U.S.$ usd", "dollar+, US dollar+, $"),
    ("EUR", "€ eur", "euro+, €"),
    ("GBP", "£ gbp", "pound+ sterling, British pound+, £"),
    ("JPY", "¥ JP¥", "yen, Japanese yen"),
    ("CNY", "RMB CN¥", "yuan, renminbi, RMB"),
    ("INR", "₹ Rs. Rs", "rupee+"),
    ("CHF", "", "franc+, Swiss franc+"),
    ("CAD", "C$ CA$ CAD$ Can$", "Canadian dollar+"),
    ("AUD", "A$ AU$ AUD$", "Australian dollar+"),
    ("NZD", "NZ$", "New Zealand dollar+"),
    ("HKD", "HK$", "Hong Kong dollar+"),
    ("SGD", "S$", "Singapore dollar+"),
    ("TWD", "NT$", "Taiwan dollar+"),
    ("BRL", "R$", "reais"),
    ("MXN", "MX$", "Mexican peso+"),
    ("KRW", "₩", "Korean won"),
    ("RUB", "₽", "rouble+, ruble+, ₽"),
    ("ILS", "₪", "shekel+"),
    ("NGN", "₦", "naira"),
    ("PLN", "", "zloty+, zł"),
    ("SEK", "", "Swedish kronor"),
    ("NOK", "", "Norwegian kroner"),
    ("DKK", "", "Danish kroner"),
    ("ZAR", "", "rand"),
    ("AED", "", "dirham+"),
)

SHARED_SIGNS = {
    sign: codes.split()
    for sign, codes in {
        r"\$|dollar|\bbucks\b|\bcents\b": "USD CAD AUD NZD SGD HKD MXN BRL ARS CLP COP TWD",
        r"€|\beuros?\b": "EUR",
        r"£|\bpounds?\b|sterling|\bquid\b|\bpence\b": "GBP",
        r"[¥円元]|\byen\b|\byuan\b|\bRMB\b": "JPY CNY",
        r"₹|\brupees?\b|\bRs\b": "INR PKR",
        r"\bfrancs?\b": "CHF",
        r"\bkr\b|\bkron": "SEK NOK DKK",
        r"₩": "KRW",
        r"zł": "PLN",
    }.items()
}
"""A pattern for each sign or name, and all the codes that it may stand for where the text gives none."""
