//===- NumberText.cpp - Lists and tables of numbers as text ---------------===//

#include "NumberText.h"

#include "Literals.h"
#include "support/Errors.h"
#include "vyre/Pipelines/Text.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <charconv>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

static constexpr auto isPunctuation = [] {
  std::array<bool, 256> table = {};
  for (char c : std::string_view(" \t\n\r,;[]()"))
    table[c] = true;
  return table;
}();

namespace {
/// A number, and what stands between it and the one before.
struct Token {
  StringRef gap, text;
};

class Lexer {
public:
  explicit Lexer(StringRef text) : text(text) {}

  /// After the last number comes a token whose text is null.
  Token next();
  /// Of a place in the text, from 1.
  size_t findLine(const char *place) const;

private:
  StringRef text;
  size_t at = 0;
};

/// Follows the separators, to find a table's shape and to refuse a text in
/// which a value is missing or a comma may be part of a number.
class Separators {
public:
  explicit Separators(bool hasTabbedFields)
      : hasTabbedFields(hasTabbedFields) {}

  /// These say what is wrong, or give null.
  const char *add(const Token &token);
  const char *findAmbiguousCommas() const;

  Shape getShape() const;
  const char *getFirstTightComma() const { return firstTightComma; }

  /// Where the fault is.
  const char *place = nullptr;

private:
  const char *readGap(StringRef gap);
  const char *endRow();
  void noteComma(StringRef next);

  /// Otherwise a tab is only a space.
  bool hasTabbedFields;

  /// Of the row and the line in hand.
  uint64_t rowLength = 0;
  bool hasEmptyField = false, followsValue = false, hasTightComma = false,
       hasOtherSeparator = false;

  uint64_t numRows = 0;
  /// The lengths of the rows that end in a value, and in a comma.
  DenseSet<uint64_t> wholeLengths, openLengths;
  /// Of the commas that have a digit on each side.
  const char *firstTightComma = nullptr;
  bool allPrecedeThreeDigits = true, anyPrecedesZero = false;
};
} // namespace

static constexpr const char *missingValue =
    "a value is missing before a separator";

static bool isLineEnd(char c) { return c == '\n' || c == '\r'; }

Token Lexer::next() {
  size_t start = at;
  for (bool startsLine = at == 0; at < text.size(); ++at) {
    if (startsLine && text[at] == '#')
      at = std::min(text.find_first_of("\n\r", at), text.size()) - 1;
    else if (isPunctuation[uint8_t(text[at])])
      startsLine = isLineEnd(text[at]);
    else
      break;
  }
  StringRef gap = text.slice(start, at);
  if (at == text.size())
    return {gap, {}};
  start = at;
  // A spreadsheet may quote a field.
  if (size_t close = text[at] == '"' ? text.find('"', at + 1) : StringRef::npos;
      close != StringRef::npos) {
    at = close + 1;
    return {gap, text.slice(start + 1, close).trim(' ')};
  }
  while (at < text.size() && !isPunctuation[uint8_t(text[at])])
    ++at;
  return {gap, text.slice(start, at)};
}

size_t Lexer::findLine(const char *place) const {
  StringRef before = text.take_front(place - text.data());
  return 1 + before.count('\n') + before.count('\r') - before.count("\r\n");
}

const char *Separators::endRow() {
  if (rowLength == 0)
    return nullptr;
  if (hasEmptyField)
    return missingValue;
  uint64_t length = std::exchange(rowLength, 0);
  ++numRows;
  (followsValue ? wholeLengths : openLengths).insert(length);
  if (followsValue ? openLengths.contains(length - 1)
                   : wholeLengths.contains(length + 1))
    return "a value is missing from the end of this row or an earlier one";
  return nullptr;
}

const char *Separators::readGap(StringRef gap) {
  bool isComment = false;
  for (const char &c : gap) {
    place = &c;
    isComment = c == '#' || (isComment && !isLineEnd(c));
    if (isComment)
      continue;
    if (c == ',' || c == ';' || (c == '\t' && hasTabbedFields)) {
      hasEmptyField |= !std::exchange(followsValue, false);
    } else if (c == ']' || isLineEnd(c)) {
      if (const char *fault = endRow())
        return fault;
      // A spreadsheet saves an empty row as its separators alone.
      if (c != ']')
        followsValue = hasEmptyField = hasTightComma = hasOtherSeparator =
            false;
    }
  }
  return nullptr;
}

