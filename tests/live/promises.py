"""Promises so plain that any extractor finds one todo in each."""

BUDGET = "I'll send the budget to finance by Thursday"
CONTRACT = "I'll sign the supplier contract tomorrow"
INSURANCE = "I'll renew the insurance policy tomorrow"
PRINTER = "I'll call the printer tomorrow"
SLIDES = "I'll update the pricing slides by next Wednesday"
VENUE = "I'll book the venue by Friday"
