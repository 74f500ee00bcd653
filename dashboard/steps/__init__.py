"""One module a step. Each asks one question, answers it first, and folds the details away."""
