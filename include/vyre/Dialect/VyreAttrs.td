//===- VyreAttrs.td - Attributes of lowered kernels --------*- tablegen -*-===//

#ifndef VYRE_ATTRS_TD
#define VYRE_ATTRS_TD

include "mlir/IR/AttrTypeBase.td"
include "vyre/Dialect/VyreBase.td"

def Vyre_KernelAbiAttr : AttrDef<Vyre_Dialect, "KernelAbi"> {
  let mnemonic = "abi";
  let summary = "What a host must know of a lowered kernel";
  let description = [{
    The `gpu.module` or `spirv.module` that a kernel became carries this as
    `vyre.abi`, so that programs can still dispatch it.
  }];
  let parameters = (ins
    "::mlir::ArrayAttr":$names,
    "::mlir::FunctionType":$signature,
    "::mlir::DenseI32ArrayAttr":$workgroup_size,
    "bool":$full_subgroups,
    "uint32_t":$shared_bytes,
    EnumParameter<Vyre_Loops>:$loops,
    DefaultValuedParameter<"uint32_t", "1">:$widened_by
  );
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def Vyre_BindingAttr : AttrDef<Vyre_Dialect, "Binding"> {
  let mnemonic = "binding";
  let summary = "The descriptor behind a memref";
  let description = [{
    On an argument of a `gpu.func`, as `vyre.binding`. Arguments with the same
    `index` view one buffer at different widths.
  }];
  let parameters = (ins
    "uint32_t":$index,
    EnumParameter<Vyre_Access>:$access,
    DefaultValuedParameter<"bool", "false">:$coherent
  );
  let assemblyFormat =
      "`<` $index `,` $access (`,` `coherent` `=` $coherent^)? `>`";
}

def Vyre_MessageAttr : AttrDef<Vyre_Dialect, "Message"> {
  let mnemonic = "message";
  let summary = "Something that a kernel prints or asserts";
  let description = [{
    A lowered kernel's module lists these as `vyre.messages`. The kernel logs
    only a message's number and values of the `types`, and the host formats
    them with the `text`.
  }];
  let parameters = (ins
    "::mlir::StringAttr":$text,
    "::mlir::ArrayAttr":$types,
    "::mlir::StringAttr":$location,
    DefaultValuedParameter<"bool", "false">:$is_assertion
  );
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

#endif // VYRE_ATTRS_TD
