//===- Report.cpp - Measurements as a table or as JSON --------------------===//

#include "Report.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace vyre::bench;

static void printLaunchTable(raw_ostream &os, const LaunchTimes &times) {
  os << formatv("{0,-24} {1,10} {2,14}\n", "launch", "host us", "of bare");
  for (auto [name, seconds] : {std::pair("bare Vulkan", times.bare),
                               {"bare, recorded once", times.resubmitted},
                               {"vyreCallRun", times.call},
                               {"from host code", times.host}})
    os << formatv("{0,-24} {1,10:f2} {2,14:f2}\n", name, 1e6 * seconds,
                  seconds / times.bare);
}

void Report::printTable(raw_ostream &os) const {
  constexpr const char *row = "{0,-24} {1,10} {2,14} {3,8} {4,15}  {5}\n";
  os << device << ", inputs of " << size << " bytes\n";
  if (launch)
    printLaunchTable(os, *launch);
  if (results.empty())
    return;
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
  json::Object all{{"device", device},
                   {"target", target},
                   {"size", size},
                   {"results", std::move(rows)}};
  if (launch)
    all["launch"] = json::Object{{"bare_seconds", launch->bare},
                                 {"resubmitted_seconds", launch->resubmitted},
                                 {"call_seconds", launch->call},
                                 {"host_seconds", launch->host}};
  os << formatv("{0:2}\n", json::Value(std::move(all)));
}
