; RUN: %opt -passes=hone-specialize -S %s > %t.ll
; RUN: FileCheck %s --input-file=%t.ll --implicit-check-not=hone.samples
; RUN: %opt -passes='function(instsimplify)' -S %t.ll | FileCheck %s --check-prefix=VARIANT

@table = constant i32 7
@setting = global i32 7

; CHECK-LABEL: define i32 @stable(
; CHECK-NEXT: guard:
; CHECK-NEXT: [[FROZEN:%.*]] = freeze i32 %divisor
; CHECK-NEXT: [[SAME:%.*]] = icmp eq i32 [[FROZEN]], 7
; CHECK-NEXT: br i1 [[SAME]], label %hit, label %miss
; CHECK: hit:
; CHECK-NEXT: musttail call i32 @stable.variant(i32 %value, i32 %divisor)
; CHECK: miss:
; CHECK-NEXT: musttail call i32 @stable.generic(i32 %value, i32 %divisor)
; VARIANT-LABEL: define internal i32 @stable.variant(
; VARIANT-NEXT: udiv i32 %value, 7
; VARIANT-LABEL: define internal i32 @stable.generic(
; VARIANT-NEXT: udiv i32 %value, %divisor
define i32 @stable(i32 %value, i32 %divisor) !hone.samples !{!{i32 1, i32 7}, !{i32 2, i32 7}} {
  %result = udiv i32 %value, %divisor
  ret i32 %result
}

; A parameter that is poison or varies hides no other, wherever it stands.

; CHECK-LABEL: define i32 @good_first(
; CHECK: freeze i32 %good
; CHECK-NEXT: icmp eq i32 %{{.*}}, 7
; CHECK-NEXT: br i1
; VARIANT-LABEL: define internal i32 @good_first.variant(
; VARIANT-NEXT: udiv i32 %unsuitable, %varying
; VARIANT-NEXT: udiv i32 %part, 7
define i32 @good_first(i32 %good, i32 %unsuitable, i32 %varying)
    !hone.samples !{!{i32 7, i32 poison, i32 1}, !{i32 7, i32 poison, i32 2}} {
  %part = udiv i32 %unsuitable, %varying
  %result = udiv i32 %part, %good
  ret i32 %result
}

; CHECK-LABEL: define i32 @good_between(
; CHECK: freeze i32 %good
; CHECK-NEXT: icmp eq i32 %{{.*}}, 7
; CHECK-NEXT: br i1
; VARIANT-LABEL: define internal i32 @good_between.variant(
; VARIANT-NEXT: udiv i32 %varying, %unsuitable
; VARIANT-NEXT: udiv i32 %part, 7
define i32 @good_between(i32 %unsuitable, i32 %good, i32 %varying)
    !hone.samples !{!{i32 poison, i32 7, i32 1}, !{i32 poison, i32 7, i32 2}} {
  %part = udiv i32 %varying, %unsuitable
  %result = udiv i32 %part, %good
  ret i32 %result
}

; CHECK-LABEL: define i32 @good_last(
; CHECK: freeze i32 %good
; CHECK-NEXT: icmp eq i32 %{{.*}}, 7
; CHECK-NEXT: br i1
; VARIANT-LABEL: define internal i32 @good_last.variant(
; VARIANT-NEXT: udiv i32 %varying, %unsuitable
; VARIANT-NEXT: udiv i32 %part, 7
define i32 @good_last(i32 %varying, i32 %unsuitable, i32 %good)
    !hone.samples !{!{i32 1, i32 undef, i32 7}, !{i32 2, i32 poison, i32 7}} {
  %part = udiv i32 %varying, %unsuitable
  %result = udiv i32 %part, %good
  ret i32 %result
}

; CHECK-LABEL: define i32 @two_values(
; CHECK: icmp eq i32 %{{.*}}, 7
; CHECK: call i32 @two_values.variant(
; CHECK: icmp eq i32 %{{.*}}, 9
; CHECK: call i32 @two_values.variant.{{[0-9]+}}(
; CHECK: call i32 @two_values.generic(
define i32 @two_values(i32 %divisor, i32 %value)
    !hone.samples !{!{i32 7}, !{i32 9}, !{i32 7}, !{i32 9}, !{i32 7}, !{i32 9}} {
  %result = udiv i32 %value, %divisor
  ret i32 %result
}

; 0.0 equals -0.0, but mustn't pass its guard.
; CHECK-LABEL: define double @negative_zero(
; CHECK-NOT: fcmp
; CHECK: [[BITS:%.*]] = bitcast double %{{.*}} to i64
; CHECK-NEXT: icmp eq i64 [[BITS]], -9223372036854775808
; VARIANT-LABEL: define internal double @negative_zero.variant(
; VARIANT: phi double [ -0.000000e+00, %entry ]
define double @negative_zero(double %limit, double %value) !hone.samples !{!{double -0.0}} {
entry:
  %zero = fcmp oeq double %limit, 0.0
  br i1 %zero, label %exit, label %divide
divide:
  %quotient = fdiv double %value, %limit
  br label %exit
exit:
  %result = phi double [ %limit, %entry ], [ %quotient, %divide ]
  ret double %result
}

; CHECK-LABEL: define i32 @constant_pointee(
; CHECK: icmp eq ptr %{{.*}}, @table
; VARIANT-LABEL: define internal i32 @constant_pointee.variant(
; VARIANT-NEXT: udiv i32 %value, 7
define i32 @constant_pointee(ptr %pointer, i32 %value) !hone.samples !{!{ptr @table}} {
  %divisor = load i32, ptr %pointer
  %result = udiv i32 %value, %divisor
  ret i32 %result
}

; Knowing the address says nothing of what is there.
; CHECK-LABEL: define i32 @mutable_pointee(
; CHECK-NEXT: %divisor = load i32, ptr %pointer
; CHECK-NEXT: udiv i32 %value, %divisor
define i32 @mutable_pointee(ptr %pointer, i32 %value) !hone.samples !{!{ptr @setting}} {
  %divisor = load i32, ptr %pointer
  %result = udiv i32 %value, %divisor
  ret i32 %result
}

; Only the call that passes the same constant on skips the guard.
; VARIANT-LABEL: define internal i32 @recursive.variant(
; VARIANT: call i32 @recursive.variant(i32 7, i32 %next)
; VARIANT-NEXT: call i32 @recursive(i32 3, i32 %same)
define i32 @recursive(i32 %base, i32 %value) !hone.samples !{!{i32 7}} {
  %next = udiv i32 %value, %base
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %deeper
deeper:
  %same = call i32 @recursive(i32 %base, i32 %next)
  %other = call i32 @recursive(i32 3, i32 %same)
  ret i32 %other
exit:
  ret i32 %value
}

; CHECK-LABEL: define i32 @variadic(
; CHECK-NEXT: udiv i32 %value, %divisor
define i32 @variadic(i32 %divisor, i32 %value, ...) !hone.samples !{!{i32 7}} {
  %result = udiv i32 %value, %divisor
  ret i32 %result
}

; CHECK-LABEL: define i32 @steers_nothing(
; CHECK-NEXT: add i32 %value, %offset
define i32 @steers_nothing(i32 %offset, i32 %value) !hone.samples !{!{i32 7}} {
  %result = add i32 %value, %offset
  ret i32 %result
}
