// The resolvers are Clang's own, so that a change in their shape shows here.
// RUN: %clang --target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='hone-bind-fmv<cpu=haswell>' -S %t.ll | FileCheck %s --check-prefix=HASWELL
// RUN: %opt -passes='hone-bind-fmv<cpu=znver1>' -S %t.ll | FileCheck %s --check-prefix=ZEN
// RUN: %opt -passes='hone-bind-fmv<cpu=x86-64>' -S %t.ll | FileCheck %s --check-prefix=OLD
// RUN: %opt -passes=hone-bind-fmv -S %t.ll | FileCheck %s --check-prefix=ANY
// RUN: not %opt -passes='hone-bind-fmv<cpu=z80>' -S %t.ll 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: unknown CPU 'z80'

#define CLONES(...) __attribute__((target_clones(__VA_ARGS__, "default")))

CLONES("avx2", "sse4.2") int features(void) { return 0; }
CLONES("arch=haswell", "arch=x86-64-v3") int model(void) { return 0; }
CLONES("sse4.2") int narrow(void) { return 0; }
CLONES("avx512f") int wide(void) { return 0; }

// HASWELL-LABEL: define {{.*}} @plain(
// HASWELL: call i32 @features.avx2
// HASWELL: call i32 @model.arch_haswell
// HASWELL-NOT: load
// HASWELL: icmp eq i32 1, 2
// ZEN-LABEL: define {{.*}} @plain(
// ZEN: call i32 @features.avx2
// ZEN: call i32 @model.arch_x86-64-v3
// ZEN: icmp eq i32 2, 2
// OLD-LABEL: define {{.*}} @plain(
// OLD: call i32 @features.default
// OLD: call i32 @model.default
// ANY-LABEL: define {{.*}} @plain(
// ANY: call i32 @features()
// ANY: call i32 @model()
// ANY: load i32, ptr @__cpu_model
int plain(void) { return features() + model() + __builtin_cpu_is("amd"); }

// ANY-LABEL: define {{.*}} @caller.avx2.0(
// ANY: call i32 @features.avx2
// ANY: call i32 @narrow.sse4.2
// ANY: call i32 @wide()
// ANY: call i32 @model()
// Lacking AVX2 rules out whatever needs it, but says nothing of SSE4.2.
// ANY-LABEL: define {{.*}} @caller.default.1(
// ANY: call i32 @features()
// ANY: call i32 @narrow()
// ANY: call i32 @wide.default
CLONES("avx2") int caller(void) { return features() + narrow() + wide() + model(); }

// ANY-LABEL: define {{.*}} @twin.sse4.2.1(
// ANY: call i32 @features.sse4.2
// ANY-LABEL: define {{.*}} @twin.default.2(
// ANY: call i32 @features.default
CLONES("avx2", "sse4.2") int twin(void) { return features(); }

// HASWELL-LABEL: define {{.*}} @address(
// HASWELL: ret ptr @features{{$}}
void *address(void) { return features; }
