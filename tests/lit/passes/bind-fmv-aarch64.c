// RUN: %clang --target=aarch64-linux-gnu --rtlib=compiler-rt -O2 -Xclang -disable-llvm-passes \
// RUN:   -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='hone-bind-fmv<cpu=neoverse-v1>' -S %t.ll | FileCheck %s --check-prefix=V1
// RUN: %opt -passes='hone-bind-fmv<cpu=cortex-a53>' -S %t.ll | FileCheck %s --check-prefix=A53
// RUN: %opt -passes=hone-bind-fmv -S %t.ll | FileCheck %s --check-prefix=ANY

#define CLONES(...) __attribute__((target_clones(__VA_ARGS__, "default")))

CLONES("sve2", "sve") int vector(void) { return 0; }
CLONES("sve2") int newer(void) { return 0; }
CLONES("mops") int single(void) { return 0; }

// V1-LABEL: define {{.*}} @plain(
// V1: call i32 @vector._Msve()
// A53-LABEL: define {{.*}} @plain(
// A53: call i32 @vector.default()
// ANY-LABEL: define {{.*}} @plain(
// ANY: call i32 @vector()
int plain(void) { return vector(); }

// ANY-LABEL: define {{.*}} @caller._Msve(
// ANY: call i32 @vector()
// ANY: call i32 @newer()
// ANY-LABEL: define {{.*}} @caller.default(
// ANY: call i32 @vector.default()
// ANY: call i32 @newer.default()
CLONES("sve") int caller(void) { return vector() + newer(); }

// A sibling that needs two features and wasn't chosen shows only that one of them is missing.
// ANY-LABEL: define {{.*}} @pair._MmopsMsve2(
// ANY: call i32 @newer._Msve2()
// ANY: call i32 @single._Mmops()
// ANY-LABEL: define {{.*}} @pair._Mmops(
// ANY: call i32 @newer.default()
// ANY: call i32 @single._Mmops()
// ANY-LABEL: define {{.*}} @pair.default(
// ANY: call i32 @newer()
// ANY: call i32 @single.default()
CLONES("mops+sve2", "mops") int pair(void) { return newer() + single(); }

// ANY-LABEL: define {{.*}} @targeted(
// ANY: call i32 @vector._Msve2()
__attribute__((target("sve2"))) int targeted(void) { return vector(); }
