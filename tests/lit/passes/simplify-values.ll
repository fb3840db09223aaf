; RUN: %opt -passes=hone-simplify-values -S %s | FileCheck %s

declare void @use(i32)
declare double @pow(double, double)

; CHECK-LABEL: @optimistic_loop(
; CHECK: ret i32 1
define i32 @optimistic_loop(i1 %again) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %latch ]
  %same = icmp eq i32 %x, 1
  br i1 %same, label %latch, label %change
change:
  br label %latch
latch:
  %next = phi i32 [ %x, %loop ], [ 2, %change ]
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %next
}

; The phi can't be simplified, but the select still becomes the phi.
; CHECK-LABEL: @falls_back_to_itself(
; CHECK: call void @use(i32 %phi)
; CHECK: call void @use(i32 %kept)
; CHECK: call void @use(i32 %wraps)
define void @falls_back_to_itself(i1 %c, i1 %again) {
entry:
  br label %loop
loop:
  %phi = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wraps = phi i32 [ 0, %entry ], [ %maybe.poison, %loop ]
  %chosen = select i1 %c, i32 %phi, i32 undef
  call void @use(i32 %chosen)
  %kept = select i1 %c, i32 %wraps, i32 undef
  call void @use(i32 %kept)
  %dropped = select i1 %c, i32 %wraps, i32 poison
  call void @use(i32 %dropped)
  %next = add i32 %phi, 1
  %maybe.poison = add nsw i32 %wraps, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @must_dominate(
; CHECK: ret i32 %phi
define i32 @must_dominate(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %y = add i32 %x, 1
  br label %join
join:
  %phi = phi i32 [ %y, %then ], [ poison, %entry ]
  ret i32 %phi
}

; CHECK-LABEL: @recursive(
; CHECK: call void @use(i32 8)
; CHECK: call i32 @recursive(i32 %less, i32 8)
define internal i32 @recursive(i32 %n, i32 %size) {
entry:
  call void @use(i32 %size)
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i32 %size
step:
  %less = sub i32 %n, 1
  %inner = call i32 @recursive(i32 %less, i32 %size)
  ret i32 %inner
}

; CHECK-LABEL: @calls_recursive(
; CHECK: call i32 @recursive
; CHECK: ret i32 8
define i32 @calls_recursive() {
  %result = call i32 @recursive(i32 5, i32 8)
  ret i32 %result
}

@table = global ptr @escaped

; CHECK-LABEL: define internal void @escaped(
; CHECK-NEXT: call void @use(i32 %x)
define internal void @escaped(i32 %x) {
  call void @use(i32 %x)
  ret void
}

; CHECK-LABEL: define void @exported(
; CHECK-NEXT: call void @use(i32 %x)
define void @exported(i32 %x) {
  call void @use(i32 %x)
  ret void
}

; CHECK-LABEL: define internal i32 @copied(
; CHECK-NEXT: store i32 1, ptr %p
define internal i32 @copied(ptr byval(i32) %p) {
  store i32 1, ptr %p
  ret i32 0
}

; CHECK-LABEL: define internal void @restricted(
; CHECK-NEXT: store i32 1, ptr %p
define internal void @restricted(ptr noalias %p) {
  store i32 1, ptr %p
  ret void
}

; CHECK: define internal void @writes_argument(ptr %p) [[WIDENED:#[0-9]+]]
; CHECK-NEXT: store i32 1, ptr @table
define internal void @writes_argument(ptr %p) memory(argmem: write) {
  store i32 1, ptr %p
  ret void
}

define void @passes_constants() {
  call void @escaped(i32 1)
  call void @exported(i32 1)
  call i32 @copied(ptr byval(i32) @table)
  call void @restricted(ptr @table)
  call void @writes_argument(ptr @table)
  ret void
}

define i32 @identity(i32 %x) { ret i32 %x }
define available_externally i32 @imported() { ret i32 3 }
define weak i32 @replaceable() { ret i32 4 }
define linkonce_odr i32 @inexact() { ret i32 5 }

; CHECK-LABEL: @results(
; CHECK: call void @use(i32 %x)
; CHECK: call void @use(i32 3)
; CHECK: call void @use(i32 %weak)
; CHECK: call void @use(i32 %odr)
; CHECK: call void @use(i32 %opaque)
; CHECK: ret i32 %tail
define i32 @results(i32 %x) {
  %same = call i32 @identity(i32 %x)
  call void @use(i32 %same)
  %three = call i32 @imported()
  call void @use(i32 %three)
  %weak = call i32 @replaceable()
  call void @use(i32 %weak)
  %odr = call i32 @inexact()
  call void @use(i32 %odr)
  %opaque = call i32 @imported() nobuiltin
  call void @use(i32 %opaque)
  %tail = musttail call i32 @identity(i32 7)
  ret i32 %tail
}

; CHECK-LABEL: @math(
; CHECK: store volatile double 2.0
; CHECK: store volatile double %library
; CHECK: store volatile double %pinned
define void @math(ptr %out) {
  %exact = call double @llvm.fabs.f64(double -2.0)
  store volatile double %exact, ptr %out
  %library = call double @pow(double 1.1, double 2.0)
  store volatile double %library, ptr %out
  %pinned = call double @llvm.pow.f64(double 1.1, double 2.0) nobuiltin
  store volatile double %pinned, ptr %out
  ret void
}

; CHECK-LABEL: @strict(
; CHECK: ret double %sum
define double @strict() strictfp {
  %sum = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 2.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret double %sum
}

; CHECK: attributes [[WIDENED]] = { memory(write,
