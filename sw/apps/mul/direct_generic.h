/* Part of software.c: the methods that transform mod q itself. */

typedef struct NTT(direct) NTT(direct);
struct NTT(direct) {
  void (*run)(const NTT(direct) * self, const mul_request* request); /* NULL if q has no suitable root. */
  NTT(plan) plan;
  NTT_WORD* a;
  NTT_WORD* b;
};

/* Both copy every `step`-th element from `first` on. */
static void NTT(gather)(const mul_request* request, NTT_WORD* to, const void* from, size_t first,
                        size_t step) {
  const size_t n = request->n;
  MUL_WITH_ELEMENT_TYPE(
      request, for (size_t i = first; i < n; i += step)* to++ = (NTT_WORD)((const element*)from)[i];);
}

static void NTT(scatter)(const mul_request* request, const NTT_WORD* from, size_t first, size_t step) {
  const size_t n = request->n;
  void* to = request->c;
  MUL_WITH_ELEMENT_TYPE(request,
                        for (size_t i = first; i < n; i += step)((element*)to)[i] = (element)*from++;);
}

static void NTT(multiply_complete)(const NTT(direct) * self, const mul_request* request) {
  NTT(gather)(request, self->a, request->a, 0, 1);
  NTT(gather)(request, self->b, request->b, 0, 1);
  NTT(forward)(&self->plan, self->a);
  NTT(forward)(&self->plan, self->b);
  NTT(pointwise)(&self->plan, self->a, self->a, self->b);
  NTT(inverse)(&self->plan, self->a);
  NTT(scatter)(request, self->a, 0, 1);
}

/* Each half of a and b is a transform. Elements i of the halves are a residue mod x^2 - g, where the g of two
 * neighbours are plus and minus a factor of the last layer. */
static void NTT(multiply_pairs)(const NTT(direct) * self) {
  const NTT(modulus) modulus = self->plan.modulus;
  const size_t half = self->plan.n;
  const NTT(factor)* factors = self->plan.forward + half / 2;
  NTT_WORD *a = self->a, *b = self->b;
  for (size_t i = 0; i < half; ++i) {
    const NTT_WORD a0 = a[i], a1 = a[half + i], b0 = b[i], b1 = b[half + i];
    const NTT_WORD wrapped = NTT(times)(NTT(montgomery)(a1, b1, modulus), factors[i / 2], modulus.q);
    a[i] = NTT(centred)(NTT(montgomery)(a0, b0, modulus), modulus.q) + (i % 2 == 0 ? wrapped : -wrapped);
    a[half + i] = NTT(centred)(NTT(montgomery)(a0, b1, modulus), modulus.q) +
                  NTT(centred)(NTT(montgomery)(a1, b0, modulus), modulus.q);
  }
}

/* For a root of order n only, as with q = 3329: the even and the odd coefficients are transformed apart. */
static void NTT(multiply_incomplete)(const NTT(direct) * self, const mul_request* request) {
  const size_t half = self->plan.n;
  for (size_t parity = 0; parity < 2; ++parity) {
    NTT(gather)(request, self->a + parity * half, request->a, parity, 2);
    NTT(gather)(request, self->b + parity * half, request->b, parity, 2);
    NTT(forward)(&self->plan, self->a + parity * half);
    NTT(forward)(&self->plan, self->b + parity * half);
  }
  NTT(multiply_pairs)(self);
  for (size_t parity = 0; parity < 2; ++parity) {
    NTT(inverse)(&self->plan, self->a + parity * half);
    NTT(scatter)(request, self->a + parity * half, parity, 2);
  }
}

/* An incomplete transform has two parts, the even and the odd coefficients, and any other has one. */
static void NTT(transform_forward)(const NTT(direct) * self, const mul_request* request) {
  const NTT_WORD q = self->plan.modulus.q;
  const NTT(factor) one = self->plan.inverse[0];
  const size_t n = self->plan.n, parts = n == request->n ? 1 : 2;
  for (size_t part = 0; part < parts; ++part) {
    NTT(gather)(request, self->a, request->a, part, parts);
    NTT(forward)(&self->plan, self->a);
    if (request->command & PQ_COMMAND_BIT_REVERSED_MASK) {
      for (size_t i = 0; i < n; ++i) self->b[i] = NTT(nonnegative)(NTT(times)(self->a[i], one, q), q);
    } else {
      for (size_t i = 0, reversed = 0; i < n; ++i, reversed = ntt_next_reversed(reversed, n)) {
        self->b[i] = NTT(nonnegative)(NTT(times)(self->a[reversed], one, q), q);
      }
    }
    NTT(scatter)(request, self->b, part, parts);
  }
}

static void NTT(transform_inverse)(const NTT(direct) * self, const mul_request* request) {
  const size_t n = self->plan.n, parts = n == request->n ? 1 : 2;
  for (size_t part = 0; part < parts; ++part) {
    if (request->command & PQ_COMMAND_BIT_REVERSED_MASK) {
      NTT(gather)(request, self->b, request->a, part, parts);
    } else {
      NTT(gather)(request, self->a, request->a, part, parts);
      for (size_t i = 0, reversed = 0; i < n; ++i, reversed = ntt_next_reversed(reversed, n)) {
        self->b[i] = self->a[reversed];
      }
    }
    NTT(inverse)(&self->plan, self->b);
    NTT(scatter)(request, self->b, part, parts);
  }
}

static NTT(direct) NTT(prepare_direct)(const mul_request* request, void* scratch) {
  const NTT(modulus) modulus = NTT(modulus_of)((NTT_WORD)request->q);
  NTT(direct) self = {.run = NTT(multiply_complete), .a = scratch, .b = (NTT_WORD*)scratch + request->n};
  NTT_WORD root = (NTT_WORD)request->root;
  size_t length = request->n;
  ntt_kind kind = NTT_FOR_PRODUCTS;
  if (request->command != PQ_OPERATION_MULTIPLY) {
    const bool forward = (request->command & PQ_COMMAND_OPERATION_MASK) == PQ_OPERATION_NTT;
    self.run = forward ? NTT(transform_forward) : NTT(transform_inverse);
    kind = request->cyclic ? NTT_CYCLIC : NTT_NEGACYCLIC;
    if (request->command & PQ_COMMAND_INCOMPLETE_MASK) length /= 2;
  } else if (root == 0) {
    root = length >= 4 ? NTT(find_root)(length, modulus) : 0;
    if (root == 0) return (NTT(direct)){0};
    self.run = NTT(multiply_incomplete);
    length /= 2;
  }
  self.plan = NTT(make_plan)(kind, length, modulus, root, (NTT(factor)*)(self.b + request->n));
  return self;
}
