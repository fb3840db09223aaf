# What the first format of `hone cc` made of residues.c, and of a function with a long loop.
	.file	"plugin.c"
	.text
	.globl	sumResidues
	.p2align	4
	.type	sumResidues,@function
	.ascii	"y\006"
	.ascii	"\377%"
	.long	.Lhone.slots-sumResidues--8
	.ascii	"\377\005"
	.long	.Lhone.counts-sumResidues--2
	.ascii	"\353\t"
sumResidues:
	.cfi_startproc
	.ascii	"\200="
	.long	.Lhone.gates-sumResidues-7
	.zero	1
	.ascii	"u\347"
	pushq	%rbp
	.cfi_def_cfa_offset 16
	pushq	%rbx
	.cfi_def_cfa_offset 24
	subq	$24, %rsp
	.cfi_def_cfa_offset 48
	.cfi_offset %rbx, -24
	.cfi_offset %rbp, -16
	xorl	%edx, %edx
	movq	%rsp, %rbx
	xorl	%esi, %esi
.LBB0_6:
	movzbl	.Lhone.gates+1(%rip), %eax
	testb	%al, %al
	jne	.LBB0_8
	imull	$-1640531535, %esi, %ecx
	.p2align	4
.LBB0_1:
	movl	%edx, %r8d
	movl	%ecx, %eax
	xorl	%edx, %edx
	divl	%edi
	addl	%r8d, %edx
	incl	%esi
	cmpl	$20000, %esi
	je	.LBB0_2
	addl	$-1640531535, %ecx
	cmpb	$0, .Lhone.gates+1(%rip)
	je	.LBB0_1
	jmp	.LBB0_6
.LBB0_8:
	movl	%edi, %ebp
	jns	.LBB0_11
	movl	%ebp, %edi
	movl	%ebp, (%rsp)
	movl	%esi, 8(%rsp)
	movl	%edx, 16(%rsp)
	movq	.Lhone.slots+8(%rip), %rax
	movq	%rbx, %rcx
	callq	*%rax
	cmpl	$1, %eax
	je	.LBB0_3
	movl	8(%rsp), %esi
	movl	16(%rsp), %edx
.LBB0_11:
	incl	.Lhone.counts+4(%rip)
	movl	%ebp, %edi
	imull	$-1640531535, %esi, %ecx
	jmp	.LBB0_1
.LBB0_2:
	movl	%edx, %ebx
.LBB0_4:
	leaq	streak(%rip), %rdi
	callq	hasSettled
	movq	settled@GOTPCREL(%rip), %rcx
	movl	%eax, (%rcx)
	movl	%ebx, %eax
	addq	$24, %rsp
	.cfi_def_cfa_offset 24
	popq	%rbx
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	retq
.LBB0_3:
	.cfi_def_cfa_offset 48
	movl	(%rsp), %ebx
	jmp	.LBB0_4
.Lfunc_end0:
	.size	sumResidues, .Lfunc_end0-sumResidues
	.cfi_endproc

	.p2align	4
	.type	hasSettled,@function
hasSettled:
	.cfi_startproc
	pushq	%rbx
	.cfi_def_cfa_offset 16
	subq	$96, %rsp
	.cfi_def_cfa_offset 112
	.cfi_offset %rbx, -16
	movq	%rdi, %rbx
	movq	104(%rsp), %rdi
	movq	%rsp, %rsi
	callq	_dl_find_object@PLT
	testl	%eax, %eax
	je	.LBB1_1
	movl	(%rbx), %ecx
	incl	%ecx
	jmp	.LBB1_3
.LBB1_1:
	xorl	%ecx, %ecx
.LBB1_3:
	movl	%ecx, (%rbx)
	xorl	%eax, %eax
	cmpl	$501, %ecx
	setge	%al
	addq	$96, %rsp
	.cfi_def_cfa_offset 16
	popq	%rbx
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end1:
	.size	hasSettled, .Lfunc_end1-hasSettled
	.cfi_endproc

	.globl	spin
	.p2align	4
	.type	spin,@function
	.ascii	"y\006"
	.ascii	"\377%"
	.long	.Lhone.slots-spin+16--8
	.ascii	"\377\005"
	.long	.Lhone.counts-spin+8--2
	.ascii	"\353\t"
spin:
	.cfi_startproc
	.ascii	"\200="
	.long	.Lhone.gates-spin+2-7
	.zero	1
	.ascii	"u\347"
	pushq	%rbp
	.cfi_def_cfa_offset 16
	pushq	%r15
	.cfi_def_cfa_offset 24
	pushq	%r14
	.cfi_def_cfa_offset 32
	pushq	%r13
	.cfi_def_cfa_offset 40
	pushq	%r12
	.cfi_def_cfa_offset 48
	pushq	%rbx
	.cfi_def_cfa_offset 56
	subq	$56, %rsp
	.cfi_def_cfa_offset 112
	.cfi_offset %rbx, -56
	.cfi_offset %r12, -48
	.cfi_offset %r13, -40
	.cfi_offset %r14, -32
	.cfi_offset %r15, -24
	.cfi_offset %rbp, -16
	movl	%edi, %ebp
	movl	$0, 12(%rsp)
	leaq	rounds@TLSLD(%rip), %rdi
	callq	__tls_get_addr@PLT
	leaq	rounds@DTPOFF(%rax), %rbx
	xorl	%r14d, %r14d
	leaq	offsets(%rip), %r12
	leaq	12(%rsp), %r15
	xorl	%edx, %edx
