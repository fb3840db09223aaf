; Resolvers and ifuncs that aren't Clang's.
; RUN: %opt -passes='hone-bind-fmv<cpu=haswell>' -S %s | FileCheck %s --check-prefixes=CHECK,KNOWN
; RUN: %opt -passes=hone-bind-fmv -S %s | FileCheck %s --check-prefixes=CHECK,ANY

target triple = "x86_64-unknown-linux-gnu"

@__cpu_model = external global [4 x i32]
@setting = global i32 0

@by_vendor = ifunc void (), ptr @resolve_by_vendor
@by_setting = ifunc void (), ptr @resolve_by_setting
@with_effect = ifunc void (), ptr @resolve_with_effect
@endless = ifunc void (), ptr @resolve_endlessly
@replaceable = weak ifunc void (), ptr @resolve_by_vendor
@alias = alias void (), ptr @by_vendor
@weak_alias = weak alias void (), ptr @by_vendor

declare void @first()
declare void @second()

define ptr @resolve_by_vendor() {
  %slot = alloca ptr
  %vendor = load i32, ptr @__cpu_model
  %intel = icmp eq i32 %vendor, 1
  %version = select i1 %intel, ptr @first, ptr @second
  store ptr %version, ptr %slot
  %result = load ptr, ptr %slot
  ret ptr %result
}

define ptr @resolve_by_setting() {
  %setting = load i32, ptr @setting
  %off = icmp eq i32 %setting, 0
  %version = select i1 %off, ptr @first, ptr @second
  ret ptr %version
}

define ptr @resolve_with_effect() {
  store i32 1, ptr @setting
  ret ptr @first
}

define ptr @resolve_endlessly() {
  br label %loop
loop:
  br label %loop
}

; CHECK-LABEL: define void @caller(
; KNOWN-NEXT: call void @first()
; KNOWN-NEXT: call void @first()
; ANY-NEXT: call void @by_vendor()
; ANY-NEXT: call void @alias()
; CHECK-NEXT: call void @by_setting()
; CHECK-NEXT: call void @with_effect()
; CHECK-NEXT: call void @endless()
; CHECK-NEXT: call void @replaceable()
; CHECK-NEXT: call void @weak_alias()
define void @caller() {
  call void @by_vendor()
  call void @alias()
  call void @by_setting()
  call void @with_effect()
  call void @endless()
  call void @replaceable()
  call void @weak_alias()
  ret void
}

; CHECK-LABEL: define i32 @unfoldable_queries(
; CHECK-NEXT: load volatile i32, ptr @__cpu_model
; CHECK-NEXT: load i32, ptr getelementptr
define i32 @unfoldable_queries() {
  %volatile = load volatile i32, ptr @__cpu_model
  %beyond = load i32, ptr getelementptr (i8, ptr @__cpu_model, i64 14)
  ret i32 %beyond
}
