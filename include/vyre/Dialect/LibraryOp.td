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
    An op of a program that `vyre-expand-library` replaces with kernels and
    dispatches.
  }];
  let methods = [
    InterfaceMethod<"Builds the op's replacement.", "void", "expand",
                    (ins "::vyre::dsl::Expansion &":$expansion)>,
    StaticInterfaceMethod<
        "Describes the op's ports, or gives null if it cannot run alone.",
        "const ::vyre::LibraryOpInfo *", "getInfo", (ins), "",
        "return nullptr;">,
    InterfaceMethod<"The operands of the op's nth input or scalar.",
                    "::mlir::OperandRange", "getPortOperands",
                    (ins "unsigned":$position),
                    "return $_op.getODSOperands(position);">
  ];
  let verify = "return ::vyre::detail::verifyLibraryOp($_op);";
}

// The base of every library op. `expansion` names a function of the type
// `void(dsl::Expansion &)`.
class Vyre_LibraryOp<string mnemonic, string expansion, list<Trait> traits = []>
    : Vyre_Op<mnemonic, traits # [
        Pure, Vyre_LibraryOpInterface,
        ParentOneOf<["::vyre::ProgramOp", "::vyre::RepeatOp"]>]> {
  code expandDeclaration = [{
    void expand(::vyre::dsl::Expansion &expansion) {
      }] # expansion # [{(expansion);
    }
  }];
  let extraClassDeclaration = expandDeclaration;
}

//===----------------------------------------------------------------------===//
// Ops with named ports
//===----------------------------------------------------------------------===//

// As a buffer's width: its element type is one of the op's `elementTypes`.
defvar Vyre_AnyWidth = 0;

class Vyre_PortBuffer<int width> {
  Type type = !if(!eq(width, Vyre_AnyWidth), Vyre_BufferValue,
                  !cast<Type>(Vyre_BufferOf<width>));
}

class Vyre_Port<string portKind, string portName, int width, string portSummary> {
  string kind = portKind;
  string name = portName;
  string type = !if(!eq(width, Vyre_AnyWidth), "T", "i" # width);
  string summary = portSummary;
  bit isOptional = false;
  string commandLineDefault = "";
}

class Vyre_OperandPort<string kind, string name, int width, string summary,
                       Type operandType, bit optional>
    : Vyre_Port<kind, name, width, summary> {
  let isOptional = optional;
  OpVariable variable = !if(optional, Arg<Optional<operandType>, summary>,
                                      Arg<operandType, summary>);
  string format = !if(optional, "(`" # name # "` `(` $" # name # "^ `)`)?",
                      !if(!eq(kind, "Scalar"),
                          "`" # name # "` `(` $" # name # " `)`", "$" # name));
}

class Vyre_Input<string name, int width, string summary, bit optional = false>
    : Vyre_OperandPort<"Input", name, width, summary,
                       Vyre_PortBuffer<width>.type, optional>;

class Vyre_ScalarInput<string name, int width, string summary,
                       bit optional = true>
    : Vyre_OperandPort<"Scalar", name, width, summary, I<width>, optional>;

class Vyre_Flag<string name, string summary, bit onCommandLine = false>
    : Vyre_Port<"Flag", name, 1, summary> {
  let isOptional = true;
  let commandLineDefault = !if(onCommandLine, "true", "false");
}

class Vyre_Output<string name, int width, string summary>
    : Vyre_Port<"Output", name, width, summary> {
  OpVariable variable = Res<Vyre_PortBuffer<width>.type, summary>;
}

// A library op whose ports give its operands, results, syntax and command line.
// An op with a `status` sets `explain` to a function of the type
// `std::string(const Failure &)`. If `elementTypes` lists any, such as "u32" and
// "f32", the first input and some outputs have the width Vyre_AnyWidth.
class Vyre_PortedOp<string mnemonic, string expansion,
                    list<Vyre_OperandPort> inputs, list<Vyre_Flag> flags,
                    list<Vyre_Output> outputs, list<string> elementTypes = []>
    : Vyre_LibraryOp<mnemonic, expansion, [
        DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]
        # !if(!gt(!size(!filter(port, inputs, port.isOptional)), 1),
              [AttrSizedOperandSegments], []<Trait>)
        # !if(!empty(elementTypes), []<Trait>,
              !foreach(port, !filter(port, outputs, !eq(port.type, "T")),
                       AllTypesMatch<[inputs[0].name, port.name]>))> {
  string explain = "nullptr";

  let arguments = !con(
      !dag(ins, !foreach(port, inputs, port.variable),
           !foreach(port, inputs, port.name)),
      !dag(ins, !foreach(port, flags, Arg<UnitAttr, port.summary>),
           !foreach(port, flags, port.name)));
  let results = !dag(outs, !foreach(port, outputs, port.variable),
                     !foreach(port, outputs, port.name));
  let assemblyFormat =
      !interleave(!foreach(port, inputs, port.format), " ") # " attr-dict"
      # !if(!empty(elementTypes), "",
            " `:` qualified(type($" # inputs[0].name # "))");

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
          # port.commandLineDefault # "\"}"), ",\n") # "}, " # explain
      # ", {" # !interleave(!foreach(type, elementTypes, "\"" # type # "\""), ", ")
      # [{}};
      return &info;
    }

    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      ::vyre::nameResultsAfterPorts(*this, *getInfo(), setName);
    }
  }];
}

#endif // VYRE_LIBRARYOP_TD
