; RUN: %opt -passes='hone-specialize,function(dce)' -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call void {{.*}}@hone.likely'

declare void @hone.likely.i32(i32, ...) memory(inaccessiblemem: readwrite) nounwind willreturn nofree
declare void @hone.likely.ptr(ptr, ...) memory(inaccessiblemem: readwrite) nounwind willreturn nofree
declare void @unknown()
declare i32 @usual(i32)
declare i64 @other_type(i64)

; The store might change the field, so the one guard also checks how far the stores reach.
; CHECK-LABEL: define void @aliasing_store(
; CHECK: [[SAME:%.*]] = icmp eq i32 %{{.*}}, 7
; CHECK: [[END:%.*]] = getelementptr i8, ptr %out,
; CHECK: icmp ule ptr [[END]],
; CHECK: [[PAST:%.*]] = getelementptr i8, ptr %field, i64 4
; CHECK-NEXT: icmp uge ptr %out, [[PAST]]
; CHECK: [[CLEAR:%.*]] = freeze i1
; CHECK-NEXT: [[BOTH:%.*]] = and i1 [[SAME]], [[CLEAR]]
; CHECK-NEXT: br i1 [[BOTH]], label %specialized,
; CHECK-NOT: load
; CHECK: udiv i32 %i, 7
; CHECK: [[AGAIN:%.*]] = load i32, ptr %field
; CHECK-NEXT: udiv i32 %{{.*}}, [[AGAIN]]
define void @aliasing_store(ptr dereferenceable(4) %field, ptr %out, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %divisor = load i32, ptr %field
  call void (i32, ...) @hone.likely.i32(i32 %divisor, i32 7)
  %quotient = udiv i32 %i, %divisor
  %place = getelementptr inbounds i32, ptr %out, i32 %i
  store i32 %quotient, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @separate_store(
; CHECK-NOT: icmp {{.*}} ptr
; CHECK: [[SAME:%.*]] = icmp eq i32 %{{.*}}, 7
; CHECK-NEXT: br i1 [[SAME]], label %specialized,
; CHECK: loop:
; CHECK: udiv i32 %i, 7
define void @separate_store(ptr dereferenceable(4) %field, ptr noalias %out, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %divisor = load i32, ptr %field
  call void (i32, ...) @hone.likely.i32(i32 %divisor, i32 7)
  %quotient = udiv i32 %i, %divisor
  %place = getelementptr inbounds i32, ptr %out, i32 %i
  store i32 %quotient, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; No check can bound this store, so the guard tests each value that is loaded.
; CHECK-LABEL: define void @scattered_store(
; CHECK-NOT: icmp eq
; CHECK: phi i32
; CHECK-NEXT: [[LOADED:%.*]] = load i32, ptr %field
; CHECK-NEXT: [[FROZEN:%.*]] = freeze i32 [[LOADED]]
; CHECK-NEXT: icmp eq i32 [[FROZEN]], 7
define void @scattered_store(ptr dereferenceable(4) %field, ptr %places, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %divisor = load i32, ptr %field
  call void (i32, ...) @hone.likely.i32(i32 %divisor, i32 7)
  %quotient = udiv i32 %i, %divisor
  %entry.place = getelementptr inbounds ptr, ptr %places, i32 %i
  %place = load ptr, ptr %entry.place
  store i32 %quotient, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Nor what a call does.
; CHECK-LABEL: define void @unknown_call(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
; CHECK: %divisor = load i32, ptr %field
; CHECK-NEXT: [[FROZEN:%.*]] = freeze i32 %divisor
; CHECK-NEXT: icmp eq i32 [[FROZEN]], 7
; CHECK-DAG: udiv i32 %i, 7
; CHECK-DAG: udiv i32 %i, %divisor
define void @unknown_call(ptr dereferenceable(4) %field, ptr noalias %out, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %divisor = load i32, ptr %field
  call void (i32, ...) @hone.likely.i32(i32 %divisor, i32 7)
  %quotient = udiv i32 %i, %divisor
  store i32 %quotient, ptr %out
  call void @unknown()
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define i32 @steers_nothing(
; CHECK-NEXT: load i32
; CHECK-NEXT: add i32 %value, %offset
define i32 @steers_nothing(ptr %field, i32 %value) {
  %offset = load i32, ptr %field
  call void (i32, ...) @hone.likely.i32(i32 %offset, i32 7)
  %result = add i32 %value, %offset
  ret i32 %result
}

; CHECK-LABEL: define i32 @likely_callee(
; CHECK-NEXT: icmp eq ptr %callee, @usual
; CHECK-NOT: @other_type
; CHECK: call i32 @usual(i32 %value)
; CHECK-NOT: @other_type
; CHECK: call i32 %callee(i32 %value)
define i32 @likely_callee(ptr %callee, i32 %value) {
  call void (ptr, ...) @hone.likely.ptr(ptr %callee, ptr @usual, ptr @other_type)
  %result = call i32 %callee(i32 %value)
  ret i32 %result
}
