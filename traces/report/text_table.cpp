#include "traces/report/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace pqvp {
namespace {

constexpr std::size_t kLineWidth = 100;

std::size_t characters_in(std::string_view utf8) {
  const auto starts_one = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; };
  return static_cast<std::size_t>(std::count_if(utf8.begin(), utf8.end(), starts_one));
}

}  // namespace

TextTable::TextTable(std::vector<Column> columns) : columns_(std::move(columns)), rows_(1) {
  for (const Column& column : columns_) rows_.front().push_back(column.heading);
}

void TextTable::add(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  rows_.push_back(std::move(cells));
}

std::string TextTable::text() const {
  if (rows_.size() == 1) return "";
  std::vector<std::string> lines(rows_.size());
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    std::size_t width = 0;
    for (std::size_t row = 1; row < rows_.size(); ++row)
      width = std::max(width, characters_in(rows_[row][column]));
    if (width == 0) continue;
    width = std::max(width, characters_in(columns_[column].heading));
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const std::string& cell = rows_[row][column];
      const std::string padding(width - characters_in(cell), ' ');
      lines[row] += (columns_[column].align == Align::Left ? cell + padding : padding + cell) + "  ";
    }
  }
  std::string text;
  for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

std::string readable_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t place = digits.size(); place > 3;) digits.insert(place -= 3, ",");
  return digits;
}

std::string readable_share(double part, double whole) {
  if (whole == 0) return "";
  const double percent = 100 * part / whole;
  return percent > 0 && percent < 0.05 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

std::string wrapped(std::string_view opening, const std::vector<std::string>& words,
                    std::string_view separator) {
  std::string text;
  std::string line(opening);
  for (const std::string& word : words) {
    if (&word != &words.front()) {
      line += separator;
      if (characters_in(line) + characters_in(word) + separator.size() >= kLineWidth) {
        text += line + "\n";
        line = " ";
      }
    }
    line += " " + word;
  }
  return text + line + "\n";
}

std::string paragraph(std::string_view opening, const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return wrapped(opening, words, "");
}

std::string in_paragraphs(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += text.empty() || part.empty() ? part : "\n" + part;
  return text;
}

}  // namespace pqvp
