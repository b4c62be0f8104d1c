#include "models/pim/gate/sliced_rows.hpp"

#include <algorithm>

namespace pqvp::pim {
namespace {

using BitMatrix = std::array<std::uint64_t, 64>;

/// Among rows 64 * index and on, those that are first in their pair.
constexpr std::uint64_t first_rows(std::size_t stride, std::size_t index = 0) {
  if (stride < 64) return ~std::uint64_t{0} / ((std::uint64_t{1} << stride) + 1);
  return (index & stride / 64) == 0 ? ~std::uint64_t{0} : 0;
}

/// Swaps the off-diagonal quarters of ever smaller squares.
template <std::size_t kSize = 32>
void transpose(BitMatrix& matrix) {
  for (std::size_t square = 0; square < 64; square += 2 * kSize) {
    for (std::size_t i = 0; i < kSize; ++i) {
      const std::uint64_t differing =
          (matrix[square + i] >> kSize ^ matrix[square + i + kSize]) & first_rows(kSize);
      matrix[square + i] ^= differing << kSize;
      matrix[square + i + kSize] ^= differing;
    }
  }
  if constexpr (kSize > 1) transpose<kSize / 2>(matrix);
}

}  // namespace

SlicedRows::SlicedRows(std::size_t rows, std::size_t bits)
    : rows_(rows), bits_(bits), columns_(slices() * bits) {}

SlicedRows::SlicedRows(const Polynomial& values, std::size_t bits) : SlicedRows(values.size(), bits) {
  const std::size_t distinct_words = divide_rounding_up(rows_, 64);
  for (std::size_t index = 0; index < distinct_words; ++index) {
    BitMatrix matrix{};
    for (std::size_t row = 0; row < 64; ++row) matrix[row] = values[(64 * index + row) & (rows_ - 1)];
    transpose(matrix);
    for (std::size_t copy = index; copy < words(); copy += distinct_words) {
      for (std::size_t bit = 0; bit < bits_; ++bit) word(copy, bit) = matrix[bit];
    }
  }
}

Polynomial SlicedRows::values() const {
  Polynomial values(rows_);
  for (std::size_t index = 0; 64 * index < rows_; ++index) {
    BitMatrix matrix{};
    for (std::size_t bit = 0; bit < bits_; ++bit) matrix[bit] = word(index, bit);
    transpose(matrix);
    std::copy_n(matrix.begin(), std::min<std::size_t>(64, rows_), &values[64 * index]);
  }
  return values;
}

SlicedRows SlicedRows::from_partner(std::size_t stride, unsigned which) const {
  SlicedRows routed(rows_, bits_);
  if (stride < 64) {
    const std::uint64_t first = first_rows(stride);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      ColumnWords cells = columns_[i];
      for (std::uint64_t& group : cells) {
        group = group >> (stride * which) & first;
        group |= group << stride;
      }
      routed.columns_[i] = cells;
    }
    return routed;
  }
  for (std::size_t index = 0; index < words(); ++index) {
    const std::size_t source = (index & ~(stride / 64)) | (stride / 64 * which);
    for (std::size_t bit = 0; bit < bits_; ++bit) routed.word(index, bit) = word(source, bit);
  }
  return routed;
}

void SlicedRows::merge(std::size_t stride, const SlicedRows& second) {
  for (std::size_t slice = 0; slice < slices(); ++slice) {
    ColumnWords first{};
    for (std::size_t i = 0; i < kSliceWords; ++i) first[i] = first_rows(stride, slice * kSliceWords + i);
    for (std::size_t bit = 0; bit < bits_; ++bit) {
      const ColumnWords other = second.column(slice, bit);
      ColumnWords& own = column(slice, bit);
      for (std::size_t i = 0; i < kSliceWords; ++i) own[i] = (own[i] & first[i]) | (other[i] & ~first[i]);
    }
  }
}

}  // namespace pqvp::pim