.LBB2_1:
	movzbl	.Lhone.gates+3(%rip), %eax
	testb	%al, %al
	jne	.LBB2_2
	.p2align	4
.LBB2_8:
	movq	settled@GOTPCREL(%rip), %rax
	movl	(%rax), %r13d
	xorl	%r8d, %r8d
.LBB2_9:
	movzbl	.Lhone.gates+4(%rip), %eax
	testb	%al, %al
	jne	.LBB2_14
	.p2align	4
.LBB2_10:
	movq	%rdx, %rcx
	movl	%r8d, %eax
	andl	$3, %eax
	movzbl	(%rax,%r12), %eax
	addl	%r13d, %eax
	addl	%r8d, %eax
	xorl	%edx, %edx
	divl	%ebp
	addq	%rcx, %rdx
	cmpl	$19999, %r8d
	je	.LBB2_6
	incl	%r8d
	cmpb	$0, .Lhone.gates+4(%rip)
	je	.LBB2_10
	jmp	.LBB2_9
.LBB2_14:
	jns	.LBB2_18
	movl	%r13d, 16(%rsp)
	movl	%ebp, 24(%rsp)
	movl	%r8d, 32(%rsp)
	movq	%rdx, %rcx
	movq	%rdx, 40(%rsp)
	movq	.Lhone.slots+32(%rip), %rax
	movl	%r13d, %edi
	movl	%ebp, %esi
	movl	%r8d, %edx
	leaq	16(%rsp), %r8
	callq	*%rax
	cmpl	$1, %eax
	je	.LBB2_16
	movl	32(%rsp), %r8d
	movq	40(%rsp), %rdx
.LBB2_18:
	incl	.Lhone.counts+16(%rip)
	jmp	.LBB2_10
.LBB2_16:
	movq	16(%rsp), %rdx
	.p2align	4
.LBB2_6:
	movq	(%rbx), %rax
	leaq	1(%rax), %rcx
	movq	%rcx, (%rbx)
	testq	%rax, %rax
	movq	%rdx, %r13
	cmoveq	%rdx, %r14
	movq	%r15, %rdi
	callq	hasSettled
	testl	%eax, %eax
	jne	.LBB2_13
	cmpb	$0, .Lhone.gates+3(%rip)
	movq	%r13, %rdx
	je	.LBB2_8
	jmp	.LBB2_1
.LBB2_2:
	jns	.LBB2_5
	movl	%ebp, 16(%rsp)
	movq	%rbx, 24(%rsp)
	movq	%r15, 32(%rsp)
	movq	%rdx, %rcx
	movq	%rdx, 40(%rsp)
	movq	%r14, 48(%rsp)
	movq	.Lhone.slots+24(%rip), %rax
	movl	%ebp, %edi
	movq	%rbx, %rsi
	movq	%r15, %rdx
	movq	%r14, %r8
	leaq	16(%rsp), %r9
	callq	*%rax
	cmpl	$1, %eax
	je	.LBB2_12
	movq	40(%rsp), %rdx
	movq	48(%rsp), %r14
.LBB2_5:
	incl	.Lhone.counts+12(%rip)
	jmp	.LBB2_8
.LBB2_12:
	movq	16(%rsp), %r13
	movq	24(%rsp), %r14
.LBB2_13:
	imulq	(%rbx), %r14
	xorl	%eax, %eax
	cmpq	%r14, %r13
	setne	%al
	addq	$56, %rsp
	.cfi_def_cfa_offset 56
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%r12
	.cfi_def_cfa_offset 40
	popq	%r13
	.cfi_def_cfa_offset 32
	popq	%r14
	.cfi_def_cfa_offset 24
	popq	%r15
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end2:
	.size	spin, .Lfunc_end2-spin
	.cfi_endproc

	.p2align	4
	.type	.Lrounds.address,@function
.Lrounds.address:
	.cfi_startproc
	pushq	%rax
	.cfi_def_cfa_offset 16
	leaq	rounds@TLSLD(%rip), %rdi
	callq	__tls_get_addr@PLT
	leaq	rounds@DTPOFF(%rax), %rax
	popq	%rcx
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end3:
	.size	.Lrounds.address, .Lfunc_end3-.Lrounds.address
	.cfi_endproc

	.section	.text.hone.attach.1,"axG",@progbits,hone.attach.1,comdat
	.hidden	hone.attach.1
	.weak	hone.attach.1
	.p2align	4
	.type	hone.attach.1,@function
