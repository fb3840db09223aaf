; RUN: %opt -passes='function(hone-limit-unrolling,loop-unroll<runtime>)' -S %s | FileCheck %s

; CHECK-LABEL: define i64 @remainders(
; CHECK: urem
; CHECK-NOT: urem
define i64 @remainders(i64 %count) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %part = urem i64 %index, 7
  %total = add i64 %sum, %part
  %next = add i64 %index, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %total
}

; CHECK-LABEL: define i64 @shifts(
; CHECK-COUNT-2: udiv
; CHECK: !{!"llvm.loop.align", i32 64}
define i64 @shifts(i64 %count) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %part = udiv i64 %index, 8
  %total = add i64 %sum, %part
  %next = add i64 %index, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %total
}
