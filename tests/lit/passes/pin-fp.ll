; RUN: %opt -mtriple=x86_64-linux-gnu -passes=hone-pin-fp -S %s | FileCheck %s --check-prefixes=CHECK,X86
; RUN: %opt -mtriple=aarch64-linux-gnu -passes=hone-pin-fp -S %s | FileCheck %s --check-prefixes=CHECK,ARM
; RUN: %opt -mtriple=x86_64-linux-gnu -passes='function(hone-pin-fp),default<O2>' -S %s \
; RUN:   | FileCheck %s --check-prefix=LATER

declare double @pow(double, double)
declare double @sqrt(double)

; CHECK-LABEL: define double @plain_target(
; X86-NEXT: [[PRODUCT:%.*]] = fmul double %a, %b
; X86-NEXT: fadd double [[PRODUCT]], %c
; ARM-NEXT: call double @llvm.fma.f64(double %a, double %b, double %c)
define double @plain_target(double %a, double %b, double %c) {
  %result = call double @llvm.fmuladd.f64(double %a, double %b, double %c)
  ret double %result
}

; CHECK-LABEL: define double @fusing_target(
; CHECK-NEXT: call double @llvm.fma.f64(double %a, double %b, double %c)
define double @fusing_target(double %a, double %b, double %c) "target-features"="+fma" {
  %result = call double @llvm.fmuladd.f64(double %a, double %b, double %c)
  ret double %result
}

; The program has said that either result will do.
; CHECK-LABEL: define double @may_contract(
; CHECK-NEXT: call contract double @llvm.fmuladd.f64(
define double @may_contract(double %a, double %b, double %c) {
  %result = call contract double @llvm.fmuladd.f64(double %a, double %b, double %c)
  ret double %result
}

; CHECK-LABEL: define double @literal_exponent(
; CHECK-NEXT: fmul double %x, %x
define double @literal_exponent(double %x) {
  %result = call double @llvm.pow.f64(double %x, double 2.0)
  ret double %result
}

; CHECK-LABEL: define double @variable_exponent(
; CHECK-NEXT: call double @pow(double %x, double %y) [[PINNED:#[0-9]+]]
define double @variable_exponent(double %x, double %y) {
  %result = call double @pow(double %x, double %y) memory(none)
  ret double %result
}

; An exponent that turns up later doesn't change the result's last bit.
; LATER-LABEL: define {{.*}}double @late_exponent(
; LATER-NEXT: call double @pow(double %x, double 2.000000e+00)
define double @late_exponent(double %x) {
  %result = call double @variable_exponent(double %x, double 2.0)
  ret double %result
}

; CHECK-LABEL: define <2 x float> @vector(
; CHECK-COUNT-2: call float @sinf(
; CHECK-NOT: @llvm.sin
; CHECK: ret
define <2 x float> @vector(<2 x float> %x) {
  %result = call <2 x float> @llvm.sin.v2f32(<2 x float> %x)
  ret <2 x float> %result
}

; CHECK-LABEL: define double @exact_or_approximate(
; CHECK-NEXT: call double @sqrt(double %x){{$}}
; CHECK-NEXT: call afn double @pow(double %root, double %x){{$}}
define double @exact_or_approximate(double %x) {
  %root = call double @sqrt(double %x)
  %result = call afn double @pow(double %root, double %x)
  ret double %result
}

; CHECK: attributes [[PINNED]] = { nobuiltin
