; RUN: %opt -passes='print<hone-fold-estimate>' -disable-output %s | FileCheck %s --match-full-lines

declare void @hone.marker(i64)

define void @scale(ptr %a, i64 %n, i64 %addend, i64 %divisor) {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %last = sub i64 %n, 1
  %more = icmp sle i64 %i, %last
  br i1 %more, label %body, label %exit, !prof !{!"branch_weights", i32 1000, i32 1}
body:
  %p = getelementptr i64, ptr %a, i64 %i
  %x = load i64, ptr %p
  %quotient = udiv i64 %x, %divisor
  %sum = add i64 %quotient, %addend
  store i64 %sum, ptr %p
  %next = add i64 %i, 1
  br label %header
exit:
  ret void
}

; CHECK: long_length: saves 0% of {{.*}}, steers
define void @long_length(ptr %a, i64 "hone.assume"="1000" %n, i64 %addend, i64 %divisor) {
  call void @scale(ptr %a, i64 %n, i64 %addend, i64 %divisor)
  ret void
}

; CHECK: only_added: saves 0% of {{.*}}, steers nothing
define void @only_added(ptr %a, i64 %n, i64 "hone.assume"="7" %addend) {
  call void @scale(ptr %a, i64 %n, i64 %addend, i64 10)
  ret void
}

; CHECK: loaded_divisor: saves {{[56].}}% of {{.*}}, steers
define void @loaded_divisor(ptr %a, i64 %n, ptr %settings) {
  %divisor = load i64, ptr %settings, !hone.assume !{i64 1155}
  call void @scale(ptr %a, i64 %n, i64 1, i64 %divisor)
  ret void
}

define i64 @twice(i64 %x) {
  %result = add i64 %x, %x
  ret i64 %result
}

; CHECK: returned_divisor: saves {{[56].}}% of {{.*}}, steers
define void @returned_divisor(ptr %a, i64 %n, i64 "hone.assume"="7" %half) {
  %divisor = call i64 @twice(i64 %half)
  call void @scale(ptr %a, i64 %n, i64 1, i64 %divisor)
  ret void
}

; CHECK: short_pointer_loop: saves {{[3-6].}}% of {{.*}}, steers
define void @short_pointer_loop(ptr %a, i64 "hone.assume"="4" %n) {
entry:
  %end = getelementptr i32, ptr %a, i64 %n
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %exit, !prof !{!"branch_weights", i32 3, i32 1}
exit:
  ret void
}

; CHECK: short_shifting_loop: saves {{[6-9].}}% of {{.*}}, steers
define void @short_shifting_loop(ptr %a, i64 "hone.assume"="65537" %exponent) {
entry:
  br label %loop
loop:
  %bits = phi i64 [ %exponent, %entry ], [ %next, %loop ]
  store volatile i64 %bits, ptr %a
  %next = lshr i64 %bits, 1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %exit, !prof !{!"branch_weights", i32 16, i32 1}
exit:
  ret void
}

; CHECK: small_copy: saves {{[89].}}% of {{.*}}, steers
define void @small_copy(ptr %to, ptr %from, i64 "hone.assume"="8" %size) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  ret void
}

; CHECK: large_copy: saves 0% of {{.*}}, steers
define void @large_copy(ptr %to, ptr %from, i64 "hone.assume"="4096" %size) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  ret void
}

@vtable = constant [2 x ptr] [ptr null, ptr @twice]
@mutable = global [2 x ptr] [ptr null, ptr @twice]

; CHECK: virtual_call: saves {{[78].}}% of {{.*}}, steers
define i64 @virtual_call(ptr "hone.assume"="@vtable" %table, i64 %x) {
  %slot = getelementptr ptr, ptr %table, i64 1
  %callee = load ptr, ptr %slot
  %result = call i64 %callee(i64 %x)
  ret i64 %result
}

; CHECK: mutable_table: saves {{.}}% of {{.*}}, steers nothing
define i64 @mutable_table(ptr "hone.assume"="@mutable" %table, i64 %x) {
  %slot = getelementptr ptr, ptr %table, i64 1
  %callee = load ptr, ptr %slot
  %result = call i64 %callee(i64 %x)
  ret i64 %result
}

; CHECK: exact_reciprocal: saves {{[78].}}% of {{.*}}
define double @exact_reciprocal(double %x, double "hone.assume"="4.0" %y) {
  %result = fdiv double %x, %y
  ret double %result
}

; CHECK: inexact_reciprocal: saves 0% of {{.*}}
define double @inexact_reciprocal(double %x, double "hone.assume"="3.0" %y) {
  %result = fdiv double %x, %y
  ret double %result
}

; Generic code wouldn't run the dead arm either.
; CHECK: dead_arm: saves 0% of {{.*}}, steers
define void @dead_arm(ptr %a, i64 %n, i1 "hone.assume"="false" %flag) {
  br i1 %flag, label %then, label %exit
then:
  call void @scale(ptr %a, i64 %n, i64 %n, i64 %n)
  br label %exit
exit:
  ret void
}

; CHECK: marker: saves 0% of 1 cycles, steers nothing
define void @marker(i64 "hone.assume"="1" %x) {
  call void @hone.marker(i64 %x)
  ret void
}
