//===- LibraryOp.td - How a library adds an op -------------*- tablegen -*-===//

#ifndef VYRE_LIBRARYOP_TD
#define VYRE_LIBRARYOP_TD

include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "vyre/Dialect/VyreTypes.td"

def Vyre_LibraryOpInterface : OpInterface<"LibraryOpInterface"> {
  let cppNamespace = "::vyre";
  let description = [{
    An op that `vyre-expand-library` replaces: in a program with kernels and
    dispatches, and in a kernel with other ops.
  }];
  let methods = [
    InterfaceMethod<"Builds the op's replacement.", "void", "expand",
                    (ins "::vyre::dsl::Expansion &":$expansion)>,
    StaticInterfaceMethod<
        "Describes the op's ports, or gives null if they have no names.",
        "const ::vyre::LibraryOpInfo *", "getInfo", (ins), "",
        "return nullptr;">,
    InterfaceMethod<"The operands of the op's nth input or scalar.",
                    "::mlir::OperandRange", "getPortOperands",
                    (ins "unsigned":$position),
                    "return $_op.getODSOperands(position);">
  ];
  let verify = "return ::vyre::detail::verifyLibraryOp($_op);";
}

def Vyre_ElementwiseOpInterface : OpInterface<"ElementwiseOpInterface"> {
  let cppNamespace = "::vyre";
  let description = [{
    A library op whose one region maps element `i` of each operand to element
    `i` of each result. It may be marked to run inside the loads of the op that
    consumes it, or inside the stores of one that produces an operand.
  }];
  let methods = [
    InterfaceMethod<"", "bool", "getIntoConsumer">,
    InterfaceMethod<"", "void", "setIntoConsumer", (ins "bool":$isSet)>,
    InterfaceMethod<"", "bool", "getIntoProducer">,
    InterfaceMethod<"", "void", "setIntoProducer", (ins "bool":$isSet)>
  ];
}

// The base of every library op. `expansion` names a function of the type
// `void(dsl::Expansion &)`.
class Vyre_ExpandedOp<string mnemonic, string expansion, list<Trait> traits>
    : Vyre_Op<mnemonic, traits # [Vyre_LibraryOpInterface]> {
  code expandDeclaration = [{
    void expand(::vyre::dsl::Expansion &expansion) {
      }] # expansion # [{(expansion);
    }
  }];
  let extraClassDeclaration = expandDeclaration;
}

// A library op that programs use.
class Vyre_LibraryOp<string mnemonic, string expansion, list<Trait> traits = []>
    : Vyre_ExpandedOp<mnemonic, expansion, traits # [
        Pure, ParentOneOf<["::vyre::ProgramOp", "::vyre::RepeatOp"]>]>;

def Vyre_InKernel : NativeOpTrait<"InKernel"> {
  let cppNamespace = "::vyre";
}

// A library op that kernels use. Its expansion is kernel code.
class Vyre_KernelLibraryOp<string mnemonic, string expansion,
                           list<Trait> traits = []>
    : Vyre_ExpandedOp<mnemonic, expansion, traits # [Vyre_InKernel]>;

// The op expands to a `vyre.map`, so it does that before maps are fused.
def Vyre_IsMap : NativeOpTrait<"IsMap"> {
  let cppNamespace = "::vyre";
}

//===----------------------------------------------------------------------===//
// Ops with named ports
//===----------------------------------------------------------------------===//

// mlir-tblgen documents a port by its constraint alone. So for the reference,
// though not for the verifier, the constraint also says what the port is for.
#ifdef VYRE_REFERENCE
defvar Vyre_IsReference = true;
#else
defvar Vyre_IsReference = false;
#endif

class Vyre_TypeFor<Type type, string purpose>
    : TypeAlias<type, !if(Vyre_IsReference, purpose # " (" # type.summary # ")",
                          type.summary)>;

class Vyre_AttrFor<Attr attribute, string purpose> : ConfinedAttr<attribute, []> {
  let summary = !if(Vyre_IsReference, purpose, attribute.summary);
}

class Vyre_BuildableBuffer<string element, Pred matches, string build>
    : Type<matches, "a buffer of " # element, "::vyre::BufferType">,
      BuildableType<build>;

// That it names no access matters only in an error.
def Vyre_AnyBuffer : TypeAlias<Vyre_BufferValue,
    !if(Vyre_IsReference, "a buffer", Vyre_BufferValue.summary)>;

