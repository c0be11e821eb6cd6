"""Understanding a network: worked calculations, the coach and the lessons."""
