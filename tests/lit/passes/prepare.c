// RUN: %clang --target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes -fno-discard-value-names \
// RUN:   -emit-llvm -S %s -o - | %opt -passes=hone-prepare -S | FileCheck %s

int other(int), undefined(void);
void use(int *);

// Variables become values, but a branch stays one for the profile to weigh.
// CHECK-LABEL: @branches(
// CHECK-NOT: alloca
// CHECK: br i1
// CHECK: phi i32
int branches(int x, int y) {
  int result = x;
  if (x > y)
    result = x * y;
  return result;
}

// CHECK-LABEL: @deadCall(
// CHECK-NOT: @undefined
// CHECK: ret i32 1
int deadCall(void) {
  int enabled = 0;
  return enabled ? undefined() : 1;
}

// A variant in which x is constant must give the same answer.
// CHECK-LABEL: @isConstant(
// CHECK-NEXT: entry:
// CHECK-NEXT: ret i32 0
int isConstant(int x) { return __builtin_constant_p(x); }

// CHECK-LABEL: @multiplyAdd(
// CHECK: fmul double
// CHECK-NEXT: fadd double
double multiplyAdd(double a, double b, double c) { return a * b + c; }

// CHECK-LABEL: @siblingCall(
// CHECK: [[RESULT:%.*]] = tail call i32 @other(
// CHECK-NEXT: ret i32 [[RESULT]]
int siblingCall(int x) { return x ? other(x) : 0; }

// The callee may still use the frame.
// CHECK-LABEL: @escapedLocal(
// CHECK: = call i32 @other(
int escapedLocal(int x) {
  use(&x);
  return other(x);
}

// CHECK-LABEL: @tailRecursion(
// CHECK-NOT: @tailRecursion
// CHECK: ret i32
int tailRecursion(int a, int b) { return b ? tailRecursion(b, a % b) : a; }
