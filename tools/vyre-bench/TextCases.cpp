//===- TextCases.cpp - Matching, and edit distances -----------------------===//

#include "Case.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cstring>
#include <hs/hs.h>
#include <numeric>
#include <random>
#include <set>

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
  auto sources = map_to_vector(patterns, std::mem_fn(&std::string::c_str));
  auto ids = to_vector(seq<unsigned>(patterns.size()));
  hs_database_t *compiled = nullptr;
  hs_compile_error_t *fault = nullptr;
  hs_scratch_t *allocated = nullptr;
  if (hs_compile_multi(sources.data(), nullptr, ids.data(), ids.size(),
                       HS_MODE_BLOCK, nullptr, &compiled, &fault) ||
      hs_alloc_scratch(compiled, &allocated))
    return createStringError(Twine("Hyperscan: ") +
                             (fault ? fault->message : "no memory"));
  std::shared_ptr<hs_database_t> database(compiled, hs_free_database);
  std::shared_ptr<hs_scratch_t> scratch(allocated, hs_free_scratch);

  auto search = [=](const Bytes &text) {
    // Matches arrive nearly in order.
    auto insert = [](unsigned id, unsigned long long, unsigned long long end,
                     unsigned, void *context) {
      Matches &list = *static_cast<Matches *>(context);
      list.emplace_back(end, id);
      for (size_t i = list.size() - 1; i && list[i] < list[i - 1]; --i)
        std::swap(list[i], list[i - 1]);
      return 0;
    };
    Matches matches;
    hs_scan(database.get(), toStringRef(text).data(), text.size(), 0,
            scratch.get(), insert, &matches);
    return matches;
  };
  Workload work;
  if (Error error =
          addSearch(work, setting, {"ends", "ids"}, "Hyperscan", search))
    return error;
  return compileOp(setting, op, std::move(work),
                   {.texts = {{"patterns", patterns}}});
}

/// A thousand of the text's distinct words of five letters or more.
static Expected<Workload> prepareWords(const Setting &setting) {
  Bytes text;
  if (Error error = readText(setting).moveInto(text))
    return error;
  std::set<std::string> distinct = {"function"};
  for (StringRef rest = toStringRef(text); !rest.empty();
       rest = rest.drop_until(isAlpha)) {
    if (StringRef word = rest.take_while(isAlpha); word.size() >= 5)
      distinct.insert(word.str());
    rest = rest.drop_while(isAlpha);
  }
  std::vector<std::string> words;
  std::ranges::sample(distinct, std::back_inserter(words), 1000,
                      std::mt19937());
  return preparePatterns(setting, "match.aho_corasick", words);
}

static Expected<Workload> prepareRegexes(const Setting &setting) {
  return preparePatterns(setting, "match.regex",
                         {R"(\b[A-Z][a-z]+ing\b)", R"(\d+\.\d+\.\d+\b)",
                          R"(\([^()\n]*,[^()\n]*\))"});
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
          {"regex", "B", prepareRegexes},
          {"dfa_scan", "B", prepareDfa<false>},
          {"dfa_scan_counter", "B", prepareDfa<true>},
          {"levenshtein", "pair", prepareLevenshtein}};
}