// The type of a buffer port's elements: its spelling, and the C++ that builds
// it. The role and the length of a row are those of LibraryOpInfo.h.
class Vyre_Element<string spelling, string builder, string portRole = "Plain",
                   int elementsInRow = 0> {
  string name = spelling;
  string role = portRole;
  int rowLength = elementsInRow;
  defvar build = "::vyre::BufferType::get(" # builder # ")";
  defvar matches =
      CPred<"$_self == " # !subst("$_builder",
                                  "::mlir::Builder($_self.getContext())", build)>;
  Type buffer = !if(!empty(builder), !cast<Type>(Vyre_AnyBuffer),
                    !cast<Type>(Vyre_BuildableBuffer<spelling, matches, build>));
}

class Vyre_Byte<string role> : Vyre_Element<"i8", "$_builder.getI8Type()", role>;
class Vyre_Word<string role, int rowLength = 0>
    : Vyre_Element<"i32", "$_builder.getI32Type()", role, rowLength>;

def Vyre_I8 : Vyre_Byte<"Bytes">;
def Vyre_I32 : Vyre_Word<"Plain">;
def Vyre_Index : Vyre_Word<"Indices">;
def Vyre_I64 : Vyre_Element<"i64", "$_builder.getI64Type()">;
def Vyre_F32 : Vyre_Element<"f32", "$_builder.getF32Type()">;
// The op's element type, which all of its ports of Vyre_T share.
def Vyre_T : Vyre_Element<"T", "">;
// A second type, which may be any: see Port::Role::Payload.
def Vyre_U : Vyre_Element<"U", "", "Payload">;
// The same, or i64 if the op has the flag `widen` set.
def Vyre_SumOfT : Vyre_Element<"T", "", "Sum">;
// An f64 if the first input holds those, or integers with `widen`.
def Vyre_Moment : Vyre_Element<"f32", "", "Moment">;

class Vyre_Port<string portKind, string portName, string portType,
                string portSummary> {
  string kind = portKind;
  string name = portName;
  string type = portType;
  string summary = portSummary;
  bit isOptional = false;
  string commandLineDefault = "";
  bit acceptsFusion = false;
  list<string> choices = [];
  string role = "Plain";
  int rowLength = 0;
  bit needsElement = false;
  string shapedLike = "";
  string enabledBy = "";
}