hone.attach.1:
	.cfi_startproc
	cmpq	$0, getauxval@GOTPCREL(%rip)
	setne	%al
	cmpq	$0, dlopen@GOTPCREL(%rip)
	setne	%cl
	andb	%al, %cl
	cmpq	$0, hone.allocator@GOTPCREL(%rip)
	sete	%al
	testb	%al, %cl
	je	.LBB4_3
	pushq	%rbp
	.cfi_def_cfa_offset 16
	pushq	%r14
	.cfi_def_cfa_offset 24
	pushq	%rbx
	.cfi_def_cfa_offset 32
	.cfi_offset %rbx, -32
	.cfi_offset %r14, -24
	.cfi_offset %rbp, -16
	callq	__errno_location@PLT
	movq	%rax, %rbx
	movl	(%rax), %r14d
	movl	$23, %edi
	callq	getauxval@PLT
	testq	%rax, %rax
	jne	.LBB4_2
	movl	$7, %edi
	callq	getauxval@PLT
	testq	%rax, %rax
	je	.LBB4_2
	xorl	%eax, %eax
	cmpq	$0, hone.shadow@GOTPCREL(%rip)
	setne	%al
	leal	2(,%rax,8), %ebp
	leaq	.Lhone.text(%rip), %rdi
	movl	%ebp, %esi
	callq	dlopen@PLT
	testq	%rax, %rax
	jne	.LBB4_6
	callq	dlerror@PLT
	leaq	.Lhone.text.8(%rip), %rdi
	movl	%ebp, %esi
	callq	dlopen@PLT
	testq	%rax, %rax
	je	.LBB4_8
.LBB4_6:
	leaq	.Lhone.text.9(%rip), %rsi
	movq	%rax, %rdi
	callq	dlsym@PLT
	leaq	hone.detacher.1(%rip), %rdi
	callq	*%rax
	movq	%rax, hone.detacher.1(%rip)
.LBB4_2:
	movl	%r14d, (%rbx)
	popq	%rbx
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	.cfi_restore %rbx
	.cfi_restore %r14
	.cfi_restore %rbp
.LBB4_3:
	retq
.LBB4_8:
	.cfi_def_cfa_offset 32
	.cfi_offset %rbx, -32
	.cfi_offset %rbp, -16
	.cfi_offset %r14, -24
	callq	dlerror@PLT
	jmp	.LBB4_2
.Lfunc_end4:
	.size	hone.attach.1, .Lfunc_end4-hone.attach.1
	.cfi_endproc

	.section	.text.hone.detach.1,"axG",@progbits,hone.attach.1,comdat
	.hidden	hone.detach.1
	.weak	hone.detach.1
	.p2align	4
	.type	hone.detach.1,@function
hone.detach.1:
	.cfi_startproc
	movq	hone.detacher.1(%rip), %rax
	testq	%rax, %rax
	je	.LBB5_1
	leaq	hone.detacher.1(%rip), %rdi
	jmpq	*%rax
.LBB5_1:
	retq
.Lfunc_end5:
	.size	hone.detach.1, .Lfunc_end5-hone.detach.1
	.cfi_endproc

	.type	streak,@object
	.local	streak
	.comm	streak,4,4
	.type	settled,@object
	.bss
	.globl	settled
	.p2align	2, 0x0
settled:
	.long	0
	.size	settled, 4

	.type	offsets,@object
	.section	.rodata.cst4,"aM",@progbits,4
offsets:
	.ascii	"\000\001\002\003"
	.size	offsets, 4

	.type	rounds,@object
	.section	.tbss,"awT",@nobits
	.p2align	3, 0x0
rounds:
	.quad	0
	.size	rounds, 8

	.type	.Lhone.gates,@object
	.section	.data.hone,"aw",@progbits
.Lhone.gates:
	.zero	5
	.size	.Lhone.gates, 5

	.type	.Lhone.counts,@object
	.p2align	4, 0x0
.Lhone.counts:
	.zero	20
	.size	.Lhone.counts, 20

	.type	.Lhone.slots,@object
	.p2align	4, 0x0
.Lhone.slots:
	.zero	40
	.size	.Lhone.slots, 40

	.type	.Lhone.bitcode,@object
	.section	.hone.bitcode,"a",@progbits
	.p2align	4, 0x0
