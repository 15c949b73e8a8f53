//===- TextCases.cpp - Matching, and edit distances -----------------------===//

#include "Case.h"
#include "HostDetectors.h"
#include "Hyperscan.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cstring>
#include <map>
#include <numeric>
#include <random>
#include <ranges>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

namespace {
/// Each match's place, and its pattern or state.
using Matches = std::vector<std::pair<uint32_t, uint32_t>>;
using Search = std::function<Matches(const Bytes &)>;
} // namespace

/// Gives `work` the text, and as its outputs what the rival finds there.
static Error addSearch(Workload &work, const Setting &setting,
                       ArrayRef<const char *> outputs, std::string rival,
                       const Search &search) {
  Bytes text;
  if (Error error = readText(setting).moveInto(text))
    return error;
  text = repeatToSize(text, setting.size);
  Matches matches = search(text);
  work.units = text.size();
  work.scalars["capacity"] = matches.size();
  work.inputs.insert(work.inputs.begin(), {"text", std::move(text)});
  work.expect(outputs.front(), packWords(to_vector(make_first_range(matches))));
  if (outputs.size() > 1)
    work.expect(outputs.back(),
                packWords(to_vector(make_second_range(matches))));
  work.expect("status", makeSuccess(matches.size()));
  work.host =
      makeHostRival(std::move(rival), [=](const Bytes &input, Bytes &output) {
        copy(make_first_range(search(input)), viewAs<uint32_t>(output).begin());
      });
  return Error::success();
}

static Expected<Workload> prepareSubstring(const Setting &setting) {
  static constexpr StringLiteral pattern = "function";
  auto search = [](const Bytes &text) {
    Matches matches;
    for (const uint8_t *at = text.data(), *end = at + text.size();
         (at = static_cast<uint8_t *>(
              memmem(at, end - at, pattern.data(), pattern.size())));
         ++at)
      matches.emplace_back(at - text.data(), 0);
    return matches;
  };
  Workload work;
  if (Error error = addSearch(work, setting, {"offsets"}, "memmem", search))
    return error;
  return compileOp(setting, "match.substring", std::move(work),
                   {.texts = {{"pattern", {pattern.str()}}}});
}

static Expected<Workload>
preparePatterns(const Setting &setting, StringRef op,
                const std::vector<std::string> &patterns) {
  Hyperscan scanner;
  if (Error error = scanner.compile(patterns))
    return error;
  auto search = [=](const Bytes &text) {
    Matches list;
    scanner.scan(text, [&](uint32_t id, uint32_t, uint32_t end) {
      list.emplace_back(end, id);
      for (size_t i = list.size() - 1; i && list[i] < list[i - 1]; --i)
        std::swap(list[i], list[i - 1]);
    });
    return list;
  };
  Workload work;
  if (Error error =
          addSearch(work, setting, {"ends", "ids"}, "Hyperscan", search))
    return error;
  return compileOp(setting, op, std::move(work),
                   {.texts = {{"patterns", patterns}}});
}

/// How often the text has each of its words of `shortest` letters or more.
static std::map<std::string, size_t> countWords(const Bytes &text,
                                                size_t shortest) {
  std::map<std::string, size_t> counts = {{"function", 0}};
  for (StringRef rest = toStringRef(text); !rest.empty();
       rest = rest.drop_until(isAlpha)) {
    if (StringRef word = rest.take_while(isAlpha); word.size() >= shortest)
      ++counts[word.str()];
    rest = rest.drop_while(isAlpha);
  }
  return counts;
}

static std::vector<std::string>
pickWords(const std::map<std::string, size_t> &counts) {
  std::vector<std::string> words;
  std::ranges::sample(std::views::keys(counts), std::back_inserter(words), 1000,
                      std::mt19937());
  return words;
}

/// A thousand of the text's distinct words of five letters or more.
static Expected<Workload> prepareWords(const Setting &setting) {
  Bytes text;
  if (Error error = readText(setting).moveInto(text))
    return error;
  return preparePatterns(setting, "match.aho_corasick",
                         pickWords(countWords(text, 5)));
}

/// The text is short and repeats, so even a thousand of its rarest words would
/// match every few lines. All but the rarest ten are thus spelled backwards.
static Expected<Workload> prepareRareWords(const Setting &setting) {
  Bytes text;
  if (Error error = readText(setting).moveInto(text))
    return error;
  std::map<std::string, size_t> counts = countWords(text, 7);
  std::vector<std::string> words = pickWords(counts);
  std::ranges::sort(words, {}, [&](const std::string &word) {
    return std::tie(counts[word], word);
  });
  for (std::string &word : words | std::views::drop(10))
    std::ranges::reverse(word);
  return preparePatterns(setting, "match.aho_corasick", words);
}

static std::vector<std::string> getEverydayRegexes() {
  return {R"(\b[A-Z][a-z]+ing\b)", R"(\d+\.\d+\.\d+\b)",
          R"(\([^()\n]*,[^()\n]*\))"};
}

static Expected<Workload> prepareRegexes(const Setting &setting) {
  return preparePatterns(setting, "match.regex", getEverydayRegexes());
}

