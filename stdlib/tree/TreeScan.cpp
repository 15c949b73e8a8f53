//===- TreeScan.cpp - Scans of a tree written in brackets -----------------===//
//
// Each tile settles the pairs that lie within it, and leaves its unmatched
// brackets in scratch. Those then find their partners through a tree of the
// tiles. No workgroup waits for another.
//
//===----------------------------------------------------------------------===//

#include "TreeScan.h"
#include "BracketTree.h"
#include "vyre/Blocks/Chains.h"
#include "vyre/Blocks/Status.h"

namespace vyre::tree {

/// Of the kernels that do not work on a tile.
static constexpr uint32_t workgroupSize = 256;

/// One node for each invocation, and as many as workgroup memory has room for.
static uint32_t chooseTileSize(const Target &target, uint32_t bytesPerNode) {
  return std::clamp(std::bit_floor(target.maxSharedBytes / bytesPerNode), 16U,
                    256U);
}

namespace {
/// The op's status. The first kernel writes success. A close that later finds
/// no open also learns how many closes before it found none, so the first of
/// them can write the failure itself, and no kernel has to compare them.
struct Outcome {
  explicit Outcome(Program &p)
      : status(p.alloc<U32>(2, uninit)), length(p.alloc<U32>(1, uninit)) {}

  void reportSuccess(U32 numNodes) {
    Status().report(status.write(), length.write(), numNodes);
  }
  void reportIfFirst(const Match &open, U32 close) {
    If(!open.isFound && open.skip == 0, [&] {
      Status{CloseWithNoOpen, close}.report(status.write(), length.write(), 0);
    });
  }

  std::vector<AnyArray> finish(const NodeStream &stream) const {
    std::vector<AnyArray> results;
    for (AnyArray *output : stream.outputs)
      results.emplace_back(*output).setLength(length);
    results.push_back(status);
    return results;
  }

  Array<U32> status, length;
};
} // namespace

namespace {
/// A workgroup's nodes, and this invocation's among them.
struct Tile {
  Tile(Kernel &k, const Monoid &monoid, const NodeStream &stream)
      : size(k.getNumInvocations()), me(k.localIndex()),
        number(k.workgroupId()), index(number * size + me),
        exists(index < readShortestLength(stream.inputs)),
        node(stream.load(index)) {
    node.kind = select(exists, node.kind, Leaf);
    node.value = emit::select(exists.toValue(), node.value, monoid.identity());
  }

  Segment getLeaf(Value total) const {
    return {U32(node.kind == Close), U32(node.kind == Open), total};
  }