.Lhone.bitcode:
	.ascii	"(\265/\375`\274\027\235\225\000\312\032\325A\\ \214\301\263\305\005>\203\263\024\020\305\203\211]\232\230#\251\332\214@Fn\242A\217\215Wy\2418\361\211}\037Bt|]\235\265\2209\344k\202\205\032M\b\320%v\273t.Q\t\025qZ;\033\227'\255k) ,\200\221\304\016\017\333\222\210H\362i\272#Z\246f\tG\202v\n\352\003\337\003\023\004\363=$_\243\320O|\024-V\257\205\332\231\032\242\243\224\332i\235z\270\226\f\016\345\341Bz8T\006/\202\002\037r\267\314\036>\345\341\321\036>\325i\243>\251\224\217\035\322\303\213\370\244N\035rI\323y\217\002\226\0023\275\036f\335~V\266)\253\272\372F!\275\265(%\370}\312\250\016fqo&\345\222\366\246\te\256\343\r2R\312\310y\231I{\324\330\312\310i\243:\336\232\te^\302\213d\264\327L\350\267\241\325\355\347\344\206\244\252\237TY\1772s>\231\331\353+\355z\2212\312Z\201\370e\335\362$\267\237U=E\275=\253fO.\233\365\253\036Z\335\220Ln\277\352\354\211\244\036R\335\220^6ku{r\335t\330H\031d\334\211\307]Gz\341\244\327\231\263#\035\301\317Cf\335\252In?&7\244\221\372\371d\366\324\252qW\365Sk\366\\b\303%\261o*\031\016>\232B \336\265\266\303\237\313\n\301)t\346\247\340\001\360\264*\213\256\004QLT\314w\242s\276h\017&\275\271\2437g\324\353\347\222\333\363\313\376(3{\235\345Z\362\357j{&\371y\201`\251\263\\kf\257\365\023\2335I\235#\371\244=\227\364F)\275pq\327\345\354\316\342\316Kza%\370Q\264\320\034%T\347\215~\325\317\253\333\217\352\226\374\371\337\334\001\336`\2222(\351\315\031_\235\322N+\275H2\212vX\351m\352oNig*\275\215\375\252qIf\317+\333T\326\215\255\3268\256\233\236\304f]\022\342~\273x@\205b\242\356\263\315\257\336m\222\221%a\333%\377Q\371\034\254\315\356\360;^DT\226\267R`fz\035]\262\377\004\236\320\315\352\033\274?\224\276=H<\241m\223\346\241\345\320~.\275\242\202\250\362\253\345\347j{e[<\214\007\301\324$$\342]\\\233\277\265#\261\270\363X'7\326\310\354ie\233rrK\276\\\275\202x$3\235\253~z\335r$3\244\325m\3505\313\265@\260IlN$3$\327mx\255\243Hf\372\025\004kd\226k\335\246\230\330\236Ff\371\333,\356L\245\335I\334s\3066H\351\315\031w&qw\352\255\323\327\006\371\332\250\216\277=\253u\236\344\206\264\252\255\\5\356\313\376\353\027w\254\343\336\314\331\231\305]g|\243\212\332\240\244\027I\351\255\025w\347\321\316Dj\203r\3545\342\356Lj\372\342\036\225\364:Y\254\033\222\312\346LR[\227\330p\325\033Ku\373}\315\236LlT/\377{+\275\366q/\222\2633\217vg\321\236+\241\r2za\343\2363j\203\216\336\240Q\323\027a\2447\227\364\3529{\356\350E:\306h]\222\311^\271r\345\212\225\031\036\231\177\266\312\177\315\305\273\306\207\301\266\217\001\013\277;\363\344\302\300\227\036\277\304\321\236\257\342a1\367\367\370\245\260\026B\177Y\342h9\266\256j\241\201\365\224?\303\200\032\270\346\005\220\305\210\212\232\026YPHU\364\203E\022\370\342\205E\022X\001\332\005\252\340\337\346\361\027\304\300V\340!\350)\007<>(lr\223\207\351\314\013s\332\263\251q\023\363\32289\275\210\371p\344\225\306\304Lw\f3\366\f\027\314\021\271\0211.PD\314w5\251\230\261k \360\322\347\206\365\200vb\272E\320\274\300\323\"\032\340M\315\201\333\304\204\343|\240\301\246\02772\017j0\217vCC\001]\200\000a*hz\r\037\356-\006f\301 ^\262@z7t\214\205;\375\375\230A\276\377\037\342\377a\217\203\271\374\263T\377c\334\377\263=\272\013\227\016\300p\202!\b\310\000B\0074\272\270\306\377\263\374\323L0\211\342\300o\320QI,\3562\210\373\r\016\304R\250\257\265\301\227\334AG)\265\201\364\311\3276\361\360'\236\264H\263\207O{8\023IlheCV\3258\253z\270\204Z?\271\352\347\264F\253{\"G\253\310\325(\3625\212\r\262\231\2647\213{\255h\207i\354\372\321\216d\304b\305\350\315\031\2759Q?\361\006\025\367\240\023oP\tonD\273R}\355RG)\245\323\016\351\341X>\245\224\217\207\016\3506\244\262\341\264j\034\023[\025\275\223\205W\371\2725\353\210f\235Uf>\221_\2501\273M\334\221\214Z\242\322K$\302%\274\304\243\023\022u\247uj\2512J\026\035PMu\003\306\273\371\275\342\242\246\021\350$]\362\360\246\035\226\006T[\253j\035\336\375\377\327\177\355\205\377oa\354{X\321$\313\241d\266\323\365\271\273\\\027,\260\020\203\237\221\341\256\021\016jZ\234\230=/1\264\346\355\346\377]\376a,\314\177\021v\310\321BAVw\343\370g\236\016\024tv\250\263\323\331\003\224.\366\267=E\204%\3661'\216\225\316\276\222\245\t\354\241\366\265\"/\2700\031\f\n\301<\346\275N\000`\213\026bV\327i\231N\212\0178]\347\204\261\032,9\201\322\305\350\177\332\035C\f\246\217\302X&\326\245}p\302\214\326l\366s\260P^\324Z[\206\336\270\200\177\376\366\377\337\317zp\343E\355_g\377\333\311\207\305\260\2001\013J\350\177~\263\263\253\264\376\300\233\377G\377\337\375\217=\013\343Y\311\321g\221\377\354\377\307&`nN\263-\221\000*~\216\360c\270\234\271_~\004\247>18Z\247\342Dz\355\"\027]^\364:\221\344\352#\311\371\220\322\253\027_\272I\f\3536\222\231C\357m\364:\217o\256\364\332E/\2618\377\320k\033_g\361\325)\275\177\364\332\327\030V\327\353\204\022\303\352\222]\265\224v\242Q\031\244\343\215j\203\212v=G\351\364\261X\251\201y\331\321VA_*qk\262\236@{\264\356\r \b\200\246\3250 \350\264{\256\300\021.\240{\242>\342\032\02741\0308\307[N\320=\227U\261\335\274\2270\377/\377\327X\374\177\013\006l\241\230\250\354f\211\271\226\033\333K.\315\002\265M\360(\020p\345\312\225\024h\211\020\213\316\367\224\331n\"\177p\016g\272mHU?\271nH\2578\232l\203!`-v\354\310\023\332R{m\221\035\\J\007\331\324\177-Lm\376\346DgS\021\035ST\026V\221\243\3269o\237|\370\322\207\204\322QNy\270S;\313\2073}\230u\233\312\252\3657g\264\303GmPq'\036\3557rD\224\320\223\371\246\"\013\247|\017\037\302\303\213\310\340O>\245\024\n\227E\005\236\277AJ{\223\235\326\317\254\333\217\253\3061\261\261L*X\241\355\323\216\326w\311XV\271*_\277\350\347\222\205Mf[\212Lo\305\260\272\344j\016\262N\025\254\341\371\313<\332\233\307\035z\334m\326\312\366\244\262EmV,;\347\202\314\363\244P:\312'\237\362\251\027\235\205WY7$\013\243\314B*\364\037\275\272\025\273k\326M\211A\205d\341\224\331\212\214\005%\006\025\232\355)\263\356\025\203\n\275\272\025YGB,\252\203|\205\"\353Hx\035\351\223\216\322\206\235v\331\303\23328V\017\027\242\243\\\356\270oc\265d~Z\267\266\372U\346\337\212aQ\221\2058\314\266u\376\375\253\267O)\224P:O=es\007o\222\301\247>)\026O\372\264\323J\351(\2432x\004x\322\345NK\275\333\247\035|\272\363\262NE\246\241\304\260p\220\253M\346\277\312\264\224\277\273\326E\343\025|\b\2433\310\230\t\306\317\004\b\261\\\233\r\2248U\031x\254B\326\350\362\334\000\331@a4\217\030j\260\322lX\2023@-\017\304\017\336\213o\200\t)J\3600\321\370\264\b.\005\343\"\035\3306\t\3372\300Xf-7\342\326\t\035\220L\322h\\\336W\301Qq\210h\354U\334\371\216\244\225H\306*b5S\031\326\341\bk\324Z\374\263\024\351\317 \315 ;'4(\023<\363\377%\376sC)\223\207?\351(\235;\355\223\257\025\342SB\351P\337\177\332\003\037\315A\266\241\314\314)1\254(\362\265\311|[\347\274\t\335%\363L\r\227\324\326,\033\222*g\343k\247N\322i\017\327\362)\245x\035`ir\221u*\263\320:\333Tfvj8\255\237X_C\256\332^R[\227\3248\255\232\004\230\364iG\t\345c\207\360\244B\2102\212v$\244\016\275\271\2048\310\371\026N\005SFj\257\244\024\253Wd\007o\022e(\275\372\321\236+\312\\\376\377\304\177\255\205\377\237b \343\342\002\3634\226`\f\022D\204\221\004\013\330\030Jq\201\007\223\213\030,\000%\262\263\340\206\b\212\n\234 \242\200\234\f\344\344\314\344j\\'\246\273\323\241\251^\265x\327\343@\033_\345\272\264\304T|\365\303\224\356\232\264\216\332\265\201xW\243\251Q\032\342\235.\2044\266r\231\322\234\032`\030C\366R\216\007`\030\304;\231S\005\317\370\334\311\034\026\236\231A'M \341\231\030t\322\004\013\317\374\bD8\204\214\306\237\342\b8\212\304\2431\307\020\t\"\016\034B$\206\214\204\204~?`\f;\203\f\360\rp\373G\2108t\003\206}$\3729\342 \336 \032\302q$\272\361#Tcx<\312!\364c\364\323c\343,\204?J7\2144\212\303 \033G\377/>\037\304\305\016\376a;$C81\001{\360\264\212\004L'\020\t\263b\305\212\033\327\ti\3170\365\361i\211\211\233p;x\003\362\377<\377v\322\377\313\271\227|%\222\205PdZ\212\234\023\305\2500\rgS_6\234\021\033N\353\306&\261\331K\202\250>\345\023\n\251\324\016l\007\236T\312\327By\277!SM\235\270\327r<\354da\327l{\311\327(\261\027\214\f\255n\254\224\033rG\375\264\262!\265V\304\322'\236t\251\323Ru\224\314^\273\224QRy8\224\257]\372\244E.x\021\263\303I\267\003t\263\355\025\253v\311Tfa\016\261j\016\263\235\203\254\033\241\007\210\206|a\233\272\262\341\274nC\340\007\\0\336\200\223\224\212\353H\235t\330\247\027\232\305]\327\261;i\354A\343[\313\241\304\341\272\256\371n2[e\235\r\032\240z\312\366\264\2629\253nj\017gJ\253\275\337\022\331$\022\367&\215\275v\364F\031[V\252\353\232\235M\346\273\211\\\265\316\272\034d\034\216\304\004\225^X\351E:z\211D)\031\324\236\362\311\267\202\r\004\002\367e\303i\331pU6\234\227\r\367\304\002\253\226\rIU\017\237\214`FgE\026r\311\325&\261\352\224Y\327%\353\266d\232H\026\3520w\315\3665V\2052\347Od#Jb\212\336\334\350\205\213\206\004\251:\255\r>\351\2647UDGJ\355\341N<\351RF9dG\t\365\305\004\201n,\023\233U\313\002+\327\355\22755\243\233\"\013\273\344\350\023\231\336\232\201l\026\337\234\322\013\037\367\332\321\336L\332e\033p\222B}\322&\037\316\245C\265C\017\307\332\301\241>)\225\247\\\212\021\033^m8*\273\003g\200\333\314\244\322\343\242\211\364\"\035\3559\215\220\352S\nA\201Cy.j@7\326\211\315\312UW\227\334\220Kj\\\326\324\022[\316\336\311\302'\262m\235\357-\231\311%\013\245\314\037e\206q\025\263;\217{\355\270\347H\001\377\377%nnJ\220(A\"\251x$\302\021DT\314q\374)\036m\374\030\240\006\016\032>D7\200h\b\371\320\320\021I\370\370\fI\b\rm\340\020\362\031\376\024\203\216D7\210F\030\306a\220\216H\302\207\350GG$q,\016\217F\022?C7\216?@7\214?9|n\030\177^\f\3450\032}\210r\340(\032\217?F  \034>?B\307\343\217\221\204\341O\361h\264\237Z\017\377\217\377\307\"\374\277\213\022\017:\005\330\232\f:\353\r\210j\265\364\200\365\246\215\004w\300]\206\240\345\233\177\273\b\006ci*\304D\252\031\304B ~h5\200\0022L!\004\256\363\210P\262\366\003\035\3120\2532\2658\177$\004\242\364q \033tQ\232\206\0365*\310w\310\022\300,\331-\324\036\314\r1\362\210\nC)\002@\023\244%S\260\026\201\263\\\024CGY\255\312\354\201TVv-\\\270Z|\370\023[\"\354\260q\257z\200\030\251\201\003!l\270<\273\025 \200\321\002\206\361B\245\0048?l\027S\020\350W\357\226\262f\221\342T\227:\271\t\366\316\250gk\007\227\005Np\271\216\244\360\271:1\202+\036L\220\034\024\t\354\324h\240\304\356\33169\223\200\355|\212\021\002\003ir\036\224\273!\314\363\302\352x$\261\220\267F\233\214g\264\032\223\314F\354\253\032\263\241\356\020r52xE\020\376\311\340\"\231\2656f\204\323\331\362\324\231\036\234L;*\256\371\275\257\342\036\362\2061 \237\347WvT\334\266\307\037\0137X\314H5\300\000<\225\202\bbW\245\006R,\273;~\006\301\025\271\260\003Hc6\016A(}\240\027\234\325\336\314\220\376\330!N\353\007\004\331\345\322\277A\242\204\207\222\002tPCd\342\206\021D{\270f\bA\224\203\005n\b\005\234\352\222\316\206\313s\243C\0136\305X\233\214\207\000\345\330\235\223\200\307wp3?\210\250:g\226\317\341&t\322\331\344\0016c]\252\334\240\354\313\005\333\347a)`\232\373\347\002H)\373HN5\2532\2710<\021(q\252ApEq\006CEj\330\242\005\213@7\254\220\342\005\030\215\001d\000=KUt\013\025\216n\325\324E\343\0078\275\320V5\030\342x\005v\307\321\212\n\027\366\005,\203\373 \273h`\353(\334$\351&{i\345\215\3359\264\205\237\002\002\221\3017\223\275O\200\243b\030\322\346EX#\361\354\222V\002ta\206\326\233\332\255\265\032@\005\261\246\020\002\226\374H\020\224\376s\001\326\346F\211\016$f\210\311A\013\r\277\213-\321E\351.\030b\235\233SC\177\241e\325L\340\261\006\333\035\037\300\251.\001\300\206\314SEj\033+\350\331\332\021\327\220\354Y\252\322Ai\252\330\361\320X+p\226+\302\206\r8\254\213K\225\006\336\006?x1\276\001&\344\260\002\205\351\335x\240\344\003\037\354.H\215\202\323\013M\203\222\237\000\360p-d>\b\302\302\003K\275\200f\\\335\301+\021\235\261k\001\003\211\300Y-\n\237\253\023Q<\340U[\364T\000I\317\326\016\233-d\357\246\207\n\016\240\302\270W\354\201\024\274\022\310\032\2068\256\022\303\r\037,\205\320\01741\370\260\371\245M.\375\335\000f\334\324X\332m\317\200\002Nu\211c\342u+\300\300\214+]\272\316\225\210\201\262\247\013\202\207\333\271\314u&\230jP\f\253\357jL\027\252\205}\001\225\375U\030\373\023~\300#`\244mWi\251\233G\237\000\263\205uA\226\224\351R\037\332\310\215\021\203u\031b\310\037\266\325M\374!YP\322S\264{\312\001\0070\\Pw\022\3264:I\237\210m\352\355\203}\262\334\3036\030\303#Z\226\031n1}\277^U\202\205\226\237\016b\236l\227b\270\245\013\364d\b\033OM,E\272\323\252\007Q\366<0\202C\035\340\272\006\213\271>b\"S\\,\204\032\354\277{u\242J\003\217f:\003\227\201\260\204\201\023\200\351(P\002!CRU\266\001\022\340fA\254X\325\202\226?\265\262\327\001\016\t\302\352\016\216\001\227\017\000\334\032\211\211\253!Z\3520\306\332a]w\\\250=\273\020\362ZL\363\323\017$\025\253K\220?G\327O>\345\330\200Iy\273\277\266\361\331\224\375\215\345B\320\303/\025\335\004\374\330\251\217\244i'}\207'\206e\352\360\376\210\021\202$\364\232\362\356\220\207Ql^\270\246\337\372\227/\343\327#\373\212\264*\366\376e\250\374Q\036>\260\033\263\230\2120\263d\370X\325}\205(\373\211e\323\356\341\261SU\350\316Y\002\227\032w\315\337\331\311@A\312\376o\247\335J\020\254\267\273\3374\204{5\366\002K\345\312\230\367\214\250\030\036\034\036\366\326\207\315\306\263?\347\b\337\323\017\345\032\254\255\350\263kH$A\350\334\016W\307\244;\374kh\227y@\030-\020!_Rlh\366H\211\225\2436m\267\2633\343\263\341i\200\245\0055N\264\341\020-6W\300\226\356\002w\315R\211.\243\362\311\373U5\356\334\000\264/0\362I\335\377=d\206\242\255\231\323\357as\235\200\270\361\312%\262\036\336\306D&\000e\375\036\207.#\016\020\266\037\215?\263\246\233\322zba\376\343\002o\202\231\236\004\321\032\345\013\331\033\232\027#\324\364\235\375\2112a\377\326\210\025\323r\247\033sk\331\263\311\356;A!\2012\033(\334\305\313\"\006$\35582\260\342\222T9r\020D\354\3653T\311\201\201\242\347\201\377\0051\313oV\353\314|Vgv\210\264\004\003\252\200}\212\2658\r#y<\364C\177\372\250JS<\237l\201\303R\022\332\310>\216\334\2752$\276n@\270\316|/\341\2321\310\362\330u\354\202d|\334Q\225\316Q\204\030\252m0\342\250\341\024y\027\340\213\006F\202\277\021)\273\022\252*.r'\023\210P\264\004\241\247\223\304\332l|\017\026`\244\316R\024a))|\256D\243\311_\335\311T\324\242!(]\027&\237\\\306\327\221S(\263'1\017K\357F&\233\365\222\237L\360\202\241h"
	.size	.Lhone.bitcode, 4797

	.type	.Lhone.unit,@object
	.section	.rodata,"a",@progbits
	.p2align	2, 0x0