/// The op must find in the text what the rival does.
static Expected<Workload> prepareSpans(const Setting &setting, StringRef op,
                                       std::string rival,
                                       const SpanSearch &search,
                                       OpConfiguration configuration = {}) {
  Bytes text;
  if (Error error = readText(setting).moveInto(text))
    return error;
  text = repeatToSize(text, setting.size);
  FoundSpans found = search(text);
  auto pack = [](const FoundSpans &from, uint32_t Span::*field) {
    return packWords(map_to_vector(from.spans, std::mem_fn(field)));
  };
  Workload work;
  work.units = text.size();
  work.scalars["capacity"] = found.spans.size() + found.numDropped;
  work.add("text", std::move(text));
  work.expect("starts", pack(found, &Span::start));
  work.expect("ends", pack(found, &Span::end));
  work.expect("ids", pack(found, &Span::id));
  work.expect("status", makeSuccess(found.spans.size()));
  work.host =
      makeHostRival(std::move(rival), [=](const Bytes &input, Bytes &output) {
        output = pack(search(input), &Span::start);
      });
  return compileOp(setting, op, std::move(work), std::move(configuration));
}

static Expected<Workload> prepareRegexSpans(const Setting &setting) {
  Hyperscan scanner;
  if (Error error = scanner.compile(getEverydayRegexes(), HS_FLAG_SOM_LEFTMOST))
    return error;
  // Hyperscan also gives matches that overlap. These patterns have at most one
  // match from each start, so dropping the later ones leaves what Perl finds.
  auto search = [=](ArrayRef<uint8_t> text) {
    std::vector<Span> all;
    scanner.scan(text, [&](uint32_t id, uint32_t start, uint32_t end) {
      all.push_back({start, end, id});
      for (size_t i = all.size() - 1; i && start < all[i - 1].start; --i)
        std::swap(all[i], all[i - 1]);
    });
    FoundSpans found;
    for (const Span &span : all)
      if (found.spans.empty() || found.spans.back().end <= span.start)
        found.spans.push_back(span);
    return found;
  };
  return prepareSpans(setting, "match.regex_spans", "Hyperscan", search,
                      {.texts = {{"patterns", getEverydayRegexes()}}});
}

/// The text is half of the size, since one core needs ten seconds for a GiB.
static Expected<Workload> prepareDetectors(const Setting &setting) {
  SpanSearch search;
  if (Error error = compileHostDetectors().moveInto(search))
    return error;
  Setting half = setting;
  half.size /= 2;
  return prepareSpans(half, "detect.all", "Hyperscan", search);
}

/// One state of 32 accepts. A counter's runs never merge.
template <bool isCounter>
static Expected<Workload> prepareDfa(const Setting &setting) {
  constexpr size_t numStates = 32;
  std::mt19937 random;
  Words transitions, accepting(numStates);
  for (size_t i = 0; i < numStates * 256; ++i)
    transitions.push_back((isCounter ? i / 256 + i : random()) % numStates);
  accepting.back() = 1;
  auto last = std::make_shared<uint32_t>();
  auto search = [=](const Bytes &text) {
    Matches matches;
    size_t state = 0;
    for (auto [offset, byte] : enumerate(text)) {
      state = transitions[state * 256 + byte];
      if (accepting[state])
        matches.emplace_back(offset + 1, state);
    }
    *last = state;
    return matches;
  };
  Workload work;
  work.add("transitions", packWords(transitions));
  work.add("accepting", packWords(accepting));
  if (Error error =
          addSearch(work, setting, {"ends", "states"}, "a loop", search))
    return error;
  work.expect("final_state", packWords(*last));
  return compileOp(setting, "match.dfa_scan", std::move(work));
}

/// Myers's algorithm, for 64 bytes of each.
static uint32_t countEdits(const uint8_t *a, const uint8_t *b) {
  std::array<uint64_t, 256> places = {};
  for (unsigned i = 0; i < 64; ++i)
    places[a[i]] |= uint64_t(1) << i;
  uint64_t up = UINT64_MAX, down = 0;
  for (unsigned j = 0; j < 64; ++j) {
    uint64_t equal = places[b[j]],
             same = (((equal & up) + up) ^ up) | equal | down;
    uint64_t right = (down | ~(same | up)) << 1 | 1;
    up = (same & up) << 1 | ~(same | right);
    down = right & same;
  }
  return 64 + popcount(up) - popcount(down);
}

/// Each piece of the text against the one that starts a few bytes later.
static Expected<Workload> prepareLevenshtein(const Setting &setting) {
  constexpr size_t length = 64;
  Bytes a;
  if (Error error = readText(setting).moveInto(a))
    return error;
  size_t count = divideCeil(setting.size, 4 * length);
  a = repeatToSize(a, count * length);
  Bytes b = a, distances(count * sizeof(uint32_t));
  std::ranges::rotate(b, b.begin() + 5);
  Words offsets;
  for (size_t i = 0; i <= count; ++i)
    offsets.push_back(i * length);
  auto compare = [b](const Bytes &first, Bytes &output) {
    for (auto [i, distance] : enumerate(viewAs<uint32_t>(output)))
      distance = countEdits(&first[i * length], &b[i * length]);
  };
  compare(a, distances);

  Workload work;
  work.units = count;
  work.add("a", std::move(a));
  work.add("b", std::move(b));
  work.add("a_offsets", packWords(offsets));
  work.add("b_offsets", packWords(offsets));
  work.expect("distances", std::move(distances));
  work.expect("status", makeSuccess(0));
  work.host = makeHostRival("a loop", std::move(compare));
  return compileOp(setting, "string.levenshtein", std::move(work));
}

std::vector<Case> bench::getTextCases() {
  return {{"substring", "B", prepareSubstring},
          {"aho_corasick", "B", prepareWords},
          {"aho_corasick_sparse", "B", prepareRareWords},
          {"regex", "B", prepareRegexes},
          {"regex_spans", "B", prepareRegexSpans},
          {"detect_all", "B", prepareDetectors},
          {"dfa_scan", "B", prepareDfa<false>},
          {"dfa_scan_counter", "B", prepareDfa<true>},
          {"levenshtein", "pair", prepareLevenshtein}};
}
