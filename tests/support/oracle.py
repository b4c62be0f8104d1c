"""Ring arithmetic by the definition, sharing nothing with pqvp."""


def schoolbook(a, b, q):
    """a * b mod (x^n + 1, q), term by term."""
    n = len(a)
    c = [0] * (2 * n)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            c[i + j] += x * y
    return [(c[i] - c[i + n]) % q for i in range(n)]


def big_integer_product(a, b, q):
    """The same product for sizes where term by term is too slow: the coefficients become digits."""
    n = len(a)
    width = (n * q * q).bit_length() // 8 + 1

    def number(polynomial):
        return int.from_bytes(b"".join((x % q).to_bytes(width, "little") for x in polynomial), "little")

    digits = (number(a) * number(b)).to_bytes(2 * n * width, "little")
    c = [int.from_bytes(digits[i * width : (i + 1) * width], "little") for i in range(2 * n)]
    return [(c[i] - c[i + n]) % q for i in range(n)]


def value_at(a, x, q):
    value = 0
    for coefficient in reversed(a):
        value = (value * x + coefficient) % q
    return value


def smallest_root(order, q):
    return next(r for r in range(2, q) if pow(r, order // 2, q) == q - 1)
