//===- log_fields.cpp - Literals inside a log's base64 fields -------------===//
//
// Prints a program that finds which of some literals, a line each, occur in
// what the fields ` KEY=BASE64` of a log decode to:
//
//   log-fields KEY LITERALS > search.mlir
//   vyre-run search.mlir --input log=@LOG --param max_matches=1000000
//
//===----------------------------------------------------------------------===//

#include "vyre/Builder/Builder.h"
#include "vyre/Stdlib.h"

#include <fstream>
#include <iostream>

using namespace vyre::dsl;

/// The first ends at each digit of a field. The others end after it, once for
/// each digit that it needs to fill a group of four and one group more.
static std::vector<std::string> describeFields(const std::string &key) {
  std::string start = " " + key + "=", digit = "[A-Za-z0-9+/]";
  std::string end = "([^A-Za-z0-9+/]|\\z)";
  std::vector<std::string> patterns = {start + digit + "+"};
  patterns.insert(patterns.end(), 4, start + digit + "+" + end);
  for (const char *surplus : {"{1}", "{1,2}", "{1,3}"})
    patterns.push_back(start + "(" + digit + "{4})*" + digit + surplus + end);
  return patterns;
}

static void search(EntryProgram &p, const std::string &key,
                   const std::vector<std::string> &literals) {
  Array<U8> log = p.input<U8>("log");
  U32 maxMatches = p.scalar<U32>("max_matches");
  // A field takes at least four bytes and gains at most seven digits.
  std::vector<AnyArray> fields =
      p.call("match.regex",
             {{"text", log.toValue()},
              {"capacity", U32(2 * log.capacity()).toValue()}},
             {}, {{"patterns", describeFields(key)}});
  Array<U32> ends(fields[0]), kinds(fields[1]);

  // The fields as one text. The added digits are zeros, which keep a literal
  // from running on into the next field.
  Array<U8> digits = p.allocLike<U8>(ends, uninit);
  p.launchEach("gather_digits", ends.capacity(), [&](Kernel &, U32 i) {
    digits.write()[i] =
        select(kinds.read()[i] == 0, log.read()[ends.read()[i] - 1], 'A');
  });
  AnyArray bytes =
      p.call("decode.base64", {{"text", digits.toValue()}}).front();

  std::vector<AnyArray> matches =
      p.call("match.aho_corasick",
             {{"text", bytes.toValue()}, {"capacity", maxMatches.toValue()}},
             {}, {{"patterns", literals}});
  p.output("found",
           p.call("sort.unique", {{"keys", matches[1].toValue()}}).front());
  p.output("status", matches[2]);
}

int main(int argc, char **argv) {
  std::ifstream file(argc == 3 ? argv[2] : "");
  if (!file) {
    std::cerr
        << "usage: log-fields KEY LITERALS, which must be a readable file\n";
    return 1;
  }
  std::vector<std::string> literals;
  for (std::string line; std::getline(file, line);)
    literals.push_back(line.substr(0, line.size() - line.ends_with('\r')));

  Module module(vyre::registerVyreStdlib);
  module.program("search",
                 [&](EntryProgram &p) { search(p, argv[1], literals); });
  std::string errors;
  std::optional<std::string> text = module.print(errors);
  std::cout << text.value_or("");
  std::cerr << errors;
  return text ? 0 : 1;
}