.Lhone.unit:
	.long	.Lhone.bitcode-.Lhone.unit
	.long	4797
	.long	6332
	.long	.Lhone.gates-.Lhone.unit-12
	.long	.Lhone.counts-.Lhone.unit-16
	.long	.Lhone.slots-.Lhone.unit-20
	.size	.Lhone.unit, 24

	.type	.Lhone.note,@object
	.section	.note.hone,"ao",@note,sumResidues,unique,1
	.p2align	2, 0x0
.Lhone.note:
	.long	5
	.long	132
	.long	1
	.long	1701736296
	.long	0
	.long	0
	.long	.Lhone.unit-.Lhone.note-24
	.long	0
	.long	.Lhone.own-.Lhone.note-32
	.long	9
	.long	4294967288
	.long	0
	.long	0
	.long	2
	.long	5
	.long	0
	.long	12
	.long	0
	.long	12
	.long	0
	.long	8
	.long	5
	.long	12
	.long	11
	.long	0
	.long	streak-.Lhone.note-100
	.long	1
	.long	0
	.long	hasSettled-.Lhone.note-112
	.long	12
	.long	1
	.long	settled@GOTPCREL+0
	.long	0
	.long	2
	.long	sumResidues@PLT-.Lhone.note-136
	.long	0
	.long	1
	.long	sumResidues@GOTPCREL+0
	.size	.Lhone.note, 152

	.type	.Lhone.note.7,@object
	.section	.note.hone,"ao",@note,spin,unique,2
	.p2align	2, 0x0
