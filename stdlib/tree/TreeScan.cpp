//===- TreeScan.cpp - Scans of a tree written in brackets -----------------===//
//
// Each tile settles the pairs that lie within it, and leaves its loose brackets
// in scratch. Those then find their partners through a tree of the tiles. No
// workgroup waits for another.
//
//===----------------------------------------------------------------------===//

#include "TreeScan.h"
#include "BracketTree.h"
#include "vyre/Blocks/Chains.h"
#include "vyre/Blocks/Status.h"

namespace vyre::tree {

/// One node for each invocation, and as many as workgroup memory has room for.
static uint32_t chooseTileSize(const Target &target, uint32_t bytesPerNode) {
  return std::clamp(std::bit_floor(target.maxSharedBytes / bytesPerNode), 16U,
                    256U);
}

static std::vector<Value> listValues(const std::vector<AnyArray> &arrays,
                                     std::vector<Value> first = {}) {
  for (const AnyArray &array : arrays)
    first.push_back(array.toValue());
  return first;
}

static std::vector<AnyArray *> listWritten(std::vector<AnyArray> &arrays,
                                           std::vector<AnyArray *> first = {}) {
  for (AnyArray &array : arrays)
    first.push_back(&array);
  return first;
}

namespace {
/// The first kernel reports success. A search that fails then knows how many
/// failed before it, so the first can report itself, with no kernel to compare.
struct Outcome {
  explicit Outcome(Program &p)
      : status(p.alloc<U32>(2, uninit)), length(p.alloc<U32>(1, uninit)) {}

  /// `given` starts with a kernel's parameters for the two buffers.
  static void report(std::span<const Value> given, const Status &verdict,
                     U32 numNodes = 0) {
    verdict.report(Buffer<U32>(given[0]), Buffer<U32>(given[1]), numNodes);
  }
  static void reportIfFirst(std::span<const Value> given, const Match &open,
                            U32 close) {
    If(!open.isFound && open.skip == 0,
       [&] { report(given, {CloseWithNoOpen, close}); });
  }

  std::vector<AnyArray> appendTo(std::vector<AnyArray> outputs) const {
    for (AnyArray &output : outputs)
      output.setLength(length);
    outputs.push_back(status);
    return outputs;
  }

  Array<U32> status, length;
};
} // namespace

namespace {
/// A workgroup's nodes, and this invocation's among them.
struct Tile {
  Tile(Kernel &k, const Monoid &monoid, const NodeStream &stream,
       std::span<const Value> inputs)
      : size(k.getNumInvocations()), me(k.localIndex()),
        number(k.workgroupId()), index(number * size + me),
        numNodes(lengthOf(inputs.front())), node(stream.load(inputs, index)) {
    for (Value input : inputs.subspan(1))
      numNodes = min(numNodes, lengthOf(input));
    exists = index < numNodes;
    node.kind = select(exists, node.kind, Leaf);
    node.value = emit::select(exists.toValue(), node.value, monoid.identity());
  }

  Segment getLeaf(Value total) const {
    return {U32(node.kind == Close), U32(node.kind == Open), total};
  }

