//===- VyreTypes.td - Types and type constraints -----------*- tablegen -*-===//

#ifndef VYRE_TYPES_TD
#define VYRE_TYPES_TD

include "mlir/IR/AttrTypeBase.td"
include "vyre/Dialect/VyreBase.td"

class Vyre_Type<string name, string typeMnemonic>
    : TypeDef<Vyre_Dialect, name> {
  let mnemonic = typeMnemonic;
  let genVerifyDecl = 1;
}

def Vyre_AccessParameter : EnumParameter<Vyre_Access> {
  let defaultValue = "::vyre::Access::Read";
}

def Vyre_BufferType : Vyre_Type<"Buffer", "buffer"> {
  let summary = "a buffer";
  let description = [{
    Elements in device memory, with a length that is known when the kernel
    runs. A kernel may only read a buffer unless its access is `read_write`. A
    `uniform` buffer holds at most 16 KiB, and is fastest when all invocations
    read the same element.

    In a program a buffer is a value, and is written with no access.

    ```mlir
    !vyre.buffer<i8>
    !vyre.buffer<vector<4xf32>, read_write>
    ```
  }];
  let parameters = (ins
    "::mlir::Type":$elementType,
    Vyre_AccessParameter:$access
  );
  let builders = [
    TypeBuilderWithInferredContext<(ins
        "::mlir::Type":$elementType,
        CArg<"::vyre::Access", "::vyre::Access::Read">:$access), [{
      return $_get(elementType.getContext(), elementType, access);
    }]>
  ];
  let assemblyFormat = "`<` $elementType (`,` $access^)? `>`";
}

def Vyre_ArrayType : Vyre_Type<"Array", "array"> {
  let summary = "an array";
  let description = [{
    A fixed number of elements that a workgroup shares, that one invocation
    owns, or that never change.

    ```mlir
    !vyre.array<256 x i32, workgroup>
    ```
  }];
  let parameters = (ins
    "uint32_t":$length,
    "::mlir::Type":$elementType,
    EnumParameter<Vyre_Space>:$space
  );
  let assemblyFormat =
      "`<` custom<ArrayLength>($length) $elementType `,` $space `>`";
}

def Vyre_StructType : Vyre_Type<"Struct", "struct"> {
  let summary = "a struct";
  let description = [{
    Named fields, as a value or as an element, of at most 4,096 bytes in all.
    In memory a field is aligned as in GLSL's std430: a scalar to its size, a
    vector of two to twice that, a longer vector to four times that, and a
    struct to its most aligned field. An `i1` takes a byte.

    A struct may instead state each field's offset and its own size. The fields
    must then be in order and not overlap, though one may lie in the padding at
    the end of another. Every scalar must be aligned to its size.

    `N x T` is a list: a struct of N fields of one type, which are named `"0"`,
    `"1"` and so on. It is how an array is a field or a value.

    ```mlir
    !vyre.struct<kind: i32, box: vector<4xf32>>
    !vyre.struct<position: vector<3xf32> at 0, mass: f32 at 12, size 16>
    !vyre.struct<scale: f32, rows: !vyre.struct<4 x vector<4xf32>>>
    ```
  }];
  let parameters = (ins
    ArrayRefParameter<"::mlir::StringAttr">:$names,
    ArrayRefParameter<"::mlir::Type">:$types,
    // Empty, or each field's offset and then the size.
    ArrayRefParameter<"uint32_t">:$statedLayout
  );
  let builders = [
    TypeBuilder<(ins "::llvm::ArrayRef<::mlir::StringAttr>":$names,
                     "::llvm::ArrayRef<::mlir::Type>":$types), [{
      return $_get($_ctxt, names, types, ::llvm::ArrayRef<uint32_t>());
    }]>
  ];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    static StructType getList(unsigned count, ::mlir::Type element);
    /// It states the layout only if that is not the one that it has anyway.
    static StructType getWithLayout(::llvm::ArrayRef<::mlir::StringAttr> names,
                                    ::llvm::ArrayRef<::mlir::Type> types,
                                    ::llvm::ArrayRef<uint32_t> offsets,
                                    uint32_t size);
    bool isList() const;
    std::optional<unsigned> findField(::llvm::StringRef name) const;
  }];
}

def Vyre_MatrixType : Vyre_Type<"Matrix", "matrix"> {
  let summary = "a cooperative matrix";
  let description = [{
    A small matrix whose elements are spread over a warp, which is 32 invocations
    with consecutive local indices, from a multiple of 32. Its sides are 8, 16
    or 32. It is the `left` or the `right` factor of a product, or the `sum`.

    All of a warp must run each op on it together, with the same operands,
    except for what they extract and insert. Only `scf` ops and `arith.select`
    can pass one on.

    ```mlir
    !vyre.matrix<16x16xf16, left>
    ```
  }];
  let parameters = (ins
    "uint32_t":$rows,
    "uint32_t":$columns,
    "::mlir::Type":$elementType,
    EnumParameter<Vyre_MatrixRole>:$role
  );
  let assemblyFormat =
      "`<` custom<MatrixShape>($rows, $columns) `` $elementType `,` $role `>`";
  let extraClassDeclaration = [{
    static constexpr uint32_t warpSize = 32;
  }];
}

def Vyre_VarType : Vyre_Type<"Var", "var"> {
  let summary = "a variable";
  let description = "The type of `vyre.var`.";
  let parameters = (ins "::mlir::Type":$valueType);
  let assemblyFormat = "`<` $valueType `>`";
}

def Vyre_Scalar : Type<CPred<"::vyre::isScalar($_self)">,
                       "i1, i8, i16, i32, i64, f16, bf16, f32 or f64">;

def Vyre_Data : Type<CPred<"::vyre::isData($_self)">,
    "a scalar, a vector of 2 to 4 scalars, a complex float or a struct">;

def Vyre_Memory : AnyTypeOf<[Vyre_BufferType, Vyre_ArrayType],
                            "a buffer or an array">;

def Vyre_BufferValue : Type<CPred<"::vyre::isBufferValue($_self)">,
                            "a buffer with no access", "::vyre::BufferType">;

class Vyre_BufferOf<int width>
    : Type<And<[Vyre_BufferValue.predicate,
                CPred<"::vyre::getMemoryElementType($_self).isInteger("
                      # width # ")">]>,
           "a buffer of i" # width, "::vyre::BufferType">,
      BuildableType<"::vyre::BufferType::get($_builder.getIntegerType("
                    # width # "))">;

#endif // VYRE_TYPES_TD
