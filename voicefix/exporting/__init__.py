"""Write corpora and results in other toolkits' formats."""
