//===- Report.cpp - Measurements as a table or as JSON --------------------===//

#include "Report.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace vyre::bench;

void Report::printTable(raw_ostream &os) const {
  constexpr const char *row = "{0,-24} {1,10} {2,14} {3,8} {4,15}  {5}\n";
  os << device << ", inputs of " << size << " bytes\n";
  os << formatv(row, "case", "device ms", "rate", "of copy", "with transfers",
                "one CPU core");
  for (const Measurement &result : results) {
    auto getRate = [&](double seconds) {
      return formatv("{0:f2} G{1}/s", 1e-9 * result.units / seconds,
                     result.subject.unit)
          .str();
    };
    auto printRow = [&](const Twine &name, double seconds, StringRef transfers,
                        StringRef note) {
      os << formatv(
          row, name.str(), formatv("{0:f4}", 1e3 * seconds).str(),
          getRate(seconds),
          formatv("{0:P1}", result.bytes / seconds / copyBytesPerSecond).str(),
          transfers, note);
    };
    printRow(result.subject.name, result.seconds,
             getRate(result.secondsWithTransfers),
             result.host ? getRate(result.host->seconds) + " (" +
                               result.host->name + ")"
                         : "-");
    if (result.peer)
      printRow(result.subject.name + ".peer", result.peer->seconds, "-", "-");
  }
}

void Report::printJson(raw_ostream &os) const {
  json::Array rows;
  for (const Measurement &result : results) {
    auto addRow = [&](const Twine &name, double seconds) -> json::Object & {
      rows.push_back(json::Object{{"name", name.str()},
                                  {"units", result.units},
                                  {"bytes", result.bytes},
                                  {"seconds", seconds}});
      return *rows.back().getAsObject();
    };
    json::Object &ours = addRow(result.subject.name, result.seconds);
    ours["seconds_with_transfers"] = result.secondsWithTransfers;
    if (result.host) {
      ours["cpu_library"] = result.host->name;
      ours["cpu_seconds"] = result.host->seconds;
    }
    if (result.peer)
      addRow(result.subject.name + ".peer", result.peer->seconds)["library"] =
          result.peer->name;
  }
  os << formatv("{0:2}\n",
                json::Value(json::Object{{"device", device},
                                         {"target", target},
                                         {"size", size},
                                         {"results", std::move(rows)}}));
}