.Lhone.note.7:
	.long	5
	.long	160
	.long	1
	.long	1701736296
	.long	0
	.long	0
	.long	.Lhone.unit-.Lhone.note.7-24
	.long	2
	.long	.Lhone.own.6-.Lhone.note.7-32
	.long	9
	.long	4294967288
	.long	0
	.long	2
	.long	3
	.long	6
	.long	0
	.long	19
	.long	2
	.long	38
	.long	0
	.long	12
	.long	9
	.long	33
	.long	1
	.long	15
	.long	7
	.long	19
	.long	10
	.long	0
	.long	.Lrounds.address-.Lhone.note.7-116
	.long	12
	.long	1
	.long	settled@GOTPCREL+0
	.long	1
	.long	0
	.long	hasSettled-.Lhone.note.7-140
	.long	13
	.long	0
	.long	offsets-.Lhone.note.7-152
	.long	2
	.long	2
	.long	spin@PLT-.Lhone.note.7-164
	.long	2
	.long	1
	.long	spin@GOTPCREL+0
	.size	.Lhone.note.7, 180

	.hidden	hone.detacher.1
	.type	hone.detacher.1,@object
	.section	.data.hone,"awG",@progbits,hone.attach.1,comdat,unique,3
	.weak	hone.detacher.1
	.p2align	3, 0x0
