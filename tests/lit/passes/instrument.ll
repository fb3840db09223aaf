; RUN: %opt -passes=hone-instrument -S %s | FileCheck %s

declare i32 @setjmp(ptr) returns_twice

; Two words for each site, one for each edge of a branch, and one for each probe.
; CHECK: @arguments.words = dso_local global [4 x i64] zeroinitializer
; CHECK: @loop.words = dso_local global [7 x i64] zeroinitializer
; CHECK-NOT: @unoptimized.words

; CHECK-LABEL: define i32 @arguments(
; CHECK: zext i1 %negative to i64
; CHECK: sample:
; CHECK-NOT: %unused
; CHECK: store i32 %value
; CHECK-NEXT: call i32 @hone.sample(ptr @arguments.words,
define i32 @arguments(i32 %unused, i32 %value) {
  %negative = icmp slt i32 %value, 0
  br i1 %negative, label %yes, label %no
yes:
  ret i32 0
no:
  ret i32 %value
}

; The load that could be a setting is probed, and the one that walks an array isn't. The hook may
; finish the loop, and then its result comes from the frame.
; CHECK-LABEL: define i32 @loop(
; CHECK: %divisor = load i32, ptr %field
; CHECK-NEXT: store i32 %divisor, ptr getelementptr (i64, ptr @loop.words, i64 6)
; CHECK: %element = load i32, ptr %place
; CHECK-NEXT: udiv
; CHECK: exit:
; CHECK-NEXT: phi i32 {{.*}}%resume
; CHECK: resume:
; CHECK: store i32 %i,
; CHECK-NEXT: [[EXIT:%.*]] = call i32 @hone.sample(ptr getelementptr (i64, ptr @loop.words, i64 2),
; CHECK-NEXT: [[TAKEN:%.*]] = icmp eq i32 [[EXIT]], 1
; CHECK-NEXT: br i1 [[TAKEN]], label %resume,
define i32 @loop(ptr %field, ptr %array) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %header ]
  %divisor = load i32, ptr %field
  %place = getelementptr i32, ptr %array, i32 %i
  %element = load i32, ptr %place
  %quotient = udiv i32 %element, %divisor
  %next = add i32 %i, 1
  %more = icmp ne i32 %quotient, 0
  br i1 %more, label %header, label %exit
exit:
  ret i32 %next
}

; A longjmp could come back to a continuation that has returned. So the loop is only counted.
; CHECK-LABEL: define void @loop_with_setjmp(
; CHECK-NOT: resume
; CHECK: call i32 @hone.sample(ptr getelementptr (i64, ptr @loop_with_setjmp.words, i64 2),
; CHECK-NEXT: br label
; CHECK-NOT: resume
define void @loop_with_setjmp(ptr %buffer) {
entry:
  br label %header
header:
  %jumped = call i32 @setjmp(ptr %buffer)
  %more = icmp ne i32 %jumped, 0
  br i1 %more, label %header, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @unoptimized(
; CHECK-NEXT: ret void
define void @unoptimized() noinline optnone {
  ret void
}
