//===- HostDetectors.cpp - The detectors on a CPU -------------------------===//
//
// No other library has these detectors, so this runs the library's signatures
// through other engines. Hyperscan reads the whole text, and says where a match
// may end. It does not choose among matches as Perl does, so PCRE2 then reads
// the lines before each such place.
//
//===----------------------------------------------------------------------===//

#include "HostDetectors.h"

#include "Hyperscan.h"
#include "detect/Detectors.h"

#include <cmath>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;
using detect::Detector, detect::Subject, detect::Validator;

namespace {
/// One detector's signatures as one expression, with a group for each.
struct Confirmer {
  uint32_t id;
  Detector detector;
  std::shared_ptr<pcre2_code> code;
};

/// The detectors that read the same subject.
class DetectorSet {
public:
  Error compile(ArrayRef<Detector> detectors, Subject subject);
  /// `subject` is `text`, or is made from it.
  void find(ArrayRef<uint8_t> subject, StringRef text, FoundSpans &found) const;

private:
  std::vector<Confirmer> confirmers;
  Hyperscan filter;
  /// The index of a confirmer for each pattern of `filter`.
  std::vector<size_t> owners;
};
} // namespace

static bool isValid(Validator validator, StringRef match, uint8_t plain) {
  switch (validator) {
  case Validator::None:
    return true;
  case Validator::MailboxLengths: {
    auto [local, domain] = match.rsplit('@');
    return match.size() <= 254 && local.size() <= 64 &&
           all_of(split(domain, '.'),
                  [](StringRef label) { return label.size() <= 63; });
  }
  case Validator::SameLabel: {
    StringRef label = match.split(' ').second.split("-----").first;
    return match.ends_with(("-----END " + label + "-----").str());
  }
  case Validator::Encrypted:
    return uint8_t(match.front()) != plain;
  }
  return false;
}

/// The offset in `text` of a line that starts before any match that is first
/// recognised at its end. Only a block of PEM is taken to need many lines.
static size_t findEarlierLine(const Detector &detector, StringRef text) {
  size_t reach = detector.validator == Validator::SameLabel ? 64 << 10 : 128;
  size_t feed = text.drop_back(std::min(text.size(), reach)).rfind('\n');
  return feed == StringRef::npos ? 0 : feed + 1;
}

Error DetectorSet::compile(ArrayRef<Detector> detectors, Subject subject) {
  std::vector<std::string> patterns;
  for (auto [id, detector] : enumerate(detectors)) {
    if (detector.subject != subject)
      continue;
    std::vector<std::string> groups;
    for (const detect::Signature &signature : detector.signatures) {
      groups.push_back("(" + signature.regex + ")");
      if (signature.isDecoy)
        continue;
      // Hyperscan refuses a repeat of none, and a filter may take more.
      patterns.push_back(join(split(signature.regex, "{0,0}"), "?"));
      owners.push_back(confirmers.size());
    }
    std::string source = join(groups, "|");
    int fault = 0;
    PCRE2_SIZE place = 0;
    std::shared_ptr<pcre2_code> code(
        pcre2_compile(arrayRefFromStringRef(source).data(), source.size(),
                      PCRE2_MULTILINE | PCRE2_USE_OFFSET_LIMIT, &fault, &place,
                      nullptr),
        pcre2_code_free);
    if (!code)
      return createStringError("PCRE2 refuses " + Twine(detector.name));
    pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
    confirmers.push_back({uint32_t(id), detector, code});
  }
  return filter.compile(patterns, HS_FLAG_MULTILINE | HS_FLAG_PREFILTER);
}

void DetectorSet::find(ArrayRef<uint8_t> subject, StringRef text,
                       FoundSpans &found) const {
  constexpr uint32_t maxGroups = 64;
  pcre2_match_data *data = pcre2_match_data_create(maxGroups, nullptr);
  pcre2_match_context *context = pcre2_match_context_create(nullptr);
  const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data);
  // For each confirmer, the offset before which all matches' starts are known.
  std::vector<size_t> progress(confirmers.size());
  filter.scan(subject, [&](unsigned pattern, size_t, size_t end) {
    const auto &[id, detector, code] = confirmers[owners[pattern]];
    size_t &next = progress[owners[pattern]];
    if (next >= end)
      return;
    next += findEarlierLine(detector, toStringRef(subject).slice(next, end));
    pcre2_set_offset_limit(context, end - 1);
    while (next < end) {
      // The result counts the whole match, and the groups up to the last used.
      int groups = pcre2_match(code.get(), subject.data(), subject.size(), next,
                               0, data, context);
      next = groups > 0 ? bounds[1] : end;
      if (groups <= 0 || detector.signatures[groups - 2].isDecoy)
        continue;
      // A match among differences stands for one byte more.
      Span span = {uint32_t(bounds[0]),
                   uint32_t(next + text.size() - subject.size()), id};
      if (isValid(detector.validator, text.slice(span.start, span.end),
                  detector.signatures[groups - 2].plain))
        found.spans.push_back(span);
      else
        ++found.numDropped;
    }
  });
  pcre2_match_context_free(context);
  pcre2_match_data_free(data);
}

static bool hasHighEntropy(ArrayRef<uint8_t> window) {
  // Printable ASCII and its white space have at most 6.7 bits.
  uint8_t isUnusual = 0;
  for (uint8_t byte : window)
    isUnusual |= (byte > '~') | ((byte < ' ') & (uint8_t(byte - '\t') > 4));
  if (!isUnusual)
    return false;
  std::array<unsigned, 256> counts = {};
  for (uint8_t byte : window)
    ++counts[byte];
  double bits = 0, size = window.size();
  for (unsigned count : counts)
    if (count)
      bits -= count / size * std::log2(count / size);
  return bits >= 6.8;
}

static void findRandomRuns(ArrayRef<uint8_t> text, uint32_t id,
                           std::vector<Span> &spans) {
  constexpr uint32_t size = 256;
  bool isInRun = false;
  for (uint32_t start = 0; size <= text.size() - start; start += size) {
    bool isHigh = hasHighEntropy(text.slice(start, size));
    if (isHigh && !isInRun)
      spans.push_back({start, 0, id});
    if (isHigh)
      spans.back().end = start + size;
    isInRun = isHigh;
  }
}

Expected<SpanSearch> bench::compileHostDetectors() {
  std::vector<Detector> detectors = detect::getFormatDetectors();
  append_range(detectors, detect::getAttackDetectors());
  DetectorSet ofText, ofDifferences;
  if (Error error = ofText.compile(detectors, Subject::Text))
    return error;
  if (Error error = ofDifferences.compile(detectors, Subject::Differences))
    return error;
  uint32_t windowsId =
      std::ranges::find(detectors, Subject::Windows, &Detector::subject) -
      detectors.begin();
  return [=](ArrayRef<uint8_t> text) {
    FoundSpans found;
    ofText.find(text, toStringRef(text), found);
    std::vector<uint8_t> differences(text.size() - 1);
    std::transform(text.begin() + 1, text.end(), text.begin(),
                   differences.begin(), std::bit_xor());
    ofDifferences.find(differences, toStringRef(text), found);
    findRandomRuns(text, windowsId, found.spans);
    std::ranges::sort(found.spans, {}, [](const Span &span) {
      return std::pair(span.start, span.id);
    });
    return found;
  };
}