hone.detacher.1:
	.quad	0
	.size	hone.detacher.1, 8

	.type	.Lhone.text,@object
	.section	.rodata.str1.1..Lhone.text,"aMSG",@progbits,1,hone.attach.1,comdat
.Lhone.text:
	.asciz	"libhone-agent.so.1"

	.type	.Lhone.text.8,@object
	.section	.rodata.str1.1..Lhone.text.8,"aMSG",@progbits,1,hone.attach.1,comdat
.Lhone.text.8:
	.asciz	"libhone-agent.so.1"

	.type	.Lhone.text.9,@object
	.section	.rodata.str1.1..Lhone.text.9,"aMSG",@progbits,1,hone.attach.1,comdat
.Lhone.text.9:
	.asciz	"hone_agent_attach"

	.section	.init_array,"awG",@init_array,hone.attach.1,comdat
	.p2align	3, 0x0
	.quad	hone.attach.1
	.type	.Lhone.note.11,@object
	.section	.note.hone,"aoG",@note,hone.attach.1,hone.attach.1,comdat,unique,4
	.p2align	2, 0x0
.Lhone.note.11:
	.long	5
	.long	8
	.long	1
	.long	1701736296
	.long	0
	.long	1
	.long	_Unwind_Resume@GOTPCREL+0
	.size	.Lhone.note.11, 28

	.section	.fini_array,"awG",@fini_array,hone.detach.1,comdat
	.p2align	3, 0x0
	.quad	hone.detach.1
	.hidden	hone.allocator
	.hidden	hone.shadow
	.type	.Lhone.own,@function
