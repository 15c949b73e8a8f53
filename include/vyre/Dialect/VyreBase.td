//===- VyreBase.td - The dialect and its enums -------------*- tablegen -*-===//

#ifndef VYRE_BASE_TD
#define VYRE_BASE_TD

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Vyre_Dialect : Dialect {
  let name = "vyre";
  let cppNamespace = "::vyre";
  let summary = "GPU compute in which every op has a defined result";
  let description = [{
    A module holds kernels, the helper functions that they call, and programs.
    Kernels run on the device. Programs say which kernels to dispatch on which
    buffers, and call the standard library.

    Beside vyre's ops, a kernel may use those of `arith`, `math`, `scf` and
    `vector` that [the semantics](../semantics.md) list.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::complex::ComplexDialect",
    "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::vector::VectorDialect"
  ];
  let discardableAttrs = (ins
    // On a module: the target, as `parseTarget` takes it.
    "::mlir::StringAttr":$target,
    // On a module with host code: the targets of its bundle's variants.
    "::mlir::ArrayAttr":$variants
  );
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;

  let extraClassDeclaration = [{
    /// On a lowered kernel's module: its KernelAbiAttr.
    static constexpr ::llvm::StringLiteral abiAttrName = "vyre.abi";
    /// On a kernel, and on the module that it becomes: the fewest lanes that
    /// its subgroups may have.
    static constexpr ::llvm::StringLiteral minSubgroupSizeAttrName =
        "vyre.min_subgroup_size";
    /// On a lowered kernel's module: its MessageAttrs; the buffer parameters
    /// that share its pool; and whether it spills its push constants.
    static constexpr ::llvm::StringLiteral messagesAttrName = "vyre.messages";
    static constexpr ::llvm::StringLiteral pooledAttrName = "vyre.pooled";
    static constexpr ::llvm::StringLiteral spillsAttrName = "vyre.spills";
    /// On a dispatch: its kernel may print or assert.
    static constexpr ::llvm::StringLiteral logsAttrName = "vyre.logs";
    /// On a `gpu.func`'s buffer argument: its BindingAttr.
    static constexpr ::llvm::StringLiteral bindingAttrName = "vyre.binding";
    /// On a kernel's buffer parameter: the position of the uniform parameter
    /// whose first element caps its length.
    static constexpr ::llvm::StringLiteral lengthFromAttrName =
        "vyre.length_from";
    /// On a program's result: the library op whose status it is, and the
    /// position of the parameter that is that op's first input.
    static constexpr ::llvm::StringLiteral statusOfAttrName = "vyre.status_of";
    static constexpr ::llvm::StringLiteral statusInputAttrName =
        "vyre.status_input";

    /// On a parameter, or a program's result: its integers are signed.
    static constexpr ::llvm::StringLiteral signedAttrName = "vyre.signed";
    /// On a program's buffer or result: the sizes of the tensor that it holds.
    static constexpr ::llvm::StringLiteral shapeAttrName = "vyre.shape";
    /// On a kernel's buffer: the type of the elements that a caller gives.
    static constexpr ::llvm::StringLiteral recordAttrName = "vyre.record";
    /// On a kernel's buffer: its group and binding in the shader that the
    /// kernel was imported from.
    static constexpr ::llvm::StringLiteral sourceBindingAttrName =
        "vyre.source_binding";
    /// On a lowered kernel's module: those three, for each parameter.
    static constexpr ::llvm::StringLiteral parametersAttrName =
        "vyre.parameters";

    /// Lets a dialect extension add ops that implement LibraryOpInterface.
    template <typename... Ops>
    void addLibraryOps() {
      addOperations<Ops...>();
    }

  private:
    void registerTypes();

  public:
  }];
}

class Vyre_Op<string mnemonic, list<Trait> traits = []>
    : Op<Vyre_Dialect, mnemonic, traits>;

// An enum whose cases are spelled in snake case.
class Vyre_Enum<string name, string summary, list<list<string>> cases>
    : I32EnumAttr<name, summary,
        !foreach(i, !range(cases),
                 I32EnumAttrCase<cases[i][0], i, cases[i][1]>)> {
  let cppNamespace = "::vyre";
}

def Vyre_Access : Vyre_Enum<"Access", "what a kernel may do with a buffer", [
  ["Read", "read"], ["ReadWrite", "read_write"], ["Uniform", "uniform"]]>;

def Vyre_Space : Vyre_Enum<"Space", "where an array lives", [
  ["Workgroup", "workgroup"], ["Private", "private"], ["Constant", "constant"]]>;

def Vyre_MatrixRole : Vyre_Enum<"MatrixRole", "a matrix's place in a product", [
  ["Left", "left"], ["Right", "right"], ["Sum", "sum"]]>;

def Vyre_Dimension : Vyre_Enum<"Dimension", "a dimension of the grid", [
  ["X", "x"], ["Y", "y"], ["Z", "z"]]>;

def Vyre_AtomicKind : Vyre_Enum<"AtomicKind", "an atomic update", [
  ["Add", "add"], ["And", "and"], ["Or", "or"], ["Xor", "xor"],
  ["MinU", "minu"], ["MinS", "mins"], ["MaxU", "maxu"], ["MaxS", "maxs"],
  ["Exchange", "exchange"], ["MinF", "minf"], ["MaxF", "maxf"]]>;

def Vyre_Combiner : Vyre_Enum<"Combiner", "how lanes' values combine", [
  ["Add", "add"], ["Mul", "mul"], ["And", "and"], ["Or", "or"], ["Xor", "xor"],
  ["MinU", "minu"], ["MinS", "mins"], ["MaxU", "maxu"], ["MaxS", "maxs"],
  ["MinF", "minf"], ["MaxF", "maxf"]]>;

def Vyre_Lanes : Vyre_Enum<"Lanes", "which lanes' values combine", [
  ["Reduce", "reduce"], ["InclusiveScan", "inclusive_scan"],
  ["ExclusiveScan", "exclusive_scan"]]>;

def Vyre_MemoryKind : Vyre_Enum<"MemoryKind", "a kind of memory", [
  ["Workgroup", "workgroup"], ["Storage", "storage"]]>;

def Vyre_Scope : Vyre_Enum<"Scope", "a set of invocations", [
  ["Workgroup", "workgroup"], ["Device", "device"]]>;

def Vyre_Loops : Vyre_Enum<"Loops", "what a kernel does about cut loops", [
  ["None", "none"], ["Unchecked", "unchecked"], ["Checked", "checked"]]>;

#endif // VYRE_BASE_TD
