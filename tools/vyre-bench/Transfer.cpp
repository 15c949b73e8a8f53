//===- Transfer.cpp - The speed of sending and fetching -------------------===//

#include "Transfer.h"

#include "Peer.h"
#include "Timing.h"
#include "support/Errors.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;
using namespace vyre::tools;

Expected<TransferTimes::Pair>
TransferTimes::Pair::measure(function_ref<Error()> send,
                             function_ref<Error()> fetch) {
  Pair times;
  if (Error error = warmUp(send))
    return error;
  if (Error error = measureOnHost(send).moveInto(times.send))
    return error;
  if (Error error = measureOnHost(fetch).moveInto(times.fetch))
    return error;
  return times;
}

Expected<TransferTimes> bench::measureTransfers(const Setting &setting) {
  uint64_t size = setting.size;
  Bytes sent = makeRandomBytes(size), fetched(size);
  runtime::Buffer onDevice, onHost;
  if (Error error = check(runtime::Buffer::zeroed(setting.device, size))
                        .moveInto(onDevice))
    return error;
  if (Error error =
          check(runtime::Buffer::onHost(setting.device, size)).moveInto(onHost))
    return error;

  TransferTimes times;
  auto write = [&] {
    if (Error error = check(onDevice.write(0, sent.data(), size)))
      return error;
    return check(setting.device.wait());
  };
  auto read = [&] { return check(onDevice.read(0, fetched.data(), size)); };
  if (Error error =
          TransferTimes::Pair::measure(write, read).moveInto(times.ordinary))
    return error;

  auto send = [&] { return check(onDevice.copyFrom(0, onHost, 0, size)); };
  auto fetch = [&] { return check(onHost.copyFrom(0, onDevice, 0, size)); };
  std::span<uint8_t> mapped;
  if (Error error = fetch())
    return error;
  if (Error error =
          TransferTimes::Pair::measure(send, fetch).moveInto(times.hostVisible))
    return error;
  if (Error error = check(onHost.map<uint8_t>()).moveInto(mapped))
    return error;
  if (fetched != sent || !std::ranges::equal(mapped, sent))
    return makeError("the bytes came back changed");

  if (Error error = measurePeerTransfers(setting, fetched).moveInto(times.peer))
    return error;
  return times;
}