.Lhone.own = sumResidues
	.type	.Lhone.own.6,@function
.Lhone.own.6 = spin
	.weak	hone.allocator
	.weak	hone.shadow
	.weak	getauxval
	.weak	dlopen
	.weak	__errno_location
	.weak	dlerror
	.weak	dlsym
	.weak	_Unwind_Resume
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.addrsig_sym .Lrounds.address
	.addrsig_sym sumResidues
	.addrsig_sym spin
	.addrsig_sym hone.allocator
	.addrsig_sym hone.shadow
	.addrsig_sym hone.attach.1
	.addrsig_sym getauxval
	.addrsig_sym dlopen
	.addrsig_sym __errno_location
	.addrsig_sym dlerror
	.addrsig_sym dlsym
	.addrsig_sym _Unwind_Resume
	.addrsig_sym hone.detach.1
	.addrsig_sym streak
	.addrsig_sym .Lhone.gates
	.addrsig_sym .Lhone.counts
	.addrsig_sym .Lhone.slots
	.addrsig_sym .Lhone.bitcode
	.addrsig_sym .Lhone.unit
	.addrsig_sym .Lhone.note
	.addrsig_sym .Lhone.note.7
	.addrsig_sym hone.detacher.1
	.addrsig_sym .Lhone.note.11
	.addrsig_sym .Lhone.own
	.addrsig_sym .Lhone.own.6