  uint32_t size;
  U32 me, number, index;
  Bool exists;
  Node node;
};
} // namespace

/// Scratch has a place for each node of a tile. Its unmatched closes fill those
/// from the start, and its unmatched opens from the end.
static U32 locateOpen(uint32_t tileSize, U32 tile, U32 opensAfter) {
  return tile * tileSize + (tileSize - 1 - opensAfter);
}

//===----------------------------------------------------------------------===//
// Up
//===----------------------------------------------------------------------===//

/// An unmatched bracket is saved as a Link whose `next` is its own index. The
/// value combines the nodes from the bracket to the edge of the tile on its
/// partner's side.
static void scanTileUp(Kernel &k, const Monoid &monoid, const Tile &tile,
                       const BracketTree &tiles, Value unmatched,
                       const NodeStream &stream) {
  const Node &node = tile.node;
  BracketTree nodes = BracketTree::build(k, monoid, tile.getLeaf(node.value));
  If(tile.me == 0, [&] { tiles.set(tile.number, 0, nodes.getRoot()); });

  Accumulator sum(monoid);
  sum.set(node.value);
  auto keep = [&](U32 place) {
    storeAny(unmatched, place, Link{tile.index, sum.get()}.toValue());
  };
  If(node.kind == Open, [&] {
    nodes.ifUnmatched(tile.me, sum, [&](U32 opensAfter) {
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
  If(isSettled, [&] { stream.store(tile.index, {node.kind, sum.get()}); });
}

/// The invocations that share a tile's unmatched closes. Most tiles have few.
static constexpr uint32_t invocationsPerTile = 32;

static void settleCloses(Kernel &k, const Monoid &monoid, uint32_t tileSize,
                         Value tileBuffer, Value unmatched, Outcome &outcome,
                         const NodeStream &stream) {
  BracketTree tiles(tileBuffer, tileSize);
  U32 tile = k.globalId() / invocationsPerTile;
  If(tile >= lengthOf(tileBuffer) / 2, [] { Return(); });
  For(k.globalId() % invocationsPerTile, tiles.get(tile).closes,
      invocationsPerTile, [&](U32 rank) {
        Link close =
            Link::fromValue(loadAny(unmatched, tile * tileSize + rank));
        Accumulator sum(monoid);
        sum.set(close.value);
        Match open = tiles.findOpen(tile, rank, sum);
        outcome.reportIfFirst(open, close.next);
        If(!open.isFound, [] { Return(); });
        U32 place = locateOpen(tileSize, open.leaf, open.skip);
        sum.prepend(Link::fromValue(loadAny(unmatched, place)).value);
        stream.store(close.next, {Close, sum.get()});
      });
}

std::vector<AnyArray> scanUp(Program &p, const Target &target,
                             const NodeStream &stream, const Monoid &monoid) {
  Type segment = Segment::getType(monoid.type);
  uint32_t tileSize = chooseTileSize(target, 2 * segment.getSize());
  U64 numTiles =
      max(divideCeil(stream.outputs.front()->capacity(), tileSize), 1);
  AnyArray tiles = p.allocAny(segment, 2 * numTiles, /*isZeroed=*/false);
  AnyArray unmatched =
      p.allocAny(Link::getType(monoid.type), numTiles * tileSize,
                 /*isZeroed=*/false);
  Outcome outcome(p);

  p.launch({"scan_up_tiles", {tileSize}}, numTiles, [&](Kernel &k) {
    Tile tile(k, monoid, stream);
    If(tile.index == 0,
       [&] { outcome.reportSuccess(readShortestLength(stream.inputs)); });
    scanTileUp(k, monoid, tile, {tiles.writeAny(), tileSize},
               unmatched.writeAny(), stream);
  });
  BracketTree::complete(p, monoid, tiles, tileSize);
  p.launch({"scan_up_closes", {workgroupSize}},
           divideCeil(numTiles, workgroupSize / invocationsPerTile),
           [&](Kernel &k) {
             settleCloses(k, monoid, tileSize, tiles.readAny(),
                          unmatched.readAny(), outcome, stream);
           });
  return outcome.finish(stream);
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
  /// The tile's unmatched closes before the outermost of them.
  U32 skip;
};
} // namespace

/// Combines the opens that enclose each node in the tile, by pointer jumping. A
/// link that leaves the tile holds the tile's size plus a `skip`.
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
  TileDown(Kernel &k, const Monoid &monoid, const NodeStream &stream)
      : Tile(k, monoid, stream), ignored(trivial),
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

/// A link to the tile that has `open`. Its value combines that open and those
/// that enclose it within its tile.
static Link linkTo(const Match &open, const Monoid &monoid, uint32_t tileSize,
                   Value paths) {
  Accumulator path(monoid);
  If(open.isFound, [&] {
    path.set(loadAny(paths, locateOpen(tileSize, open.leaf, open.skip)));
  });
  return {select(open.isFound, open.leaf, nowhere), path.get()};
}

/// For each tile, the combination of the opens that enclose all of it.
static AnyArray findBases(Program &p, const Monoid &monoid, uint32_t tileSize,
                          const AnyArray &tiles, const AnyArray &paths) {
  U64 numTiles = tiles.capacity() / 2;
  AnyArray links = p.allocAny(Link::getType(monoid.type), numTiles,
                              /*isZeroed=*/false);
  p.launch({"scan_down_links", {workgroupSize}},
           divideCeil(numTiles, workgroupSize), [&](Kernel &k) {
             U32 tile = k.globalId();
             If(tile >= lengthOf(links.writeAny()), [] { Return(); });
             BracketTree tree(tiles.readAny(), tileSize);
             Match open = findOuter(tree, tile, tree.get(tile).closes);
             storeAny(
                 links.writeAny(), tile,
                 linkTo(open, monoid, tileSize, paths.readAny()).toValue());
           });
  return foldChains(p, links, monoid);
}

std::vector<AnyArray> scanDown(Program &p, const Target &target,
                               const NodeStream &stream, const Monoid &monoid) {
  Type segment = Segment::getType(Bool::getType());
  uint32_t tileSize = chooseTileSize(
      target, 2 * segment.getSize() + Link::getType(monoid.type).getSize());
  U64 numTiles =
      max(divideCeil(stream.outputs.front()->capacity(), tileSize), 1);
  AnyArray tiles = p.allocAny(segment, 2 * numTiles, /*isZeroed=*/false);
  AnyArray paths =
      p.allocAny(monoid.type, numTiles * tileSize, /*isZeroed=*/false);
  Outcome outcome(p);

  p.launch({"scan_down_tiles", {tileSize}}, numTiles, [&](Kernel &k) {
    TileDown tile(k, monoid, stream);
    If(tile.index == 0,
       [&] { outcome.reportSuccess(readShortestLength(stream.inputs)); });
    If(tile.me == 0, [&] {
      BracketTree(tiles.writeAny(), tileSize)
          .set(tile.number, 0, tile.nodes.getRoot());
    });
    If(tile.node.kind == Open, [&] {
      tile.nodes.ifUnmatched(tile.me, tile.ignored, [&](U32 opensAfter) {
        storeAny(paths.writeAny(),
                 locateOpen(tileSize, tile.number, opensAfter),
                 tile.path.inner);
      });
    });
  });
  BracketTree::complete(p, getTrivialMonoid(), tiles, tileSize);
  AnyArray bases = findBases(p, monoid, tileSize, tiles, paths);

  p.launch({"scan_down_nodes", {tileSize}}, numTiles, [&](Kernel &k) {
    TileDown tile(k, monoid, stream);
    If(!tile.exists, [] { Return(); });
    Match open =
        findOuter({tiles.readAny(), tileSize}, tile.number, tile.path.skip);
    If(tile.node.kind == Close && !tile.open.isFound, [&] {
      outcome.reportIfFirst(open, tile.index);
      If(!open.isFound, [] { Return(); });
    });
    Link outer = linkTo(open, monoid, tileSize, paths.readAny());
    Accumulator sum(monoid);
    sum.set(monoid.combine(outer.value, tile.path.inner));
    If(open.isFound, [&] {
      sum.prepend(Link::fromValue(loadAny(bases.readAny(), outer.next)).value);
    });
    stream.store(tile.index, {tile.node.kind, sum.get()});
  });
  return outcome.finish(stream);
}

} // namespace vyre::tree
