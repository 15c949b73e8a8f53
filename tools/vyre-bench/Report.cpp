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
                               {"from host code", times.host},
                               {"a queued sum", times.queuedSum}})
    os << formatv("{0,-24} {1,10:f2} {2,14:f2}\n", name, 1e6 * seconds,
                  seconds / times.bare);
}

static SmallVector<std::pair<StringRef, TransferTimes::Pair>>
listTransfers(const TransferTimes &times) {
  SmallVector<std::pair<StringRef, TransferTimes::Pair>> rows = {
      {"ordinary", times.ordinary}, {"host_visible", times.hostVisible}};
  if (times.peer)
    rows.emplace_back("ordinary.peer", *times.peer);
  return rows;
}

static void printTransferTable(raw_ostream &os, const TransferTimes &times,
                               uint64_t size) {
  os << formatv("{0,-24} {1,10} {2,14}\n", "transfer", "send GB/s",
                "fetch GB/s");
  for (auto [name, seconds] : listTransfers(times))
    os << formatv("{0,-24} {1,10:f2} {2,14:f2}\n", name,
                  1e-9 * size / seconds.send, 1e-9 * size / seconds.fetch);
}

static void printShellTable(raw_ostream &os, const ShellTimes &times) {
  os << formatv("{0,-24} {1,10} {2,14}\n", "shell", "seconds", "the peer's");
  for (const ShellTime &time : times)
    os << formatv("{0,-24} {1,10:f3} {2,14:f3}  {3}\n", time.name, time.seconds,
                  time.peerSeconds, time.peer);
}

void Report::printTable(raw_ostream &os) const {
  constexpr const char *row =
      "{0,-24} {1,10} {2,10} {3,14} {4,8} {5,15}  {6}\n";
  os << device << ", inputs of " << size << " bytes\n";
  if (launch)
    printLaunchTable(os, *launch);
  if (transfer)
    printTransferTable(os, *transfer, size);
  if (!shell.empty())
    printShellTable(os, shell);
  if (results.empty())
    return;
  os << formatv(row, "case", "device ms", "call ms", "rate", "of copy",
                "with transfers", "one CPU core");
  for (const Measurement &result : results) {
    auto getRate = [&](double seconds) {
      return formatv("{0:f2} G{1}/s", 1e-9 * result.units / seconds,
                     result.subject.unit)
          .str();
    };
    auto printRow = [&](const Twine &name, double seconds, double callSeconds,
                        StringRef transfers, StringRef note) {
      os << formatv(
          row, name.str(), formatv("{0:f4}", 1e3 * seconds).str(),
          formatv("{0:f4}", 1e3 * callSeconds).str(), getRate(seconds),
          formatv("{0:P1}", result.bytes / seconds / copyBytesPerSecond).str(),
          transfers, note);
    };
    printRow(result.subject.name, result.seconds, result.callSeconds,
             getRate(result.secondsWithTransfers),
             result.host ? getRate(result.host->seconds.work) + " (" +
                               result.host->name + ")"
                         : "-");
    if (result.peer)
      printRow(result.subject.name + ".peer", result.peer->seconds.work,
               result.peer->seconds.call, "-", "-");
  }
}

void Report::printJson(raw_ostream &os) const {
  json::Array rows;
  for (const Measurement &result : results) {
    auto addRow = [&](const Twine &name, double seconds,
                      double callSeconds) -> json::Object & {
      rows.push_back(json::Object{{"name", name.str()},
                                  {"units", result.units},
                                  {"bytes", result.bytes},
                                  {"seconds", seconds},
                                  {"call_seconds", callSeconds}});
      return *rows.back().getAsObject();
    };
    json::Object &ours =
        addRow(result.subject.name, result.seconds, result.callSeconds);
    ours["seconds_with_transfers"] = result.secondsWithTransfers;
    if (result.host) {
      ours["cpu_library"] = result.host->name;
      ours["cpu_seconds"] = result.host->seconds.work;
    }
    if (result.peer)
      addRow(result.subject.name + ".peer", result.peer->seconds.work,
             result.peer->seconds.call)["library"] = result.peer->name;
  }
  json::Object all{{"device", device},
                   {"target", target},
                   {"size", size},
                   {"results", std::move(rows)}};
  if (launch)
    all["launch"] = json::Object{{"bare_seconds", launch->bare},
                                 {"resubmitted_seconds", launch->resubmitted},
                                 {"call_seconds", launch->call},
                                 {"host_seconds", launch->host},
                                 {"queued_sum_seconds", launch->queuedSum}};
  if (transfer) {
    json::Object kinds;
    for (auto [name, seconds] : listTransfers(*transfer))
      kinds[name] = json::Object{{"send_seconds", seconds.send},
                                 {"fetch_seconds", seconds.fetch}};
    all["transfer"] = std::move(kinds);
  }
  json::Object commands;
  for (const ShellTime &time : shell)
    commands[time.name] = json::Object{{"seconds", time.seconds},
                                       {"peer", time.peer},
                                       {"peer_seconds", time.peerSeconds}};
  if (!shell.empty())
    all["shell"] = std::move(commands);
  os << formatv("{0:2}\n", json::Value(std::move(all)));
}
