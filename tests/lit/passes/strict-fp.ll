; RUN: %opt -mtriple=x86_64 -passes=hone-strict-fp -pass-remarks=hone-strict-fp -S %s 2>%t.remarks \
; RUN:   | FileCheck %s --check-prefixes=CHECK,X86
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: %opt -mtriple=aarch64 -passes=hone-strict-fp -S %s | FileCheck %s --implicit-check-not=mxcsr

; REMARK-COUNT-3: this loop checks the rounding mode once
; REMARK-NOT: remark

declare void @unknown()
@escape = global ptr null

; CHECK-LABEL: define float @guarded(
; CHECK: call i32 @llvm.get.rounding()
; X86: call void @llvm.x86.sse.stmxcsr
; X86: and i32 %{{.*}}, 24576
; CHECK-DAG: call nnan float @llvm.experimental.constrained.fadd
; CHECK-DAG: call void @guarded.nearest(
define float @guarded(ptr noalias %a, ptr noalias %out, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %y = call nnan float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store float %y, ptr %out
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %y
}

; CHECK-LABEL: define float @overlapping(
define float @overlapping(ptr noalias %a, ptr noalias %leaked, i64 %n) strictfp {
entry:
  %inside = getelementptr float, ptr %a, i64 3
  store ptr %leaked, ptr @escape
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store float %y, ptr %inside
  store float %y, ptr %leaked
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %y
}

; CHECK-LABEL: define void @mode_changes_in_outer_loop(
; CHECK: call void @llvm.set.rounding
; CHECK-NEXT: call i32 @llvm.get.rounding()
define void @mode_changes_in_outer_loop(ptr %a, i32 %mode, i1 %inner.again, i1 %again) strictfp {
entry:
  br label %outer
outer:
  call void @llvm.set.rounding(i32 %mode) strictfp
  br label %inner
inner:
  %x = load float, ptr %a
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store float %y, ptr %a
  br i1 %inner.again, label %inner, label %latch
latch:
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

; CHECK-LABEL: define float @unknown_call(
; CHECK-NOT: llvm.get.rounding
; CHECK: ret float
define float @unknown_call(ptr %a, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  call void @unknown() strictfp
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %y
}

; CHECK-LABEL: define float @sets_mode(
; CHECK-NOT: llvm.get.rounding
; CHECK: ret float
define float @sets_mode(ptr %a, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  call void @llvm.set.rounding(i32 2) strictfp
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %y
}

; CHECK-LABEL: define float @assembly(
; CHECK-NOT: llvm.get.rounding
; CHECK: ret float
define float @assembly(ptr %a, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  call void asm sideeffect "", ""() strictfp
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %y
}

; CHECK-LABEL: define float @exceptions_matter(
; CHECK-NOT: llvm.get.rounding
; CHECK: ret float
define float @exceptions_matter(ptr %a, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %y
}

; CHECK-LABEL: define float @other_static_mode(
; CHECK-NOT: llvm.get.rounding
; CHECK: ret float
define float @other_static_mode(ptr %a, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %y
}

; CHECK-LABEL: define float @inexact_function(
; CHECK-NOT: llvm.get.rounding
; CHECK: ret float
define float @inexact_function(ptr %a, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %y = call float @llvm.experimental.constrained.pow.f32(float %x, float 2.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %y
}

; CHECK-LABEL: define internal void @guarded.nearest(
; CHECK-SAME: ptr noalias %a, ptr noalias %out, {{.*}}) [[PLAIN:#[0-9]+]]
; CHECK: fadd nnan float
; CHECK-LABEL: define internal void @overlapping.nearest(
; CHECK-NOT: noalias
; CHECK-SAME: {
; CHECK: attributes [[PLAIN]] = { noinline }