void Separators::noteComma(StringRef next) {
  hasTightComma = true;
  if (!firstTightComma)
    firstTightComma = next.data();
  allPrecedeThreeDigits &= next.take_while(isDigit).size() == 3;
  anyPrecedesZero |= next.front() == '0';
}

const char *Separators::add(const Token &token) {
  bool wasInRow = rowLength != 0;
  if (const char *fault = readGap(token.gap))
    return fault;
  if (!token.text.data())
    return endRow();
  place = token.text.data();
  if (hasEmptyField)
    return missingValue;
  if (token.gap == "," && isDigit(token.gap.data()[-1]) &&
      isDigit(*token.gap.end()))
    noteComma(token.text);
  else if (wasInRow && token.gap.ltrim(" \t;").empty())
    hasOtherSeparator = true;
  ++rowLength;
  followsValue = true;
  if (hasTightComma && hasOtherSeparator)
    return "commas are mixed with other separators, so they may be decimal "
           "commas or group thousands; write numbers such as 1234.5, with one "
           "kind of separator";
  return nullptr;
}

const char *Separators::findAmbiguousCommas() const {
  if (!firstTightComma)
    return nullptr;
  if (allPrecedeThreeDigits && (wholeLengths.size() > 1 || anyPrecedesZero))
    return "the commas may group thousands; take them out, or put a space "
           "after "
           "each if they separate numbers";
  if (wholeLengths.size() == 2 && wholeLengths.contains(1) &&
      wholeLengths.contains(2))
    return "the commas may be decimal commas; write points, or put a space "
           "after "
           "each if they separate numbers";
  return nullptr;
}

Shape Separators::getShape() const {
  if (numRows < 2 || !openLengths.empty() || wholeLengths.size() != 1 ||
      wholeLengths.contains(1))
    return {};
  return {numRows, *wholeLengths.begin()};
}

static Error locate(const Lexer &lexer, const char *place, bool isFile,
                    Error error) {
  if (!isFile)
    return error;
  return addContext("line " + Twine(lexer.findLine(place)), std::move(error));
}

static bool isAnyNumber(StringRef text) {
  text.consume_front("+");
  double value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return isIntegerLiteral(text) || text.equals_insensitive("true") ||
         text.equals_insensitive("false") ||
         (error != std::errc::invalid_argument && end == text.end());
}

/// A title or a stray word is the likelier cause of a fault that follows it.
static Error explainLayout(StringRef text, bool isFile, const char *place,
                           const char *fault) {
  Lexer lexer(text);
  for (StringRef token;
       (token = lexer.next().text).data() && token.data() <= place;)
    if (!isAnyNumber(token))
      return locate(lexer, token.data(), isFile,
                    makeError(quote(token) + " is not a number"));
  return locate(lexer, place, isFile, makeError(fault));
}

/// Whether nothing stronger than a tab separates the numbers, so that two tabs
/// in a row leave a field empty.
static bool hasOnlyTabs(StringRef text) {
  if (!text.contains('\t'))
    return false;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.text.data(); token = lexer.next())
    if (!token.gap.contains('#') &&
        token.gap.find_first_of(",;[") != StringRef::npos)
      return false;
  return true;
}

Expected<Shape> NumberText::getNesting() const {
  // For each depth, the items in the open list and in those that have closed.
  Shape open, closed;
  constexpr uint64_t unknown = UINT64_MAX;
  Lexer lexer(text);
  for (bool isDone = false; !isDone;) {
    Token token = lexer.next();
    for (char c : token.gap.contains('#') ? "" : token.gap) {
      if (c == '[') {
        if (!open.empty())
          ++open.back();
        open.push_back(0);
        closed.resize(std::max(closed.size(), open.size()), unknown);
      } else if (c == ']' && !open.empty()) {
        uint64_t length = open.pop_back_val(),
                 earlier = std::exchange(closed[open.size()], length);
        if (earlier != unknown && earlier != length)
          return makeError(formatv("one list has {0} items, and another {1}",
                                   earlier, length));
      }
    }
    isDone = !token.text.data();
    if (!isDone && !open.empty())
      ++open.back();
  }
  return closed.size() > 1 && countElements(closed) == count ? closed : shape;
}