  uint32_t size;
  U32 me, number, index, numNodes;
  Bool exists;
  Node node;
};
} // namespace

/// Scratch has a place for each node of a tile. Its loose closes fill those
/// from the start, and its loose opens from the end.
static U32 locateOpen(uint32_t tileSize, U32 tile, U32 opensAfter) {
  return tile * tileSize + (tileSize - 1 - opensAfter);
}

//===----------------------------------------------------------------------===//
// Up
//===----------------------------------------------------------------------===//

/// A loose bracket is kept as a link to itself. Its value combines the nodes
/// from it to the tile's edge on the side of its partner.
static void scanTileUp(Kernel &k, const Monoid &monoid, const Tile &tile,
                       const BracketTree &tiles, Value loose,
                       const std::function<void(Value)> &store) {
  const Node &node = tile.node;
  BracketTree nodes = BracketTree::build(k, monoid, tile.getLeaf(node.value));
  If(tile.me == 0, [&] { tiles.set(tile.number, 0, nodes.getRoot()); });

  Accumulator sum(monoid);
  sum.set(node.value);
  auto keep = [&](U32 place) {
    storeAny(loose, place, Link{tile.index, sum.get()}.toValue());
  };
  If(node.kind == Open, [&] {
    nodes.ifLoose(tile.me, sum, [&](U32 opensAfter) {
      keep(locateOpen(tile.size, tile.number, opensAfter));
    });
    sum.set(node.value);
  });
  Var<Bool> isSettled = tile.exists;
  If(node.kind == Close, [&] {
    Match open = nodes.findOpen(tile.me, 0, sum);
    isSettled = open.isFound;
    If(open.isFound, [&] {
      sum.prepend(nodes.get(open.leaf).total);
    }).Else([&] { keep(tile.number * tile.size + open.skip); });
  });
  If(isSettled, [&] { store(sum.get()); });
}

/// The invocations that share a tile's loose closes. Most tiles have few.
static constexpr uint32_t teamSize = 32;

static void settleCloses(Kernel &k, const Monoid &monoid, uint32_t tileSize,
                         Value tileBuffer, Value loose,
                         std::span<const Value> outcome,
                         const std::function<void(U32, Value)> &store) {
  BracketTree tiles(tileBuffer, tileSize);
  U32 tile = k.globalId() / teamSize;
  If(tile >= lengthOf(tileBuffer) / 2, [] { Return(); });
  For(k.globalId() % teamSize, tiles.get(tile).closes, teamSize, [&](U32 rank) {
    Link close = Link::fromValue(loadAny(loose, tile * tileSize + rank));
    Accumulator sum(monoid);
    sum.set(close.value);
    Match open = tiles.findOpen(tile, rank, sum);
    Outcome::reportIfFirst(outcome, open, close.next);
    If(!open.isFound, [] { Return(); });
    U32 place = locateOpen(tileSize, open.leaf, open.skip);
    sum.prepend(Link::fromValue(loadAny(loose, place)).value);
    store(close.next, sum.get());
  });
}

std::vector<AnyArray> scanUp(Program &p, const Target &target,
                             const NodeStream &stream,
                             const MonoidRecipe &recipe) {
  Type segment = Segment::getType(recipe.getType());
  uint32_t tileSize = chooseTileSize(target, 2 * segment.getSize());
  size_t numInputs = stream.inputs.size();
  std::vector<AnyArray> outputs = stream.outputs;
  U64 numTiles = max(divideCeil(outputs.front().capacity(), tileSize), 1);
  AnyArray tiles = p.allocAny(segment, 2 * numTiles, /*isZeroed=*/false);
  AnyArray loose = p.allocAny(Link::getType(recipe.getType()),
                              numTiles * tileSize, /*isZeroed=*/false);
  Outcome outcome(p);

  recipe.launch(
      p, {"scan_up_tiles", {tileSize}}, numTiles, listValues(stream.inputs),
      listWritten(outputs, {&outcome.status, &outcome.length, &tiles, &loose}),
      [&](Kernel &k, const Monoid &monoid, std::span<const Value> given) {
        Tile tile(k, monoid, stream, given.first(numInputs));
        std::span written = given.subspan(numInputs);
        If(tile.index == 0,
           [&] { Outcome::report(written, {}, tile.numNodes); });
        scanTileUp(k, monoid, tile, {written[2], tileSize}, written[3],
                   [&](Value sum) {
                     stream.store(written.subspan(4), tile.index,
                                  {tile.node.kind, sum});
                   });
      });
  BracketTree::complete(p, recipe, tiles, tileSize);
  constexpr uint32_t workgroupSize = 256;
  recipe.launch(
      p, {"scan_up_closes", {workgroupSize}},
      divideCeil(numTiles, workgroupSize / teamSize),
      {tiles.toValue(), loose.toValue()},
      listWritten(outputs, {&outcome.status, &outcome.length}),
      [&](Kernel &k, const Monoid &monoid, std::span<const Value> given) {
        settleCloses(k, monoid, tileSize, given[0], given[1], given.subspan(2),
                     [&](U32 index, Value sum) {
                       stream.store(given.subspan(4), index, {Close, sum});
                     });
      });
  return outcome.appendTo(outputs);
}

//===----------------------------------------------------------------------===//
// Down
//===----------------------------------------------------------------------===//

/// On the way down, the trees only count brackets.
static Monoid getTrivialMonoid() {
  return Monoid::of<Bool>([] { return Bool(); },
                          [](Bool x, Bool) { return x; });
}

namespace {
/// What a tile knows of the opens around one of its nodes.
struct Path {
  /// The combination of those in the tile, and then of the node.
  Value inner;
  /// The tile's loose closes before the outermost of them.
  U32 skip;
};
} // namespace

/// Follows each node's open by jumping pointers. A link past the tile's size
/// holds a `skip`.
static Path climb(Kernel &k, const Monoid &monoid, const Tile &tile,
                  const Match &open) {
  Value links = emit::array(Link::getType(monoid.type), tile.size,
                            Space::Workgroup, /*isZeroed=*/false);
  Link first = {select(open.isFound, open.leaf, tile.size + open.skip),
                emit::select((tile.node.kind == Close).toValue(),
                             monoid.identity(), tile.node.value)};
  Value link = emit::var(first.toValue());
  auto get = [&] { return Link::fromValue(emit::get(link)); };
  For(0, std::countr_zero(tile.size), [&](U32) {
    storeAny(links, tile.me, emit::get(link));
    k.barrier(Ordered::Workgroup);
    If(get().next < tile.size, [&] {
      Link next = Link::fromValue(loadAny(links, get().next));
      emit::set(link, get().absorb(monoid, next).toValue());
    });
    k.barrier(Ordered::Workgroup);
  });
  return {get().value, get().next - tile.size};
}

namespace {
/// The part of a scan down that needs only the tile. It is done twice, which
/// costs less memory than keeping it.
struct TileDown : Tile {
  TileDown(Kernel &k, const Monoid &monoid, const NodeStream &stream,
           std::span<const Value> inputs)
      : Tile(k, monoid, stream, inputs), ignored(trivial),
        nodes(BracketTree::build(k, trivial, getLeaf(trivial.identity()))),
        open(nodes.findOpen(me, 0, ignored)),
        path(climb(k, monoid, *this, open)) {}

