; RUN: %opt -mtriple=x86_64-linux-gnu -passes=hone-constant-offsets -S %s | FileCheck %s

; CHECK-LABEL: define float @neighbours(
; CHECK: [[BASE:%.*]] = getelementptr {{.*}}float, ptr %array, i64 %
; CHECK-NEXT: [[ABOVE:%.*]] = getelementptr {{.*}}i8, ptr [[BASE]], i64 -256
; CHECK-NEXT: load float, ptr [[ABOVE]]
; CHECK-NEXT: [[BELOW:%.*]] = getelementptr {{.*}}i8, ptr [[BASE]], i64 256
; CHECK-NEXT: load float, ptr [[BELOW]]
define float @neighbours(ptr %array, i32 %at) {
  %up = add nsw i32 %at, -64
  %up.wide = sext i32 %up to i64
  %above = getelementptr float, ptr %array, i64 %up.wide
  %first = load float, ptr %above
  %down = add nsw i32 %at, 64
  %down.wide = sext i32 %down to i64
  %below = getelementptr float, ptr %array, i64 %down.wide
  %second = load float, ptr %below
  %sum = fadd float %first, %second
  ret float %sum
}

; CHECK-LABEL: define ptr @unsigned_without_wrap(
; CHECK: getelementptr {{.*}}i8, ptr %{{.*}}, i64 256
define ptr @unsigned_without_wrap(ptr %array, i32 %at) {
  %index = add nuw i32 %at, 64
  %wide = zext i32 %index to i64
  %place = getelementptr float, ptr %array, i64 %wide
  ret ptr %place
}

; CHECK-LABEL: define ptr @disjoint_or(
; CHECK: getelementptr {{.*}}i8, ptr %{{.*}}, i64 4
define ptr @disjoint_or(ptr %array, i64 %at) {
  %index = or disjoint i64 %at, 1
  %place = getelementptr float, ptr %array, i64 %index
  ret ptr %place
}

; CHECK-LABEL: define ptr @overlapping_or(
; CHECK-NEXT: %index = or i64 %at, 1
; CHECK-NEXT: %place = getelementptr float, ptr %array, i64 %index
define ptr @overlapping_or(ptr %array, i64 %at) {
  %index = or i64 %at, 1
  %place = getelementptr float, ptr %array, i64 %index
  ret ptr %place
}

; Each of these sums may wrap in the way that its extension would show.

; CHECK-LABEL: define ptr @wraps_through_sext(
; CHECK-NEXT: %index = add nuw i32 %at, 64
; CHECK-NEXT: %wide = sext i32 %index to i64
; CHECK-NEXT: %place = getelementptr float, ptr %array, i64 %wide
define ptr @wraps_through_sext(ptr %array, i32 %at) {
  %index = add nuw i32 %at, 64
  %wide = sext i32 %index to i64
  %place = getelementptr float, ptr %array, i64 %wide
  ret ptr %place
}

; CHECK-LABEL: define ptr @wraps_through_zext(
; CHECK-NEXT: %index = add nsw i32 %at, 64
; CHECK-NEXT: %wide = zext i32 %index to i64
; CHECK-NEXT: %place = getelementptr float, ptr %array, i64 %wide
define ptr @wraps_through_zext(ptr %array, i32 %at) {
  %index = add nsw i32 %at, 64
  %wide = zext i32 %index to i64
  %place = getelementptr float, ptr %array, i64 %wide
  ret ptr %place
}

; CHECK-LABEL: define ptr @wraps_through_trunc(
; CHECK-NEXT: %index = add nuw nsw i64 %at, 64
; CHECK-NEXT: %narrow = trunc i64 %index to i8
; CHECK-NEXT: %wide = zext i8 %narrow to i64
; CHECK-NEXT: %place = getelementptr float, ptr %array, i64 %wide
define ptr @wraps_through_trunc(ptr %array, i64 %at) {
  %index = add nuw nsw i64 %at, 64
  %narrow = trunc i64 %index to i8
  %wide = zext i8 %narrow to i64
  %place = getelementptr float, ptr %array, i64 %wide
  ret ptr %place
}

; CHECK-LABEL: define ptr @wraps_through_trunc_and_sext(
; CHECK-NEXT: %index = add nuw nsw i64 %at, 64
; CHECK-NEXT: %narrow = trunc i64 %index to i8
; CHECK-NEXT: %wide = sext i8 %narrow to i64
; CHECK-NEXT: %place = getelementptr float, ptr %array, i64 %wide
define ptr @wraps_through_trunc_and_sext(ptr %array, i64 %at) {
  %index = add nuw nsw i64 %at, 64
  %narrow = trunc i64 %index to i8
  %wide = sext i8 %narrow to i64
  %place = getelementptr float, ptr %array, i64 %wide
  ret ptr %place
}