class Vyre_OperandPort<string kind, string name, string type, string summary,
                       Type operandType, bit optional>
    : Vyre_Port<kind, name, type, summary> {
  let isOptional = optional;
  defvar constraint = Vyre_TypeFor<operandType, summary>;
  OpVariable variable = !if(optional, Arg<Optional<constraint>, summary>,
                                      Arg<constraint, summary>);
  // Its name in ODS. Every op already has a getContext and a getInfo.
  string operand =
      name # !if(!or(!eq(name, "context"), !eq(name, "info")), "_bytes", "");
  // What stands for it after the first input.
  string format = !if(optional, "(`" # name # "` `(` $" # operand # "^ `)`)?",
                      !if(!eq(kind, "Scalar"),
                          "`" # name # "` `(` $" # operand # " `)`",
                          "`,` $" # operand));
}

class Vyre_Input<string name, Vyre_Element element, string summary,
                 bit optional = false>
    : Vyre_OperandPort<"Input", name, element.name, summary, element.buffer,
                       optional> {
  let role = element.role;
  let rowLength = element.rowLength;
}

class Vyre_ScalarInput<string name, I type, string summary, bit optional = true>
    : Vyre_OperandPort<"Scalar", name, "i" # type.bitwidth, summary, type,
                       optional>;

// The most that the op may give. The engine finds one that is not optional, by
// trying ever larger ones.
class Vyre_CapacityInput<string summary, bit optional = false>
    : Vyre_ScalarInput<"capacity", I32, summary, optional> {
  let role = "Capacity";
}

// The offsets that make the first input a batch.
class Vyre_BatchInput<string summary>
    : Vyre_Input<"offsets", Vyre_Word<"Offsets">, summary, /*optional=*/true>;

// An input that is one Vyre_T.
class Vyre_ElementInput<string name, string summary, bit optional = false>
    : Vyre_OperandPort<"Scalar", name, "T", summary, Vyre_Scalar, optional>;

class Vyre_Flag<string name, string summary, bit onCommandLine = false>
    : Vyre_Port<"Flag", name, "i1", summary> {
  let isOptional = true;
  let commandLineDefault = !if(onCommandLine, "true", "false");
  Attr attribute = UnitAttr;
  string remark = !if(onCommandLine, "; vyre-run sets it by default", "");
}

defvar Vyre_Numbers = ["u32", "i32", "u64", "i64", "f32"];
defvar Vyre_AllNumbers = Vyre_Numbers # ["u8", "i8", "u16", "i16", "f16", "bf16", "f64"];

let role = "Sign" in
def Vyre_IsSigned : Vyre_Flag<"is_signed", "Take integers as signed, as `--param type=i32` does">;

class Vyre_Widen<string summary> : Vyre_Flag<"widen", summary> {
  let role = "Widen";
  let commandLineDefault = "";
  let remark = "; vyre-run sets it unless it writes a raw file";
}

// A flag that is one of some names. The first is the default.
class Vyre_Choice<string name, list<string> names, string summary>
    : Vyre_Flag<name, summary> {
  let choices = names;
  let remark = ": " # !head(names) # " (the default), " # !interleave(!tail(names), ", ");
  let commandLineDefault = "";
  let attribute = OptionalAttr<StrAttr>;
}

// Text that the op is compiled for. It is required unless there is a default,
// which the expansion supplies.
class Vyre_Text<string name, string summary, bit optional = false>
    : Vyre_Flag<name, summary> {
  let type = "string";
  let isOptional = optional;
  let commandLineDefault = "";
  let attribute = !if(optional, OptionalAttr<StrAttr>, StrAttr);
}

class Vyre_TextList<string name, string summary> : Vyre_Text<name, summary> {
  let type = "strings";
  let attribute = StrArrayAttr;
}

class Vyre_Output<string name, Vyre_Element element, string summary,
                  string inputOfSameShape = "">
    : Vyre_Port<"Output", name, element.name, summary> {
  let role = element.role;
  let shapedLike = inputOfSameShape;
  OpVariable variable = Res<Vyre_TypeFor<element.buffer, summary>, summary>;
}

// Ports that the expansion reads through a dsl::Source, or writes through a
// dsl::Sink, so that a map can run inside it. Such an output is the op's only
// one.
class Vyre_FusingInput<string name, Vyre_Element element, string summary>
    : Vyre_Input<name, element, summary> {
  let acceptsFusion = true;
}

class Vyre_FusingOutput<string name, Vyre_Element element, string summary>
    : Vyre_Output<name, element, summary> {
  let acceptsFusion = true;
}

class Vyre_StatusWith<string remark>
    : Vyre_Output<"status", Vyre_Word<"Status">,
                  "A code, which is 0 on success, and a detail" # remark>;

def Vyre_Status : Vyre_StatusWith<"">;

class Vyre_Strings<list<string> strings> {
  string braced =
      "{" # !interleave(!foreach(text, strings, "\"" # text # "\""), ", ") # "}";
}

// The ports that hold `type`. The syntax states the type of the first that is
// not optional, and the others follow from it.
class Vyre_PortsOfType<string type, list<Vyre_Port> ports> {
  defvar all = !filter(port, ports,
                       !and(!eq(port.type, type), !ne(port.role, "Sum")));
  defvar required = !filter(port, all, !not(port.isOptional));
  string model = !foldl("", required, first, port,
                        !if(!empty(first), port.name, first));
  defvar element = "::vyre::getMemoryElementType($_self)";
  list<Trait> traits = !foreach(
      port, !filter(port, all, !and(!not(!empty(model)), !ne(port.name, model))),
      OptionalTypesMatchWith<
          "'" # port.name # "' has the elements of '" # model # "'", model, port.name,
          !if(!eq(port.kind, "Scalar"), element,
              "::vyre::BufferType::get(" # element # ")")>);
}

class Vyre_Typing<list<Vyre_OperandPort> inputs, list<Vyre_Output> outputs> {
  defvar ports = !listconcat(!foreach(port, inputs, !cast<Vyre_Port>(port)),
                             !foreach(port, outputs, !cast<Vyre_Port>(port)));
  defvar elements = Vyre_PortsOfType<"T", ports>;
  // The op itself must tie an output to a first port of U that is optional.
  defvar payloads = Vyre_PortsOfType<"U", !if(!eq(inputs[0].type, "U"), ports, [])>;
  list<Trait> traits = elements.traits # payloads.traits;
  defvar stated = !filter(name, [payloads.model, elements.model], !not(!empty(name)));
  string format = !if(!empty(stated), "", " `:` " # !interleave(
      !foreach(name, stated, "qualified(type($" # name # "))"), " `,` "));
}

// A library op whose ports give its operands, results, syntax and command line.
// An op with a `status` sets `explain` to a function of the type
// `std::string(const Failure &)`. If a port holds Vyre_T,
// `elementTypes` may limit that to some numbers, such as "u32" and "f32".
class Vyre_PortedOp<string mnemonic, string expansion,
                    list<Vyre_OperandPort> inputs, list<Vyre_Flag> flags,
                    list<Vyre_Output> outputs, list<string> elementTypes = [],
                    list<Trait> traits = []>
    : Vyre_LibraryOp<mnemonic, expansion, traits # [
        DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]
        # !if(!gt(!size(!filter(port, inputs, port.isOptional)), 1),
              [AttrSizedOperandSegments], []<Trait>)
        # Vyre_Typing<inputs, outputs>.traits> {
  string explain = "nullptr";
  // See LibraryOpInfo.
  string findCut = "nullptr";
  list<string> magics = [];
  string pieceOp = "";
  bit takesRegions = !not(!empty(regions));

  let arguments = !con(
      !dag(ins, !foreach(port, inputs, port.variable),
           !foreach(port, inputs, port.operand)),
      !dag(ins, !foreach(port, flags,
                         Vyre_AttrFor<port.attribute, port.summary # port.remark>),
           !foreach(port, flags, port.name)));
  let results = !dag(outs, !foreach(port, outputs, port.variable),
                     !foreach(port, outputs, port.name));
  string portFormat =
      !foldl("$" # inputs[0].name, !tail(inputs), format, port,
             format # " " # port.format) # " attr-dict"
      # Vyre_Typing<inputs, outputs>.format;
  let assemblyFormat = portFormat;

  defvar ports = !listconcat(!foreach(port, inputs, !cast<Vyre_Port>(port)),
                             !foreach(port, flags, !cast<Vyre_Port>(port)),
                             !foreach(port, outputs, !cast<Vyre_Port>(port)));
  let extraClassDeclaration = expandDeclaration # [{
    static const ::vyre::LibraryOpInfo *getInfo();
  }];
  let extraClassDefinition = [{
    const ::vyre::LibraryOpInfo *$cppClass::getInfo() {
      static const ::vyre::LibraryOpInfo info{
          "}] # mnemonic # [{", R"md(}] # summary # [{)md",
          R"md(}] # description # [{)md", {}]
      # !interleave(!foreach(port, ports,
          "{::vyre::Port::Kind::" # port.kind # ", \"" # port.name # "\", \""
          # port.type # "\", R\"md(" # port.summary # ")md\", "
          # !if(port.isOptional, "true", "false") # ", \""
          # port.commandLineDefault # "\", "
          # !if(port.acceptsFusion, "true", "false") # ", "
          # Vyre_Strings<port.choices>.braced # ", ::vyre::Port::Role::"
          # port.role # ", " # port.rowLength # ", "
          # !if(port.needsElement, "true", "false") # ", \"" # port.shapedLike
          # "\", \"" # port.enabledBy # "\"}"), ",\n") # "}, " # explain
      # ", " # Vyre_Strings<elementTypes>.braced # ", "
      # !if(takesRegions, "true", "false") # ", " # findCut
      # ", " # Vyre_Strings<magics>.braced # ", \"" # pieceOp # "\"" # [{};
      return &info;
    }

    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      ::vyre::nameResultsAfterPorts(*this, *getInfo(), setName);
    }
  }];
}

def Vyre_HasMonoid : NativeOpTrait<"HasMonoid"> {
  let cppNamespace = "::vyre";
}

// An op whose regions are the identity and the combiner of Vyre_T.
class Vyre_MonoidOp<string mnemonic, string expansion,
                    list<Vyre_OperandPort> inputs, list<Vyre_Flag> flags,
                    list<Vyre_Output> outputs>
    : Vyre_PortedOp<mnemonic, expansion, inputs, flags, outputs,
                    /*elementTypes=*/[], [Vyre_HasMonoid]> {
  let regions = (region SizedRegion<1>:$identity, SizedRegion<1>:$combiner);
  let assemblyFormat = portFormat # " `identity` $identity `combine` $combiner";
}

#endif // VYRE_LIBRARYOP_TD
