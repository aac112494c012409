"""Files of systems' results, and the report that `stopword-bias compare` writes of them."""