Expected<NumberText> NumberText::scan(StringRef text, bool isFile) {
  NumberText result(text, isFile);
  Lexer lexer(text);
  Separators separators(hasOnlyTabs(text));
  Integer least = {false, 0}, greatest = {false, 0};
  bool hasFraction = false, hasHex = false, hasHuge = false;
  for (;; ++result.count) {
    Token token = lexer.next();
    if (const char *fault = separators.add(token))
      return explainLayout(text, isFile, separators.place, fault);
    if (!token.text.data())
      break;
    if (std::optional<Integer> value = parseInteger(token.text)) {
      Integer &extreme = value->isNegative ? least : greatest;
      extreme = value->magnitude > extreme.magnitude ? *value : extreme;
      hasHex |= token.text.starts_with_insensitive("0x");
    } else {
      (isIntegerLiteral(token.text) ? hasHuge : hasFraction) = true;
    }
  }
  if (const char *fault = isFile ? separators.findAmbiguousCommas() : nullptr)
    return locate(lexer, separators.getFirstTightComma(), isFile,
                  makeError(fault));
  result.shape = separators.getShape();
  if (result.count == 0)
    return result;

  Number number = {least.isNegative ? Number::Signed : Number::Unsigned, 4};
  auto holdsAll = [&] {
    return !hasHuge && number.holds(least) && number.holds(greatest);
  };
  number.size = holdsAll() ? 4 : 8;
  result.mayBeFloats = hasHex || !holdsAll();
  result.number = hasFraction ? Number{Number::Float, 4} : number;
  return result;
}

Expected<std::string> NumberText::parse(ElementType &type) const {
  size_t width = type.fields.size();
  std::string bytes(divideCeil(count, width) * type.size, '\0');
  // The lanes of a vector share a tracker, so that they get one sign.
  std::vector<SignTracker> signs;
  std::vector<size_t> trackerOf;
  for (auto [i, field] : enumerate(type.fields)) {
    if (i == 0 || field.path != type.fields[i - 1].path)
      signs.emplace_back(field.number);
    trackerOf.push_back(signs.size() - 1);
  }
  Lexer lexer(text);
  for (uint64_t i = 0; i < count; ++i) {
    const Field &field = type.fields[i % width];
    StringRef token = lexer.next().text;
    Expected<uint64_t> bits = parseScalar(token, field.number);
    if (!bits)
      return locate(lexer, token.data(), isFile, bits.takeError());
    field.number.store(&bytes[i / width * type.size + field.offset], *bits);
    Number written = {token.starts_with('-') ? Number::Signed
                                             : Number::Unsigned,
                      field.number.size};
    signs[trackerOf[i % width]].add(written.decode(*bits));
  }
  if (count % width)
    return makeError(formatv("{0} values are not a whole number of {1} ({2} "
                             "values each)",
                             count, type.spelling, width));
  for (auto [field, tracker] : zip_equal(type.fields, trackerOf))
    if (field.number.kind == Number::Signless && signs[tracker].hasNegative &&
        !signs[tracker].hasHigh)
      field.number.kind = Number::Signed;
  return bytes;
}

bool tools::looksLikeNumberText(StringRef file) {
  constexpr size_t sampleSize = 1 << 16, widestNumber = 8;
  std::string storage;
  std::string sample = decodeText(file.take_front(sampleSize), storage).str();
  if (looksLikeUtf16(sample))
    std::erase(sample, '\0');
  if (any_of(sample, [](uint8_t c) { return c < ' ' && !isSpace(c); }))
    return false;
  size_t numTokens = 0, numNumbers = 0;
  Lexer lexer(sample);
  for (StringRef token; (token = lexer.next().text).data(); ++numTokens)
    numNumbers += isAnyNumber(token);
  // A table may have a header and labels, but one raw number may look like
  // those by chance.
  return numNumbers != 0 &&
         numNumbers * (file.size() <= widestNumber ? 1 : 4) >= numTokens;
}
