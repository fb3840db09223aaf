// Calls honeFirstCall and goes on to the code that it returns, with every register as the caller
// left it: whole vector registers and the floating-point state too.
//
// On entry the stack holds the handler, an address inside the stub, and the caller's return address.

.macro ENTER name, save, restore
        .globl  \name
        .hidden \name
        .type   \name, @function
\name:
        .cfi_startproc
        .cfi_def_cfa_offset 24
        pushq   %rbp
        .cfi_def_cfa_offset 32
        .cfi_offset %rbp, -32
        movq    %rsp, %rbp
        .cfi_def_cfa_register %rbp
        .irp    register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
        pushq   %\register
        .endr

        // Components 0 to 7 (x87, SSE, AVX and AVX-512) end at this offset.
        subq    $2688, %rsp
        andq    $-64, %rsp
        // XRSTOR faults unless the header that XSAVE leaves alone is zero.
        .irp    offset, 512, 520, 528, 536, 544, 552, 560, 568
        movq    $0, \offset(%rsp)
        .endr
        movl    $0xe7, %eax
        xorl    %edx, %edx
        \save   (%rsp)

        movq    8(%rbp), %rdi
        movq    16(%rbp), %rsi
        call    honeFirstCall
        movq    %rax, 16(%rbp)

        movl    $0xe7, %eax
        xorl    %edx, %edx
        \restore (%rsp)
        leaq    -72(%rbp), %rsp
        .irp    register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
        popq    %\register
        .endr
        popq    %rbp
        .cfi_def_cfa %rsp, 24
        addq    $8, %rsp
        .cfi_def_cfa_offset 16
        ret
        .cfi_endproc
        .size   \name, . - \name
.endm

        .text
        ENTER   honeEnterWithXsave, xsave64, xrstor64
        ENTER   honeEnterWithFxsave, fxsave64, fxrstor64

        .section .note.GNU-stack, "", @progbits
