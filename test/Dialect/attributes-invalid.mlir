// RUN: vyre-opt %s --split-input-file --verify-diagnostics

module attributes {vyre.target = "portable"} {}
// expected-error @+1 {{'vyre.target' must be a string on a module}}
module attributes {vyre.target = 1} {}

// -----

// expected-error @+1 {{'vyre.target' must be a string on a module}}
vyre.func @f() attributes {vyre.target = "portable"} {}

// -----

// expected-error @+1 {{unknown target 'laptop': the targets are portable and desktop}}
module attributes {vyre.target = "laptop"} {}

// -----

// expected-error @+1 {{unknown or malformed attribute "vyre.traget"}}
module attributes {vyre.traget = "portable"} {}

// -----

// expected-error @+1 {{unknown or malformed attribute "vyre.abi"}}
gpu.module @m attributes {vyre.abi = 1} {}

// -----

// expected-error @+1 {{unknown or malformed parameter attribute "vyre.binding"}}
vyre.func @f(%a: i32 {vyre.binding = 0}) {}

// -----

vyre.kernel @legal(%a: !vyre.buffer<i8> {vyre.length_from = 1},
                   %n: !vyre.buffer<i32, uniform>) workgroup_size(1) {}
// expected-error @+1 {{unknown or malformed parameter attribute "vyre.length_from"}}
vyre.kernel @past_the_end(%a: !vyre.buffer<i8> {vyre.length_from = 2},
                          %n: !vyre.buffer<i32, uniform>) workgroup_size(1) {}
// expected-error @+1 {{unknown or malformed parameter attribute "vyre.length_from"}}
vyre.kernel @not_uniform(%a: !vyre.buffer<i8> {vyre.length_from = 1},
                         %n: !vyre.buffer<i32>) workgroup_size(1) {}
// expected-error @+1 {{unknown or malformed parameter attribute "vyre.length_from"}}
vyre.func @not_a_kernel(%a: !vyre.buffer<i8> {vyre.length_from = 1},
                        %n: !vyre.buffer<i32, uniform>) {}

// -----

#legal = #vyre.abi<names = ["n"], signature = (i32) -> (), workgroup_size = [1, 1, 1],
                   full_subgroups = false, shared_bytes = 0, loops = none>
// expected-error @+1 {{expected a name for each parameter}}
#nameless = #vyre.abi<names = [], signature = (i32) -> (), workgroup_size = [1, 1, 1],
                      full_subgroups = false, shared_bytes = 0, loops = none>

// -----

// expected-error @+1 {{expected a name for each parameter}}
#numbered = #vyre.abi<names = [0], signature = (i32) -> (), workgroup_size = [1, 1, 1],
                      full_subgroups = false, shared_bytes = 0, loops = none>

// -----

// expected-error @+1 {{expected buffers and scalars, but got 'index'}}
#index = #vyre.abi<names = ["n"], signature = (index) -> (), workgroup_size = [1, 1, 1],
                   full_subgroups = false, shared_bytes = 0, loops = none>

// -----

// expected-error @+1 {{expected a workgroup size of three extents}}
#flat = #vyre.abi<names = [], signature = () -> (), workgroup_size = [1, 1],
                  full_subgroups = false, shared_bytes = 0, loops = none>