  Monoid trivial = getTrivialMonoid();
  Accumulator ignored;
  BracketTree nodes;
  Match open;
  Path path;
};
} // namespace

/// The innermost open at the start of a tile, once `skip` are closed.
static Match findOuter(const BracketTree &tiles, U32 tile, U32 skip) {
  Monoid trivial = getTrivialMonoid();
  Accumulator ignored(trivial);
  return tiles.findOpen(tile, skip, ignored);
}

/// The link to that open's tile, whose value is the open's path there.
static Link linkTo(const Match &open, const Monoid &monoid, uint32_t tileSize,
                   Value paths) {
  Accumulator path(monoid);
  If(open.isFound, [&] {
    path.set(loadAny(paths, locateOpen(tileSize, open.leaf, open.skip)));
  });
  return {select(open.isFound, open.leaf, nowhere), path.get()};
}

/// For each tile, the combination of the opens that enclose all of it.
static AnyArray findBases(Program &p, const MonoidRecipe &recipe,
                          uint32_t tileSize, const AnyArray &tiles,
                          const AnyArray &paths) {
  constexpr uint32_t workgroupSize = 256;
  U64 numTiles = tiles.capacity() / 2;
  AnyArray links = p.allocAny(Link::getType(recipe.getType()), numTiles,
                              /*isZeroed=*/false);
  recipe.launch(
      p, {"scan_down_links", {workgroupSize}},
      divideCeil(numTiles, workgroupSize), {tiles.toValue(), paths.toValue()},
      {&links},
      [&](Kernel &k, const Monoid &monoid, std::span<const Value> given) {
        U32 tile = k.globalId();
        If(tile >= lengthOf(given[2]), [] { Return(); });
        BracketTree tree(given[0], tileSize);
        Match open = findOuter(tree, tile, tree.get(tile).closes);
        storeAny(given[2], tile,
                 linkTo(open, monoid, tileSize, given[1]).toValue());
      });
  return foldChains(p, links, recipe);
}

std::vector<AnyArray> scanDown(Program &p, const Target &target,
                               const NodeStream &stream,
                               const MonoidRecipe &recipe) {
  Type segment = Segment::getType(Bool::getType());
  uint32_t tileSize =
      chooseTileSize(target, 2 * segment.getSize() +
                                 Link::getType(recipe.getType()).getSize());
  size_t numInputs = stream.inputs.size();
  std::vector<AnyArray> outputs = stream.outputs;
  U64 numTiles = max(divideCeil(outputs.front().capacity(), tileSize), 1);
  AnyArray tiles = p.allocAny(segment, 2 * numTiles, /*isZeroed=*/false);
  AnyArray paths =
      p.allocAny(recipe.getType(), numTiles * tileSize, /*isZeroed=*/false);
  Outcome outcome(p);

  recipe.launch(
      p, {"scan_down_tiles", {tileSize}}, numTiles, listValues(stream.inputs),
      {&tiles, &paths, &outcome.status, &outcome.length},
      [&](Kernel &k, const Monoid &monoid, std::span<const Value> given) {
        TileDown tile(k, monoid, stream, given.first(numInputs));
        If(tile.me == 0, [&] {
          BracketTree(given[numInputs], tileSize)
              .set(tile.number, 0, tile.nodes.getRoot());
        });
        If(tile.index == 0,
           [&] { Outcome::report(given.last(2), {}, tile.numNodes); });
        If(tile.node.kind == Open, [&] {
          tile.nodes.ifLoose(tile.me, tile.ignored, [&](U32 opensAfter) {
            storeAny(given[numInputs + 1],
                     locateOpen(tileSize, tile.number, opensAfter),
                     tile.path.inner);
          });
        });
      });
  BracketTree::complete(p, getTrivialMonoid(), tiles, tileSize);
  AnyArray bases = findBases(p, recipe, tileSize, tiles, paths);

  recipe.launch(
      p, {"scan_down_nodes", {tileSize}}, numTiles,
      listValues(stream.inputs,
                 {tiles.toValue(), paths.toValue(), bases.toValue()}),
      listWritten(outputs, {&outcome.status, &outcome.length}),
      [&](Kernel &k, const Monoid &monoid, std::span<const Value> given) {
        TileDown tile(k, monoid, stream, given.subspan(3, numInputs));
        std::span written = given.subspan(3 + numInputs);
        If(!tile.exists, [] { Return(); });
        Match open =
            findOuter({given[0], tileSize}, tile.number, tile.path.skip);
        If(tile.node.kind == Close && !tile.open.isFound, [&] {
          Outcome::reportIfFirst(written, open, tile.index);
          If(!open.isFound, [] { Return(); });
        });
        Link outer = linkTo(open, monoid, tileSize, given[1]);
        Accumulator sum(monoid);
        sum.set(monoid.combine(outer.value, tile.path.inner));
        If(open.isFound, [&] {
          sum.prepend(Link::fromValue(loadAny(given[2], outer.next)).value);
        });
        stream.store(written.subspan(2), tile.index,
                     {tile.node.kind, sum.get()});
      });
  return outcome.appendTo(outputs);
}

} // namespace vyre::tree
